package dev.penstock.service.statements.rows;

import static java.util.Objects.requireNonNull;

import dev.penstock.expressions.text.BadValueException;
import dev.penstock.query.rows.BoxedValues;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.segments.SegmentReader;
import dev.penstock.store.segments.Warehouse;
import dev.penstock.store.transactions.OpenTransaction;
import dev.penstock.store.versions.RowIds;
import dev.penstock.store.versions.TableSegment;
import java.io.IOException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Reads single rows of the table that an UPDATE or a MERGE changes, by their segments and positions. */
final class TargetRows {

    final Table table;

    private final Warehouse warehouse;
    private final OpenTransaction transaction;
    private final List<TableColumn> keyColumns;
    private final Map<Long, TableSegment> segments = new HashMap<>();

    TargetRows(Warehouse warehouse, OpenTransaction transaction, Table table, List<TableColumn> keyColumns) {
        this.warehouse = warehouse;
        this.transaction = transaction;
        this.table = table;
        this.keyColumns = keyColumns.isEmpty() ? table.columns().subList(0, 1) : keyColumns;
    }

    /** Some columns of one segment, at positions that never go back. Only the batches that hold those are fetched. */
    final class Cursor {
        final long segmentId;

        private final RowIds ids;
        private final TableSegment segment;
        private final List<TableColumn> columns;
        private @Nullable SegmentReader reader;
        private ColumnBatch batch = new ColumnBatch(List.of(), 0);
        private int firstRow;

        private Cursor(TableSegment segment, List<TableColumn> columns) {
            this.segment = segment;
            this.segmentId = segment.id();
            this.columns = columns;
            this.ids = new RowIds(transaction.lineage(segment));
        }

        long rowId(int position) {
            return ids.at(position);
        }

        /** Appends the value that one of the cursor's columns has at a position. */
        void copy(int column, int position, Column target) throws IOException {
            if (position >= firstRow + batch.rows()) {
                fetch(position);
            }
            target.appendRow(batch.column(column), position - firstRow);
        }

        private void fetch(int position) throws IOException {
            reader = reader == null ? warehouse.read(segment.file(), columns) : reader;
            firstRow += batch.rows();
            for (int rows = reader.nextBatchRows();
                    rows > 0 && position >= firstRow + rows;
                    rows = reader.nextBatchRows()) {
                reader.skipBatch();
                firstRow += rows;
            }
            batch = requireNonNull(reader.next(), "the segment has fewer rows than the catalog says");
        }
    }

    Cursor open(long segmentId, List<TableColumn> columns) {
        if (segments.isEmpty()) {
            transaction.segments(table).forEach(segment -> segments.put(segment.id(), segment));
        }
        return new Cursor(requireNonNull(segments.get(segmentId)), columns);
    }

    /** The table and a row's key, for a message. */
    String describe(long segmentId, int position) throws IOException {
        Cursor cursor = open(segmentId, keyColumns);
        StringJoiner key = new StringJoiner(", ", table.name() + " with ", "");
        for (int index = 0; index < keyColumns.size(); index++) {
            TableColumn column = keyColumns.get(index);
            Column one = Column.of(column.type());
            cursor.copy(index, position, one);
            Object value = BoxedValues.valueAt(one, 0, column.type());
            String text = value == null
                    ? "NULL"
                    : value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString();
            key.add(column.name() + " = " + (value instanceof String ? BadValueException.quoteText(text) : text));
        }
        return key.toString();
    }
}
