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
 * The objects that the config failed to declare. Whatever uses one fails too, which is no mistake of its own. This only
 * decides what is worth reporting about a config that is refused anyway, so it may go by the look of the text.
 */
final class Casualties {
    private static final String NO_SUCH_OBJECT = "002003";
    private static final String DECLARED_TWICE = "002002";
    /** A statement that cannot be parsed still shows what it was to create, and so does one that it ran into. */
    private static final Pattern CREATED = Pattern.compile(
            "(?i)(?:\\A\\w+|\\bCREATE)\\s+(?:(?:OR\\s+REPLACE|TRANSIENT|TEMP\\w*|FILE|STORAGE|NOTIFICATION)\\s+)*"
                    + "(\\w+)\\s+(?:IF\\s+NOT\\s+EXISTS\\s+)?((?:\"[^\"]*\"|[^\\s(;\"])+)");

    private static final Pattern LAST_PART = Pattern.compile("(?:\"([^\"]*)\"|([\\w$]+))$");
    private static final Pattern MISSING = Pattern.compile("'([^']*)' does not exist");
    private static final Pattern MOVES_NAMESPACE = Pattern.compile("(?i)SCHEMA|DATABASE");

    private final Set<String> names = new HashSet<>();
    private boolean anyName;

    /** Notes that it is not even known what was to be declared, or where. */
    void addUnknown() {
        anyName = true;
    }

    /** Notes a statement of the setup that did not run. */
    void add(SourceText statement) {
        anyName |= statement.text().regionMatches(true, 0, "USE", 0, 3);
        Matcher created = CREATED.matcher(statement.text());
        while (created.find()) {
            String name = created.group(2);
            anyName |= MOVES_NAMESPACE.matcher(created.group(1)).matches()
                    || statement.unset().stream().anyMatch(name::contains);
            lastPart(name).ifPresent(names::add);
        }
    }

    /** Whether a statement may have failed only because an earlier one did. */
    boolean explain(SqlException failure, Statement statement) {
        if (failure.code().equals(NO_SUCH_OBJECT)) {
            Matcher missing = MISSING.matcher(String.valueOf(failure.getMessage()));
            return anyName
                    || (missing.find()
                            && lastPart(missing.group(1))
                                    .filter(names::contains)
                                    .isPresent());
        }
        // The table may exist, in a shape that the config was to change.
        Statement load = statement instanceof Statement.CreatePipe pipe ? pipe.copy() : statement;
        return (anyName && failure.code().equals(DECLARED_TWICE))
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
