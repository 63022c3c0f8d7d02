package dev.penstock.copy.rows;

import dev.penstock.copy.format.NameMatches;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.plan.ColumnSource;
import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.store.history.LoadError;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * For MATCH_BY_COLUMN_NAME, tracks how the names in one file match the table's columns, and words the errors and notes
 * about that.
 */
final class ColumnNameMatcher {
    private final CopyPlan plan;
    private final boolean byName;
    private final NameMatches names = new NameMatches();

    ColumnNameMatcher(CopyPlan plan) {
        this.plan = plan;
        this.byName = plan.shape().kind() == RecordShape.Kind.NAMED;
    }

    void add(NameMatches ofNextSlice) {
        names.addAll(ofNextSlice);
    }

    boolean bringsNewColumns() {
        return plan.evolves() && names.sawOthers();
    }

    /** Why the file's names keep it from loading. A file whose every record is malformed has a better error. */
    @Nullable
    LoadError error(boolean hasGoodRecords) {
        if (plan.evolves() && names.blankName() != null) {
            return LoadError.ofFile("The key " + names.blankName() + " is blank, so it cannot become a column of "
                    + plan.table().name() + ". Rename it, or set ENABLE_SCHEMA_EVOLUTION = FALSE to leave it out.");
        }
        boolean allNull = byName && !names.matchedAny() && !bringsNewColumns() && (names.sawOthers() || hasGoodRecords);
        if (!allNull || plan.settings().snowflakeDefaults()) {
            return null;
        }
        return LoadError.ofFile(
                "No name in the file matches a column of " + plan.table().name()
                        + ". Check the names and their case"
                        + (plan.format().isDelimited()
                                ? ", FIELD_DELIMITER, and that the header is the first line; SKIP_HEADER skips lines above it."
                                : ".")
                        + (names.sawOthers() ? " The file has " + list(names.otherNames()) + "." : ""));
    }

    List<String> notes() {
        if (!byName) {
            return List.of();
        }
        List<String> notes = new ArrayList<>();
        if (names.sawOthers() && !plan.evolves()) {
            notes.add("Left out names that are no columns of the table: " + list(names.otherNames()) + ".");
        }
        List<String> empty = new ArrayList<>();
        List<String> defaulted = new ArrayList<>();
        for (ColumnSource source : plan.mapping().sources()) {
            if (source instanceof ColumnSource.Field field) {
                addIfUnmatched(field, empty);
            } else if (source instanceof ColumnSource.FieldOrDefault either) {
                addIfUnmatched(either.field(), defaulted);
            }
        }
        if (!empty.isEmpty()) {
            notes.add("Columns that the file lacks stayed empty: " + list(empty) + ".");
        }
        if (!defaulted.isEmpty()) {
            notes.add("Columns that the file lacks got their defaults: " + list(defaulted) + ".");
        }
        return notes;
    }

    private void addIfUnmatched(ColumnSource.Field field, List<String> columns) {
        if (!names.matched(field.index())) {
            columns.add(plan.shape().fields().get(field.index()).name());
        }
    }

    private static String list(List<String> all) {
        return all.stream().limit(NameMatches.MAX_LISTED).collect(Collectors.joining(", "))
                + (all.size() > NameMatches.MAX_LISTED ? " and more" : "");
    }
}
