package dev.penstock.query.scan;

import dev.penstock.copy.plan.Metadata;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.store.types.ColumnType;

/** A column that no segment stores, and that says where a row is from. */
public enum RowSource {
    /** As a COPY's SELECT spells it, or NULL for a row that was inserted. */
    FILE_NAME(Metadata.FILENAME.columnName()),
    SEGMENT_ID("METADATA$SEGMENT_ID"),
    /** From 0. */
    SEGMENT_ROW("METADATA$SEGMENT_ROW");

    private final String columnName;

    RowSource(String columnName) {
        this.columnName = columnName;
    }

    ResultColumn column() {
        return new ResultColumn(columnName, this == FILE_NAME ? ColumnType.Text.VARCHAR : ColumnType.Whole.INT);
    }
}
