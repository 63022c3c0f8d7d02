package dev.penstock.copy.load;

import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.copy.plan.ErrorPolicy;
import dev.penstock.copy.rows.RowBuilder;
import dev.penstock.copy.workers.MemoryAccount;
import dev.penstock.copy.workers.Workers;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.files.FileOutcome;
import dev.penstock.store.history.RejectedRow;
import dev.penstock.store.segments.SegmentWriter;
import dev.penstock.store.segments.Warehouse;
import dev.penstock.store.tables.TableStore;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/** What the parts of one load share. A part is a large file, or a group of small ones. */
final class LoadContext {
    /** Rejected rows wait in memory until the commit. Past this many, a file keeps only its first. */
    private static final int MAX_ROWS_KEPT = 20_000;

    final LoadRequest request;
    final CopyPlan plan;
    final Workers workers;
    final Executor parsing;
    final Executor parsingSmallFiles;
    final Admission admission;
    final Growth growth;
    final NewColumns newColumns;

    /** Stops the parts when the load is cancelled, has failed, or is aborted by a file. */
    final Cancellation parts = new Cancellation();

    private final Object client;
    private final Warehouse warehouse;
    private final BuilderPool builders;
    private final AtomicLong rowsKept = new AtomicLong();
    private final Set<MemoryAccount> running = ConcurrentHashMap.newKeySet();
    private volatile @Nullable String stall;
    private volatile boolean aborted;

    LoadContext(LoadRequest request, Workers workers, TableStore store, BuilderPool builders) {
        this.builders = builders;
        this.request = request;
        this.plan = request.plan();
        this.workers = workers;
        this.warehouse = store.warehouse();
        this.newColumns = new NewColumns(plan);
        this.admission = new Admission(request, store.earlierRows());
        this.growth = new Growth(plan, store.earlierRows());
        this.client = request.pipe() == null ? this : request.pipe().name();
        this.parsing = workers.parsing(client);
        this.parsingSmallFiles = workers.parsingOfBatch(client);
    }

    /** Runs a part on this thread. If it is evicted from the memory budget, its files start again from nothing. */
    <T> T runPart(List<FileJob> jobs, IOFunction<MemoryAccount, T> part) throws IOException {
        return workers.budget().run(client, request.source(), account -> {
            if (account.isInSlowLane()) {
                jobs.forEach(FileJob::reset);
            }
            running.add(account);
            try {
                return part.apply(account);
            } finally {
                running.remove(account);
            }
        });
    }

    LoadProgress progress(List<FileJob> jobs) {
        return new LoadProgress(
                jobs.stream().filter(job -> job.outcome() != null).count(),
                jobs.size(),
                jobs.stream().mapToLong(job -> job.rowsRead).sum(),
                running.stream().anyMatch(MemoryAccount::isSlow),
                running.stream()
                        .map(account -> account.rate().silence())
                        .max(Comparator.naturalOrder())
                        .orElse(Duration.ZERO));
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

    /** Returns as many of a file's rejected rows as the load still has room to keep. */
    List<RejectedRow> keep(List<RejectedRow> rejected) {
        return rejected.size() <= 1 || rowsKept.addAndGet(rejected.size()) <= MAX_ROWS_KEPT
                ? rejected
                : List.of(rejected.get(0));
    }

    /** Ends a file whose reading failed, unless it failed only because its thread was interrupted. */
    void endUnread(FileJob job, IOException failure, MemoryAccount account) {
        Cancellation.check();
        job.end(failure);
        if (job.outcome() instanceof FileOutcome.Postponed postponed
                && !postponed.waitsForWriter()
                && account.rate().isSlow()) {
            stall = postponed.reason();
        }
    }

    /**
     * Once a read has been given up after a long wait, the files not yet begun go back to the queue untried. Otherwise
     * a thousand such waits would pass before the rest of the batch is committed.
     */
    boolean postponeIfStageStalled(FileJob job) {
        String reason = stall;
        if (reason != null) {
            job.end(FileOutcome.Postponed.untried(job.url(), reason));
        }
        return reason != null;
    }

    /** Stops the load if this outcome means that its statement will fail anyway. */
    void stopIfAborted(FileJob job) {
        FileOutcome outcome = job.outcome();
        if ((outcome instanceof FileOutcome.NotLoaded && plan.onError() instanceof ErrorPolicy.AbortStatement)
                || (outcome instanceof FileOutcome.Postponed && !outcome.waitsForWriter() && request.pipe() == null)) {
            aborted = true;
            parts.cancel();
        }
    }

    boolean isAborted() {
        return aborted;
    }
}
