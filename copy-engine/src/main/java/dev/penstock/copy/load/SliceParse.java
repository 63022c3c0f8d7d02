package dev.penstock.copy.load;

import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Slice;
import dev.penstock.copy.rows.FileCounts;
import dev.penstock.copy.rows.RowBuilder;
import dev.penstock.copy.rows.SliceCounts;
import dev.penstock.copy.workers.MemoryAccount;
import dev.penstock.copy.workers.MemoryBudget;
import dev.penstock.copy.workers.Reservation;
import dev.penstock.copy.workers.Subtask;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.segments.EncodedBatch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Parses one slice of a large file on the parsing threads. A slice can grow a thousandfold on its way into a wide
 * table, so it is parsed in steps. A step ends when there is no memory for more batches, and the next starts once those
 * are written.
 */
final class SliceParse implements AutoCloseable {
    private static final int MAX_USUAL_ROW_BYTES = 1 << 10;

    private final LoadContext load;
    private final MemoryAccount account;
    private final Slice slice;
    private final FileCounts file;
    private final SliceCounts counts = new SliceCounts();
    private final List<EncodedBatch> batches = new ArrayList<>();
    private final List<Reservation> batchMemory = new ArrayList<>();
    private @Nullable Records records;
    private Subtask<Boolean> step;

    /** Takes over the slice, and starts the first step. */
    SliceParse(LoadContext load, MemoryAccount account, Slice slice, FileCounts file) {
        this.load = load;
        this.account = account;
        this.slice = slice;
        this.file = file;
        this.step = Subtask.start(load.parsing, this::parse);
    }

    boolean isStepDone() {
        return step.isDone();
    }

    /** Waits for the step to end, and says whether it was the last. */
    boolean awaitStep() throws IOException {
        return step.await();
    }

    /** Complete after the last step. */
    SliceCounts counts() {
        return counts;
    }

    /** What the step made. */
    List<EncodedBatch> batches() {
        return batches;
    }

    void startNextStep() {
        dropBatches();
        step = Subtask.start(load.parsing, this::parse);
    }

    @Override
    public void close() {
        step.awaitEnd();
        slice.close();
        dropBatches();
    }

    private void dropBatches() {
        batches.clear();
        batchMemory.forEach(Reservation::close);
        batchMemory.clear();
    }

    private boolean parse() {
        Cancellation.check();
        records = records == null ? slice.records() : records;
        int sliceBytes = load.workers.slices().sliceBytes();
        // The slice's own reservation covers batches of this size.
        long room = sliceBytes;
        RowBuilder builder = load.borrowBuilder();
        boolean more;
        do {
            more = builder.addUntilFull(records, file, counts);
            EncodedBatch batch = builder.drain();
            batches.add(batch);
            room -= batch.heapBytes();
            if (more && room < 0) {
                room = reserveMore(sliceBytes - room) ? sliceBytes : room;
            }
        } while (more && room >= 0);
        // Buffers that a huge record has stretched are not worth keeping. A row group of many rows stretches nothing.
        if (slice.byteCount()
                <= Math.max(sliceBytes, Math.min(8L * sliceBytes, counts.parsed() * MAX_USUAL_ROW_BYTES))) {
            load.giveBack(builder);
        }
        if (!more) {
            records = null;
            slice.close();
        }
        return !more;
    }

    private boolean reserveMore(long bytes) {
        Reservation more = account.tryReserve(MemoryBudget.Use.SLICE, bytes);
        return more != null && batchMemory.add(more);
    }
}
