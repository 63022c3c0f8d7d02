package dev.penstock.service.config;

import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Remembers which objects the config failed to declare, so that later statements that use them are not reported as
 * further errors. It only filters the report on a config that is already refused, so matching on the SQL text is good
 * enough.
 */
final class FailedDeclarations {
    private static final String NO_SUCH_OBJECT = "002003";
    private static final String DECLARED_TWICE = "002002";
    /**
     * Finds the objects that a statement creates, even if it does not parse, or a missing semicolon joined it to the
     * next.
     */
    private static final Pattern CREATED = Pattern.compile(
            "(?i)(?:\\A\\w+|\\bCREATE)\\s+(?:(?:OR\\s+REPLACE|SECURE|TRANSIENT|TEMP\\w*|FILE|STORAGE|NOTIFICATION)\\s+)*"
                    + "(\\w+)\\s+(?:IF\\s+NOT\\s+EXISTS\\s+)?((?:\"[^\"]*\"|[^\\s(;\"])+)");

    private static final Pattern LAST_PART = Pattern.compile("(?:\"([^\"]*)\"|([\\w$]+))$");
    private static final Pattern MISSING = Pattern.compile("'([^']*)' does not exist");
    private static final Pattern CHANGES_NAMESPACE = Pattern.compile("(?i)SCHEMA|DATABASE");

    private final Set<String> names = new HashSet<>();
    private boolean anyNameMayBeMissing;

    /** Records a failure whose objects are unknown, after which any missing object may be a consequence. */
    void addUnknown() {
        anyNameMayBeMissing = true;
    }

    /** Records a setup statement that did not run. */
    void add(SourceText statement) {
        anyNameMayBeMissing |= statement.text().regionMatches(true, 0, "USE", 0, 3);
        Matcher created = CREATED.matcher(statement.text());
        while (created.find()) {
            String name = created.group(2);
            anyNameMayBeMissing |= CHANGES_NAMESPACE.matcher(created.group(1)).matches()
                    || statement.unset().stream().anyMatch(name::contains);
            lastPart(name).ifPresent(names::add);
        }
    }

    /** Records an object that was not declared. */
    void addName(String name) {
        lastPart(name).ifPresent(names::add);
    }

    /** Whether a statement may have failed only because an earlier one did. */
    boolean mayHaveCaused(SqlException failure, Statement statement) {
        if (failure.code().equals(NO_SUCH_OBJECT)) {
            Matcher missing = MISSING.matcher(String.valueOf(failure.getMessage()));
            return anyNameMayBeMissing
                    || (missing.find()
                            && lastPart(missing.group(1))
                                    .filter(names::contains)
                                    .isPresent());
        }
        // The table may exist, in a shape that the config was to change.
        Statement load = statement instanceof Statement.CreatePipe pipe ? pipe.copy() : statement;
        return (anyNameMayBeMissing && failure.code().equals(DECLARED_TWICE))
                || (load instanceof Statement.Copy copy
                        && names.contains(copy.table().last()));
    }

    private static Optional<String> lastPart(String name) {
        Matcher last = LAST_PART.matcher(name);
        return last.find()
                ? Optional.of(
                        last.group(1) != null ? last.group(1) : last.group(2).toUpperCase(Locale.ROOT))
                : Optional.empty();
    }
}
