package dev.penstock.copy.plan;

import dev.penstock.expressions.assignment.Assignment;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.types.ColumnType;
import java.util.List;

/** Where the values of a column come from. */
public sealed interface ColumnSource {
    /**
     * A field of the record, converted to its type.
     *
     * @param cast whether by an explicit cast's rules, which round, and not by the file format's
     */
    record Field(int index, boolean cast) implements ColumnSource {}

    /** A field that is matched by name. A record that lacks it gets the column's DEFAULT or AUTOINCREMENT. */
    record FieldOrDefault(Field field, ColumnSource fallback) implements ColumnSource {}

    record OfFile(Metadata metadata) implements ColumnSource {}

    /** An expression over other sources. */
    record Computed(Assignment assignment, List<Operand> operands) implements ColumnSource {}

    record Operand(ColumnSource source, ColumnType type) {}

    /** The column's AUTOINCREMENT. */
    record Numbered(TableColumn column) implements ColumnSource {}

    /** NULL, because the statement leaves the column out and it has no default. */
    record Absent() implements ColumnSource {}
}
