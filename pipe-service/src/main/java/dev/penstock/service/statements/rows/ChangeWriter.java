package dev.penstock.service.statements.rows;

import dev.penstock.query.translation.ChangeTranslator;
import dev.penstock.query.translation.RowAction;
import dev.penstock.service.statements.objects.ColumnDefaults;
import dev.penstock.service.statements.objects.TargetTables;
import dev.penstock.service.statements.rows.ResolvedChanges.Change;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.segments.BatchEncoder;
import dev.penstock.store.segments.LineageRun;
import dev.penstock.store.segments.SegmentWriter;
import dev.penstock.store.segments.WrittenSegment;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.transactions.OpenTransaction;
import dev.penstock.store.versions.TableChange;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Carries out the changes of an UPDATE or a MERGE, and adds them to its transaction. An updated row is removed where it
 * is and written again under its row id, so what is written is in proportion to the rows that change.
 */
final class ChangeWriter implements AutoCloseable {
    /** A batch is checked for being full after this many rows. */
    private static final int ROWS_PER_CHECK = 64;

    record Counts(long inserted, long updated, long deleted, long multiJoined) {}

    /** Appends one column's value for a change. */
    private interface ValueSource {
        void append(Change change, Column target) throws IOException;
    }

    private final OpenTransaction transaction;
    private final TargetRows targets;
    private final Table table;
    private final List<RowAction> actions;
    /** The columns that some update leaves as they are, and that must therefore be read. */
    private final List<TableColumn> keptColumns;

    private final List<List<ValueSource>> sourcesByAction;
    private final Output updated;
    private final Output inserted;
    private final Map<Long, RoaringBitmap> updatedPositions = new TreeMap<>();
    private final Map<Long, RoaringBitmap> deletedPositions = new TreeMap<>();
    private TargetRows.@Nullable Cursor cursor;

    ChangeWriter(
            TableStore store, ZoneId zone, OpenTransaction transaction, TargetRows targets, List<RowAction> actions) {
        this.transaction = transaction;
        this.targets = targets;
        this.table = targets.table;
        this.actions = actions;
        this.keptColumns = table.columns().stream()
                .filter(column -> actions.stream()
                        .anyMatch(action -> action.kind() == RowAction.Kind.UPDATE
                                && !action.values().containsKey(column)
                                && !action.defaulted().contains(column)))
                .toList();
        List<TableColumn> assigned = ChangeTranslator.assignedColumns(table, actions);
        this.sourcesByAction = actions.stream()
                .map(action -> table.columns().stream()
                        .map(column -> sourceOf(action, column, assigned, store, zone))
                        .toList())
                .toList();
        Lease lease = transaction.lease(table);
        this.updated = new Output(store.warehouse().writer(lease, table), table);
        this.inserted = new Output(store.warehouse().writer(lease, table), table);
    }

    Counts write(ResolvedChanges changes) throws IOException {
        for (Change change = changes.next(); change != null; change = changes.next()) {
            switch (actions.get(change.action()).kind()) {
                case DELETE -> remove(change, deletedPositions);
                case INSERT -> inserted.append(change, sourcesByAction.get(change.action()));
                case UPDATE -> {
                    remove(change, updatedPositions);
                    updated.keepId(cursorAt(change).rowId(change.position()));
                    updated.append(change, sourcesByAction.get(change.action()));
                }
            }
        }
        List<WrittenSegment> segments = new ArrayList<>(updated.finish());
        segments.addAll(inserted.finish());
        transaction.add(new TableChange(
                table, TableChange.Reason.DELETE, List.of(), new TableChange.Removal.Positions(deletedPositions)));
        transaction.add(new TableChange(
                table, TableChange.Reason.UPDATE, segments, new TableChange.Removal.Positions(updatedPositions)));
        long deleted = deletedPositions.values().stream()
                .mapToLong(RoaringBitmap::getLongCardinality)
                .sum();
        return new Counts(inserted.rows, updated.rows, deleted, changes.multiJoined());
    }

    @Override
    public void close() throws IOException {
        try (SegmentWriter first = updated.writer;
                SegmentWriter second = inserted.writer) {
            cursor = null;
        }
    }

    private ValueSource sourceOf(
            RowAction action, TableColumn column, List<TableColumn> assigned, TableStore store, ZoneId zone) {
        if (action.values().containsKey(column)) {
            int index = ChangeTranslator.FIRST_VALUE + assigned.indexOf(column);
            return (change, target) -> target.appendRow(change.batch().column(index), change.row());
        }
        if (action.defaulted().contains(column)) {
            ColumnDefaults.Filler filler = ColumnDefaults.filler(column, store, zone);
            return (change, target) -> filler.append(target, 1);
        }
        int index = keptColumns.indexOf(column);
        return (change, target) -> cursorAt(change).copy(index, change.position(), target);
    }

    private TargetRows.Cursor cursorAt(Change change) {
        if (cursor == null || cursor.segmentId != change.segmentId()) {
            cursor = targets.open(change.segmentId(), keptColumns);
        }
        return cursor;
    }

    private static void remove(Change change, Map<Long, RoaringBitmap> bySegment) {
        bySegment.computeIfAbsent(change.segmentId(), id -> new RoaringBitmap()).add(change.position());
    }

    /** The segments of either the updated rows or the new ones. */
    private static final class Output {
        final SegmentWriter writer;
        long rows;

        private final Table table;
        private final BatchEncoder encoder;
        private final ColumnBatch batch;
        private final List<LineageRun> lineage = new ArrayList<>();

        Output(SegmentWriter writer, Table table) {
            this.writer = writer;
            this.table = table;
            this.encoder = new BatchEncoder(table);
            this.batch = ColumnBatch.empty(table.types());
        }

        /** Gives the next row an id that it already has. */
        void keepId(long rowId) {
            lineage.add(new LineageRun(batch.rows(), 1, rowId, LineageRun.OF_COMMIT));
        }

        void append(Change change, List<ValueSource> sources) throws IOException {
            for (int column = 0; column < sources.size(); column++) {
                sources.get(column).append(change, batch.column(column));
            }
            batch.addRows(1);
            if (++rows % ROWS_PER_CHECK == 0 && batch.isFull()) {
                writeBatch();
            }
        }

        List<WrittenSegment> finish() throws IOException {
            if (batch.rows() > 0) {
                writeBatch();
            }
            return writer.finish();
        }

        private void writeBatch() throws IOException {
            Cancellation.check();
            TargetTables.requireNotNull(table, batch, row -> ". Nothing was changed.");
            if (lineage.isEmpty()) {
                writer.append(encoder.encode(batch));
            } else {
                writer.appendExisting(encoder.encode(batch), lineage);
            }
            batch.truncate(0);
            lineage.clear();
        }
    }
}
