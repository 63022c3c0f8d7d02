package dev.penstock.copy.load;

import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.copy.plan.ErrorPolicy;
import dev.penstock.copy.rows.RowBuilder;
import dev.penstock.copy.workers.Workers;
import dev.penstock.store.commit.FileOutcome;
import dev.penstock.store.history.RejectedRow;
import dev.penstock.store.segments.SegmentWriter;
import dev.penstock.store.segments.Warehouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;

/** What the parts of one load share. */
final class LoadContext {
    /** Rejected rows wait in memory until the commit. Past this many, a file keeps only its first. */
    private static final int MOST_ROWS_KEPT = 20_000;

    final LoadRequest request;
    final CopyPlan plan;
    final Workers workers;
    final Executor parsing;
    final Executor parsingSmallFiles;
    final Executor downloads;
    final Admission admission;
    final NewColumns newColumns;

    private final Warehouse warehouse;
    private final BuilderPool builders;
    private final AtomicLong rowsKept = new AtomicLong();
    private volatile boolean stopped;

    LoadContext(LoadRequest request, Workers workers, Warehouse warehouse, BuilderPool builders) {
        this.builders = builders;
        this.request = request;
        this.plan = request.plan();
        this.workers = workers;
        this.warehouse = warehouse;
        this.newColumns = new NewColumns(plan);
        this.admission = new Admission(request);
        Object client = request.pipe() == null ? this : request.pipe().name();
        this.parsing = workers.parsing(client);
        this.parsingSmallFiles = workers.parsingOfBatch(client);
        this.downloads = workers.downloadsOfBatch(client);
    }

    SegmentWriter newSegmentWriter() {
        return warehouse.writer(request.lease(), plan.table());
    }

    RowBuilder borrowBuilder() {
        return builders.borrow(plan);
    }

    void giveBack(RowBuilder drained) {
        builders.giveBack(drained);
    }

    /** Those of a file's rejected rows that there is room for. */
    List<RejectedRow> keep(List<RejectedRow> rejected) {
        return rejected.size() <= 1 || rowsKept.addAndGet(rejected.size()) <= MOST_ROWS_KEPT
                ? rejected
                : List.of(rejected.get(0));
    }

    /** Makes the parts that are still running give up. */
    void stop() {
        stopped = true;
    }

    boolean isStopped() {
        return stopped || request.cancelled().getAsBoolean();
    }

    /** Stops the load if this outcome means that its statement will fail anyway. */
    void stopIfAborted(FileJob job) {
        if (plan.onError() instanceof ErrorPolicy.AbortStatement && job.outcome() instanceof FileOutcome.NotLoaded) {
            stop();
        }
    }

    /** Waits for a part, and throws what it threw. */
    static <T> T await(CompletableFuture<T> part) throws IOException {
        try {
            return part.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof UncheckedIOException unwritten) {
                throw unwritten.getCause();
            }
            throw e;
        }
    }
}
