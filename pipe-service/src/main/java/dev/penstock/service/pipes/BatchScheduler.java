package dev.penstock.service.pipes;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.load.FileLoader;
import dev.penstock.copy.load.LoadProgress;
import dev.penstock.copy.workers.Workers;
import dev.penstock.service.runtime.ThreadPools;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.files.FileOutcome;
import dev.penstock.store.queue.Claim;
import dev.penstock.store.tables.TableStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs micro-batches for the pipes that have files waiting. */
final class BatchScheduler implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BatchScheduler.class);
    private static final int MAX_BATCHES = 64;
    private static final long BATCH_BYTES = 32 << 20;
    private static final Duration TIME_TO_FINISH = Duration.ofSeconds(10);
    private static final Duration TIME_TO_CANCEL = Duration.ofSeconds(1);

    /** A stage that keeps a batch waiting this long shows as stalled, though the read has yet to be given up. */
    private static final Duration STALL_SHOWN_AFTER = Duration.ofSeconds(3);

    private final TableStore store;
    private final FileLoader loader;
    private final int cores;
    private final PipeRegistry registry;
    private final PipeMetrics metrics;
    private final Map<QualifiedName, BatchGate> gates = new ConcurrentHashMap<>();

    private final ThreadPoolExecutor batches = new ThreadPoolExecutor(
            MAX_BATCHES, MAX_BATCHES, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Workers.threads("batch"));

    BatchScheduler(TableStore store, FileLoader loader, int cores, PipeRegistry registry, PipeMetrics metrics) {
        this.store = store;
        this.loader = loader;
        this.cores = cores;
        this.registry = registry;
        this.metrics = metrics;
        batches.allowCoreThreadTimeOut(true);
        // After close, the files simply stay queued.
        batches.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
    }

    /** Says that a pipe's queue may hold files that are due. */
    void wake(QualifiedName pipe) {
        BatchGate gate = gates.computeIfAbsent(pipe, name -> new BatchGate(cores + 2));
        gate.noteWaitingFiles();
        startIfAllowed(pipe, gate);
    }

    /**
     * Clears a pipe's errors once its queue is empty. No batch would do that after a SKIP, or after a commit whose
     * reply was lost.
     */
    void rest(QualifiedName pipe) {
        registry.health().report(pipe, PipeHealth.Step.COMMITTING, null);
        registry.health().report(pipe, PipeHealth.Step.READING, null);
        Optional.ofNullable(gates.get(pipe)).ifPresent(gate -> gate.unreadableFiles.clear());
    }

    /**
     * Finds the batches that wait for a slow store, so that they keep no thread from the others and show in their
     * pipe's status. It cancels those whose pipe has since been dropped or edited.
     */
    void reviewSlowBatches(CompiledPipes pipes) {
        int slow = 0;
        for (Map.Entry<QualifiedName, BatchGate> gate : gates.entrySet()) {
            ReadyPipe now = pipes.ready().get(gate.getKey());
            String stall = null;
            boolean stageIsSlow = false;
            for (RunningBatch batch : gate.getValue().running()) {
                LoadProgress progress = batch.progress().orElse(null);
                batch.slow |= progress != null && progress.stageIsSlow();
                if (progress == null || !batch.slow) {
                    continue;
                }
                slow++;
                stageIsSlow |= progress.stageIsSlow();
                if (now == null || !now.isEquivalentTo(requireNonNull(batch.pipe))) {
                    batch.cancellation.cancel();
                } else if (progress.stageSilence().compareTo(STALL_SHOWN_AFTER) > 0) {
                    stall = "A read from " + now.location() + " has had next to no data for "
                            + progress.stageSilence().toSeconds() + " s.";
                }
            }
            registry.health().report(gate.getKey(), PipeHealth.Step.RECEIVING, stall);
            registry.health().noteSlowStage(gate.getKey(), stageIsSlow);
        }
        // The maximum may never be below the core size, which is what limits a pool with an unbounded queue.
        batches.setMaximumPoolSize(Math.max(batches.getMaximumPoolSize(), MAX_BATCHES + slow));
        batches.setCorePoolSize(MAX_BATCHES + slow);
    }

    /** Lets running batches commit if they soon can; the files of the others load after the next start. */
    @Override
    public void close() {
        batches.shutdown();
        cancel(batch -> batch.slow);
        if (!ThreadPools.stop(batches, TIME_TO_FINISH)) {
            cancel(batch -> true);
            ThreadPools.stop(batches, TIME_TO_CANCEL);
        }
    }

    private void cancel(Predicate<RunningBatch> chosen) {
        gates.values().stream()
                .flatMap(gate -> gate.running().stream())
                .filter(chosen)
                .forEach(batch -> batch.cancellation.cancel());
    }

    private void startIfAllowed(QualifiedName pipe, BatchGate gate) {
        gate.tryStart().ifPresent(batch -> batches.execute(() -> runBatch(pipe, gate, batch)));
    }

    private void runBatch(QualifiedName name, BatchGate gate, RunningBatch batch) {
        try {
            CompiledPipes pipes = registry.current();
            ReadyPipe pipe = pipes.ready().get(name);
            Optional<Claim> claim = pipe == null || !mayLoad(pipe)
                    ? Optional.empty()
                    : store.queue().claim(name, pipe.plan().table(), gate.filesPerBatch(), BATCH_BYTES);
            if (claim.isPresent() && !isCurrent(pipes, claim.get())) {
                gate.noteWaitingFiles();
            } else if (pipe != null && claim.isPresent()) {
                batch.pipe = pipe;
                batch.full = claim.get().full();
                if (batch.full) {
                    wake(name);
                }
                conclude(
                        claim.get(),
                        gate,
                        new MicroBatch(store, loader, pipe, claim.get(), gate.unreadableFiles).run(batch));
            }
        } catch (StoreException e) {
            holdUp(name, gate, String.valueOf(e.getMessage()));
        } catch (RuntimeException | Error e) {
            LOG.error("{}: a batch failed unexpectedly.", name, e);
            holdUp(name, gate, "Penstock itself failed, and the log has the details: " + e);
        } finally {
            gate.ended(batch);
            startIfAllowed(name, gate);
        }
    }

    /** A claim may hold files that were queued for the pipe as some node has just edited it. If so, it is given up. */
    private boolean isCurrent(CompiledPipes pipes, Claim claim) {
        boolean current = false;
        try {
            current = registry.refresh().version() == pipes.version();
            return current;
        } finally {
            if (!current) {
                store.committer().abandon(claim.lease());
            }
        }
    }

    private boolean mayLoad(ReadyPipe pipe) {
        return !batches.isShutdown()
                && !pipe.definition().paused()
                && registry.pressure().diskShortage().isEmpty();
    }

    private void conclude(Claim claim, BatchGate gate, MicroBatch.Ending ending) {
        if (ending instanceof MicroBatch.Ending.Committed committed) {
            metrics.record(committed.report());
            committed.report().log();
            noteUnreadFiles(claim, gate, committed.report());
        } else if (ending instanceof MicroBatch.Ending.HeldUp heldUp) {
            holdUp(claim.pipe(), gate, heldUp.reason());
        } else if (ending instanceof MicroBatch.Ending.Poisoned) {
            gate.narrowDown(claim.files().size());
        } else {
            registry.refresh();
            gate.noteWaitingFiles();
        }
    }

    /**
     * Reports the files that could not be read. Each has its own retry delay, so the whole pipe backs off only if a
     * full batch failed.
     */
    private void noteUnreadFiles(Claim claim, BatchGate gate, BatchReport report) {
        List<String> reasons = report.files().stream()
                .flatMap(file -> file instanceof FileOutcome.Postponed postponed && !file.waitsForWriter()
                        ? Stream.of(postponed.reason())
                        : Stream.empty())
                .toList();
        registry.health().report(claim.pipe(), PipeHealth.Step.COMMITTING, null);
        if (!reasons.isEmpty()
                || (registry.health().error(claim.pipe(), PipeHealth.Step.READING) != null
                        && store.waiting().postponed(claim.pipe(), 0, 1).isEmpty())) {
            registry.health().report(claim.pipe(), PipeHealth.Step.READING, reasons.isEmpty() ? null : reasons.get(0));
        }
        boolean allFailed = report.files().stream()
                .allMatch(file -> file instanceof FileOutcome.Postponed postponed
                        && postponed.wasTried()
                        && !file.waitsForWriter());
        // A few retries that fail again must not keep new files waiting.
        boolean fewRetries =
                claim.files().get(0).error() != null && claim.files().size() < gate.filesPerBatch();
        if (claim.full() && allFailed && !fewRetries) {
            gate.backOff();
        } else {
            gate.succeeded();
        }
    }

    private void holdUp(QualifiedName pipe, BatchGate gate, String reason) {
        registry.health().report(pipe, PipeHealth.Step.COMMITTING, reason);
        gate.backOff();
    }
}
