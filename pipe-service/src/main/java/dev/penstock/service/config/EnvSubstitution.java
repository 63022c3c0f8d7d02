package dev.penstock.service.config;

import dev.penstock.sql.parser.SqlText;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Replaces {@code ${NAME}} in the config with the environment variable's value. A doubled dollar sign escapes it. */
enum EnvSubstitution {
    VERBATIM,
    /**
     * Escapes the value of {@code '${NAME}'} for SQL, so that a quote or backslash in a password stays inside the
     * string.
     */
    IN_SQL;

    private static final Pattern VARIABLE = Pattern.compile("(\\$?)\\$\\{([A-Za-z_][A-Za-z0-9_]*)}");

    SourceText substitute(SourceText source, Map<String, String> environment, ConfigErrors errors) {
        String stated = source.text();
        Set<String> unset = new HashSet<>();
        String text = VARIABLE.matcher(stated).replaceAll(variable -> {
            String value = valueOf(variable, stated, environment);
            if (value == null) {
                long linesAbove = stated.chars()
                        .limit(variable.start())
                        .filter(character -> character == '\n')
                        .count();
                errors.add(
                        source.file(),
                        source.firstLine() + (int) linesAbove,
                        "The environment variable " + variable.group(2) + " is not set.");
                unset.add(variable.group());
            }
            return Matcher.quoteReplacement(value == null ? variable.group() : value);
        });
        return new SourceText(text, source.file(), source.firstLine(), source.keepsLines(), unset);
    }

    private @Nullable String valueOf(MatchResult variable, String text, Map<String, String> environment) {
        if (!variable.group(1).isEmpty()) {
            return variable.group().substring(1);
        }
        String value = environment.get(variable.group(2));
        if (value != null
                && this == IN_SQL
                && text.startsWith("'", variable.start() - 1)
                && text.startsWith("'", variable.end())) {
            String literal = SqlText.literal(value);
            return literal.substring(1, literal.length() - 1);
        }
        return value;
    }
}
