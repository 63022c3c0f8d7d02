package dev.penstock.service.runtime;

import dev.penstock.copy.workers.MemoryBudget;
import dev.penstock.copy.workers.Reservation;
import dev.penstock.copy.workers.Workers;
import dev.penstock.service.runtime.stages.Stages;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.maintenance.Compactor;
import dev.penstock.store.tables.TableStore;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Runs an open store's background jobs: heartbeats and lease renewal on every node, and compaction and clean-up on the
 * leader.
 */
public final class Maintenance implements MeterBinder {
    private static final Duration SHORT_INTERVAL = Duration.ofSeconds(10);
    private static final Duration LONG_INTERVAL = Duration.ofHours(1);

    /** Compaction backs off after a failure, because each attempt may copy a whole segment before it fails. */
    private static final Duration COMPACTION_BACKOFF = Duration.ofMinutes(1);

    /** An open transaction may keep a table's turn for any time, and other tables are not compacted during this wait. */
    private static final Duration MAX_TURN_WAIT = Duration.ofSeconds(10);

    private static final long DISK_BYTES_PER_MERGE = 128 << 20;

    private final EngineSettings settings;
    private final TableStore store;
    private final Stages stages;
    private final MemoryBudget budget;
    private final List<PeriodicJob> jobs = new ArrayList<>();
    /** Runs the heartbeat and lease jobs, each on its own thread, because one may be blocked until another has run. */
    private final ScheduledExecutorService renewal = Executors.newScheduledThreadPool(3, Workers.threads("leases"));

    /**
     * Runs the other jobs. Compaction and the orphan search can each hold a thread for long, and must not delay the
     * rest.
     */
    private final ScheduledExecutorService others = Executors.newScheduledThreadPool(3, Workers.threads("upkeep"));

    private final Cancellation stopping = new Cancellation();

    private final AtomicLong mergedSegments = new AtomicLong();
    private final AtomicLong mergedRows = new AtomicLong();
    private final AtomicLong writtenBytes = new AtomicLong();
    private final AtomicLong orphans = new AtomicLong();
    private final AtomicLong retiredBytes = new AtomicLong();
    private final PeriodicJob diskGuard;

    /** The version of the definitions, and the number of objects that could be undropped, at the last check of stages. */
    private List<Long> stagesCheckedFor = List.of(0L, 0L);

    private long stagesCheckedAt = System.nanoTime();

    Maintenance(EngineSettings settings, TableStore store, Stages stages, MemoryBudget budget) {
        this.settings = settings;
        this.store = store;
        this.budget = budget;
        this.stages = stages;
        DiskSpaceGuard guard = new DiskSpaceGuard(settings, store);
        this.diskGuard = new PeriodicJob("disk", Duration.ZERO, guard::makeRoom);
        Retention kept = settings.retention();
        Runnable beat = () -> store.nodes().beat(settings.queryTimeout());
        beat.run();
        Duration renewEvery = store.leaseTerm().dividedBy(6);
        repeat(renewal, renewEvery, new PeriodicJob("nodes", Duration.ZERO, beat::run));
        repeat(renewal, renewEvery, new PeriodicJob("locks", Duration.ZERO, store.nodes()::endSilentWriters));
        repeat(renewal, renewEvery, new PeriodicJob("leases", Duration.ZERO, store.leases()::renewHeld));
        repeat(others, renewEvery, new PeriodicJob("segments", Duration.ZERO, this::cleanUpSegments));
        repeat(others, SHORT_INTERVAL, leaderJob("streams", Duration.ZERO, store.streams()::skipEmptyChanges));
        repeat(others, SHORT_INTERVAL, new PeriodicJob("temporary", Duration.ZERO, store.temporaries()::dropAbandoned));
        repeat(others, SHORT_INTERVAL, leaderJob("stages", Duration.ZERO, this::removeDroppedStages));
        repeat(
                others,
                SHORT_INTERVAL,
                leaderJob(
                        "retention",
                        Duration.ZERO,
                        () -> store.cleaner().expire(kept.rejectedRows(), kept.unreadableMessages())));
        repeat(
                others,
                LONG_INTERVAL,
                leaderJob(
                        "orphans",
                        Duration.ZERO,
                        () -> orphans.addAndGet(store.cleaner().removeOrphans().files())));
        repeat(others, SHORT_INTERVAL, leaderJob("past", Duration.ZERO, store.pastEraser()::expire));
        jobs.add(diskGuard);
        var unused = others.scheduleWithFixedDelay(this::makeRoom, 1, 1, TimeUnit.SECONDS);
        repeat(others, SHORT_INTERVAL, leaderJob("compaction", COMPACTION_BACKOFF, this::compact));
    }

    @Override
    public void bindTo(MeterRegistry meters) {
        count(
                meters,
                "penstock.compaction.segments",
                "Segments that compaction has merged into larger ones",
                mergedSegments);
        count(meters, "penstock.compaction.rows", "Rows that compaction has copied", mergedRows);
        count(meters, "penstock.compaction.written.bytes", "Bytes that compaction has written", writtenBytes);
        count(meters, "penstock.orphans.removed", "Segment files that were deleted for having no record", orphans);
        Gauge.builder("penstock.retired.bytes", retiredBytes::get)
                .description("Retired segments that are kept for running queries")
                .register(meters);
        Gauge.builder("penstock.caretaker", () -> store.nodes().isLeader() ? 1 : 0)
                .description("Whether this node sweeps, compacts, cleans up and sends alerts")
                .register(meters);
        jobs.forEach(job -> Gauge.builder("penstock.upkeep.failing", () -> job.isFailing() ? 1 : 0)
                .tag("task", job.name())
                .description("Whether the task failed when it last ran")
                .register(meters));
    }

    /** Gives up as much of the tables' past as it takes to keep the pipes from stopping for a full disk. */
    public void makeRoom() {
        synchronized (diskGuard) {
            diskGuard.run();
        }
    }

    void stop() {
        others.shutdown();
        stopping.cancel();
        ThreadPools.stop(others, Duration.ofSeconds(2));
        ThreadPools.stop(renewal, Duration.ofSeconds(1));
    }

    private void repeat(ScheduledExecutorService threads, Duration pause, PeriodicJob job) {
        jobs.add(job);
        var unused = threads.scheduleWithFixedDelay(job, 0, pause.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void cleanUpSegments() throws IOException {
        try {
            if (!store.nodes().isAlone()) {
                store.pins().publish();
            }
            if (store.nodes().isLeader()) {
                store.cleaner().cleanUp();
                store.nodes().forgetDead();
            }
        } finally {
            retiredBytes.set(store.cleaner().retiredBytes());
        }
    }

    /**
     * Deletes the files of dropped stages. That lists every staged file, so it runs only after the definitions change,
     * and hourly for uploads that finished after their stage was dropped.
     */
    private void removeDroppedStages() throws IOException {
        List<Long> state = List.of(
                store.definitions().current().version(), store.droppedObjects().count());
        if (!state.equals(stagesCheckedFor) || System.nanoTime() - stagesCheckedAt > LONG_INTERVAL.toNanos()) {
            stages.removeDropped(store.droppedObjects()::withCurrent);
            stagesCheckedFor = state;
            stagesCheckedAt = System.nanoTime();
        }
    }

    private PeriodicJob leaderJob(String name, Duration backoff, PeriodicJob.Work work) {
        return new PeriodicJob(name, backoff, () -> {
            try (Cancellation.Scope bound = stopping.bind()) {
                if (store.nodes().isLeader()) {
                    work.run();
                }
            } catch (IOException | RuntimeException e) {
                if (!stopping.isCancelled()) {
                    throw e;
                }
            }
        });
    }

    private void compact() {
        Compactor.Round round = store.compactor().runRound(new CompactionLimits());
        mergedSegments.addAndGet(round.segments());
        mergedRows.addAndGet(round.rows());
        writtenBytes.addAndGet(round.bytes());
        if (!round.failures().isEmpty()) {
            throw new StoreException(round.failures().get(0));
        }
    }

    private static void count(MeterRegistry meters, String name, String description, AtomicLong total) {
        FunctionCounter.builder(name, total, AtomicLong::doubleValue)
                .description(description)
                .register(meters);
    }

    private final class CompactionLimits implements Compactor.Allowance {
        @Override
        public void withMemory(long bytes, Runnable merge) {
            try (Reservation memory = budget.reserveForRewrite(bytes)) {
                merge.run();
            } finally {
                // A commit makes the round uncancellable, so allow cancellation again for the next merge.
                stopping.resume();
            }
        }

        @Override
        public Duration maxTurnWait() {
            return MAX_TURN_WAIT;
        }

        /**
         * Also stops when the disk is nearly full: a merge's inputs stay on disk for a while, and must not take the
         * pipes' space.
         */
        @Override
        public boolean isStopped() {
            return others.isShutdown() || !store.nodes().isLeader() || settings.spareDiskBytes() < DISK_BYTES_PER_MERGE;
        }
    }
}
