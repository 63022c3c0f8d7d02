package dev.penstock.copy.rows;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Rejections;
import dev.penstock.copy.format.Slice;
import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.history.LoadError;
import dev.penstock.store.history.RejectedRow;
import dev.penstock.store.segments.BatchEncoder;
import dev.penstock.store.segments.EncodedBatch;
import java.util.BitSet;
import java.util.List;

/**
 * Converts records into rows by a COPY plan, a column at a time, and collects those that are not rejected. For one
 * thread at a time.
 */
public final class RowBuilder {
    private static final String NULL_IN_REQUIRED_COLUMN =
            "NULL result in a non-nullable column. Fill the value in, or declare the column without NOT NULL.";
    private static final int RAW_TEXT_BYTES = 2 << 10;

    private final CopyPlan plan;
    private final BatchEncoder encoder;
    private final RecordWindow window = new RecordWindow();
    private final List<Fillers.Filler> fillers;
    private ColumnBatch batch;
    private int batchesDrained;

    public RowBuilder(CopyPlan plan, AutoIncrementSource numbering) {
        this.plan = plan;
        this.batch = ColumnBatch.empty(plan.table().types());
        this.encoder = new BatchEncoder(plan.table());
        this.fillers = plan.mapping().sources().stream()
                .map(new Fillers(plan, window, numbering)::of)
                .toList();
    }

    public CopyPlan plan() {
        return plan;
    }

    public int batchesDrained() {
        return batchesDrained;
    }

    public ColumnBatch batch() {
        return batch;
    }

    /** Takes the rows collected so far, encoded, and starts again in the same buffers. */
    public EncodedBatch drain() {
        EncodedBatch encoded = encoder.encode(batch);
        batch.truncate(0);
        batchesDrained++;
        return encoded;
    }

    /** Hands over the rows collected so far as they are. */
    public ColumnBatch detach() {
        ColumnBatch rows = batch;
        batch = ColumnBatch.empty(plan.table().types());
        return rows;
    }

    /** Adds the good rows of a slice to the batch, calling back each time that it is full. */
    public SliceCounts add(Slice slice, FileCounts file, Runnable whenFull) {
        SliceCounts counts = new SliceCounts();
        Records records = slice.records();
        while (addUntilFull(records, file, counts)) {
            whenFull.run();
        }
        return counts;
    }

    /** Adds good rows and tallies them. True if it stopped at a full batch, so that records may be left. */
    public boolean addUntilFull(Records records, FileCounts file, SliceCounts counts) {
        boolean full = false;
        Rejections rejections = window.rejections;
        window.open(records, file.facts());
        for (rejections.clear();
                !full && counts.fatalError == null && records.advance(rejections);
                rejections.clear()) {
            Cancellation.check();
            window.rowsBefore = file.records() + counts.parsed;
            int loaded = file.alreadyLoadedIn(records, window.rowsBefore);
            counts.passedOver += loaded;
            if (loaded == records.size()) {
                counts.parsed += loaded;
                continue;
            }
            int first = batch.rows();
            for (int i = 0; i < fillers.size(); i++) {
                fill(i, first);
            }
            batch.addRows(records.size());
            rejections.forgetFirst(loaded);
            BitSet leftOut = (BitSet) rejections.rows().clone();
            leftOut.set(0, loaded);
            batch.remove(first, leftOut);
            count(counts, file.roomToKeep());
            full = batch.isFull();
        }
        window.close();
        if (!full) {
            // Lines count from the slice's start, so they must be tallied once, at its end.
            counts.lines = records.lines();
            counts.emptyLines = records.emptyLines();
        }
        counts.allFit = records.allFit();
        counts.names.addAll(records.names());
        return full;
    }

    private void fill(int index, int firstRow) {
        Column column = batch.column(index);
        window.rejections.inColumn(plan.mapping().labels().get(index));
        fillers.get(index).fill(column);
        if (!plan.table().columns().get(index).nullable()) {
            int place = Fillers.positionOf(plan.mapping().sources().get(index));
            for (int row = column.nulls().nextSetBit(firstRow);
                    row >= 0;
                    row = column.nulls().nextSetBit(row + 1)) {
                window.rejections.reject(
                        row - firstRow, place, new BadValueException("100088", "22000", NULL_IN_REQUIRED_COLUMN));
            }
        }
    }

    private void count(SliceCounts counts, int roomToKeep) {
        int counted = window.size();
        int previousRow = -1;
        for (Rejections.Rejection rejection : window.rejections.inRowOrder()) {
            if (counts.kept.size() < roomToKeep && rejection.row() != previousRow) {
                counts.kept.add(new RejectedRow(
                        locate(rejection),
                        counts.parsed + rejection.row() + 1,
                        window.records().startLine(rejection.row()),
                        window.records().rawText(rejection.row(), RAW_TEXT_BYTES)));
            }
            previousRow = rejection.row();
            if (rejection.error().failsFile()) {
                counts.fatalError = locate(rejection);
                counted = rejection.row() + 1;
                break;
            }
        }
        counts.parsed += counted;
        counts.lastWasRejected = window.rejections.rows().get(counted - 1);
        counts.rejected += window.rejections.rows().get(0, counted).cardinality();
    }

    private LoadError locate(Rejections.Rejection rejection) {
        BadValueException error = rejection.error();
        Records.SourcePosition place = window.records().positionOf(rejection.row(), rejection.field());
        String column = rejection.column();
        if (column == null && rejection.field() != Rejections.WHOLE_RECORD) {
            column = plan.shape().fields().get(rejection.field()).label();
        }
        String message = requireNonNull(error.getMessage());
        String origin = window.records().origin(rejection.row());
        return new LoadError(
                origin == null ? message : message + " " + origin,
                error.code(),
                error.sqlState(),
                place.line(),
                place.character(),
                column);
    }
}
