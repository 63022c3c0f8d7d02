package dev.penstock.copy.plan;

/** Where the values of one of the table's columns come from. A transformation is one more kind. */
public sealed interface ColumnSource {
    /** A field of the record, converted to the column's type. */
    record Field(int index) implements ColumnSource {}

    /** Nothing: the statement leaves the column out. */
    record Absent() implements ColumnSource {}
}
