package dev.penstock.service.pipes;

import dev.penstock.copy.workers.Workers;
import dev.penstock.service.engine.Engine;
import dev.penstock.service.engine.Pools;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.commit.FileOutcome;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.queue.Claim;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs micro-batches for the pipes that have files waiting. */
final class BatchScheduler implements AutoCloseable {
    private static final int MOST_BATCHES = 64;
    private static final long BATCH_BYTES = 32 << 20;
    private static final Duration TIME_TO_FINISH = Duration.ofSeconds(10);

    private final Engine engine;
    private final PipeRegistry registry;
    private final PipeMetrics metrics;
    private final Map<QualifiedName, BatchGate> gates = new ConcurrentHashMap<>();
    private final ThreadPoolExecutor batches = new ThreadPoolExecutor(
            MOST_BATCHES, MOST_BATCHES, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Workers.threads("batch"));
    private volatile boolean cancelled;

    BatchScheduler(Engine engine, PipeRegistry registry, PipeMetrics metrics) {
        this.engine = engine;
        this.registry = registry;
        this.metrics = metrics;
        batches.allowCoreThreadTimeOut(true);
        // After close, the files simply stay queued.
        batches.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
    }

    /** Says that a pipe's queue may hold files that are due. */
    void wake(QualifiedName pipe) {
        BatchGate gate = gates.computeIfAbsent(
                pipe, name -> new BatchGate(engine.workers().cores() + 2));
        gate.noteWaitingFiles();
        startIfAllowed(pipe, gate);
    }

    /** Says that a pipe's queue is empty. No batch tells of that after a SKIP, or a commit whose reply was lost. */
    void rest(QualifiedName pipe) {
        registry.health().report(pipe, PipeHealth.Step.COMMITTING, null);
        registry.health().report(pipe, PipeHealth.Step.READING, null);
        Optional.ofNullable(gates.get(pipe)).ifPresent(gate -> gate.stragglers.clear());
    }

    /** Lets running batches commit if they soon can; the files of the others load after the next start. */
    @Override
    public void close() {
        if (!Pools.stop(batches, TIME_TO_FINISH)) {
            cancelled = true;
            Pools.stop(batches, TIME_TO_FINISH);
        }
    }

    private void startIfAllowed(QualifiedName pipe, BatchGate gate) {
        if (gate.tryStart()) {
            batches.execute(() -> runBatch(pipe, gate));
        }
    }

    private void runBatch(QualifiedName name, BatchGate gate) {
        boolean full = false;
        try {
            CompiledPipes pipes = registry.current();
            ReadyPipe pipe = pipes.ready().get(name);
            Optional<Claim> claim = pipe == null || !mayLoad(pipe)
                    ? Optional.empty()
                    : engine.store().queue().claim(name, pipe.plan().table(), gate.filesPerBatch(), BATCH_BYTES);
            if (claim.isPresent() && !isCurrent(pipes, claim.get())) {
                gate.noteWaitingFiles();
            } else if (pipe != null && claim.isPresent()) {
                full = claim.get().full();
                if (full) {
                    gate.claimedFull();
                    startIfAllowed(name, gate);
                }
                conclude(
                        claim.get(),
                        gate,
                        new MicroBatch(engine, pipe, claim.get(), gate.stragglers).run(() -> cancelled));
            }
        } catch (StoreException e) {
            holdUp(name, gate, String.valueOf(e.getMessage()));
        } finally {
            gate.ended(full);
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
                engine.store().committer().abandon(claim.lease());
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

    /** Each such file has a delay of its own. The whole pipe waits only if it would otherwise churn through its queue. */
    private void noteUnreadFiles(Claim claim, BatchGate gate, BatchReport report) {
        List<String> reasons = report.files().stream()
                .flatMap(file -> file instanceof FileOutcome.Postponed postponed && !file.waitsForWriter()
                        ? Stream.of(postponed.reason())
                        : Stream.empty())
                .toList();
        registry.health().report(claim.pipe(), PipeHealth.Step.COMMITTING, null);
        if (!reasons.isEmpty()
                || (registry.health().trouble(claim.pipe(), PipeHealth.Step.READING) != null
                        && engine.store()
                                .waiting()
                                .postponed(claim.pipe(), 0, 1)
                                .isEmpty())) {
            registry.health().report(claim.pipe(), PipeHealth.Step.READING, reasons.isEmpty() ? null : reasons.get(0));
        }
        if (claim.full() && reasons.size() == claim.files().size()) {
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
