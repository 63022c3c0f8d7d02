package dev.penstock.copy.load;

import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.segments.Segment;
import dev.penstock.store.segments.SegmentReader;
import dev.penstock.store.segments.Warehouse;
import dev.penstock.store.types.ColumnType;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Reads a segment back as text that a test can compare. */
final class Rows {
    static final String NULL = "∅";

    private Rows() {}

    static List<String> of(Warehouse warehouse, Table table, Segment segment) throws IOException {
        List<String> rows = new ArrayList<>();
        SegmentReader reader = warehouse.read(segment, table.columns());
        List<ColumnType> types = table.types();
        for (ColumnBatch batch = reader.next(); batch != null; batch = reader.next()) {
            for (int row = 0; row < batch.rows(); row++) {
                StringJoiner values = new StringJoiner("|");
                for (int i = 0; i < types.size(); i++) {
                    values.add(batch.column(i).isNull(row) ? NULL : value(types.get(i), batch.column(i), row));
                }
                rows.add(values.toString());
            }
        }
        return rows;
    }

    /** Times and timestamps are given as they are stored, in their unit. */
    private static String value(ColumnType type, Column column, int row) {
        if (column instanceof TextColumn text) {
            return text.getString(row);
        }
        if (column instanceof BooleanColumn flags) {
            return String.valueOf(flags.get(row));
        }
        FixedColumn fixed = (FixedColumn) column;
        if (type instanceof ColumnType.Decimal decimal) {
            return new BigDecimal(fixed.getUnscaled(row), decimal.scale()).toPlainString();
        }
        if (type instanceof ColumnType.TimestampTz) {
            return fixed.getInstant(row) + " " + ZoneOffset.ofTotalSeconds(fixed.getOffsetSeconds(row));
        }
        if (type instanceof ColumnType.Date) {
            return LocalDate.ofEpochDay(fixed.getInt(row)).toString();
        }
        return type instanceof ColumnType.Real
                ? String.valueOf(fixed.getDouble(row))
                : String.valueOf(fixed.getLong(row));
    }
}
