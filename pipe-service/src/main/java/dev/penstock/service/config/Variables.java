package dev.penstock.service.config;

import dev.penstock.sql.parser.SqlText;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ways in which {@code ${NAME}} takes its value from the environment. A doubled dollar sign keeps it as text. */
enum Variables {
    AS_THEY_ARE,
    /** {@code '${NAME}'} is a string of exactly the value, so a quote or backslash in a password stays text. */
    IN_SQL;

    private static final Pattern VARIABLE = Pattern.compile("(\\$?)\\$\\{([A-Za-z_][A-Za-z0-9_]*)}");

    SourceText substitute(SourceText source, Map<String, String> environment) {
        String text = VARIABLE.matcher(source.text())
                .replaceAll(variable -> Matcher.quoteReplacement(valueOf(variable, source, environment)));
        return new SourceText(text, source.file(), source.firstLine(), source.lineForLine());
    }

    private String valueOf(MatchResult variable, SourceText source, Map<String, String> environment) {
        if (!variable.group(1).isEmpty()) {
            return variable.group().substring(1);
        }
        String text = source.text();
        String value = environment.get(variable.group(2));
        if (value == null) {
            long linesAbove = text.chars()
                    .limit(variable.start())
                    .filter(character -> character == '\n')
                    .count();
            throw new ConfigException(
                    source.file(),
                    source.firstLine() + (int) linesAbove,
                    "The environment variable " + variable.group(2) + " is not set.");
        }
        if (this == IN_SQL && text.startsWith("'", variable.start() - 1) && text.startsWith("'", variable.end())) {
            String literal = SqlText.literal(value);
            return literal.substring(1, literal.length() - 1);
        }
        return value;
    }
}
