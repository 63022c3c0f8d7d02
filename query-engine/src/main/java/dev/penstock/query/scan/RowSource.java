package dev.penstock.query.scan;

import dev.penstock.copy.plan.Metadata;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.store.types.ColumnType;

/** A metadata column that says where a row came from. No segment stores it. */
public enum RowSource {
    /** The file's name as METADATA$FILENAME gives it in a COPY, or NULL for an inserted row. */
    FILE_NAME(Metadata.FILENAME.columnName()),
    SEGMENT_ID("METADATA$SEGMENT_ID"),
    /** The row's position in its segment, from 0. */
    SEGMENT_ROW("METADATA$SEGMENT_ROW"),
    /** The id that the row keeps through updates and compaction. */
    ROW_ID("METADATA$ROW_ID");

    private final String columnName;

    RowSource(String columnName) {
        this.columnName = columnName;
    }

    ResultColumn column() {
        return new ResultColumn(columnName, this == FILE_NAME ? ColumnType.Text.VARCHAR : ColumnType.Whole.INT);
    }
}
