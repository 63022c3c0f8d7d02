package dev.penstock.service.pipes;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Decides when one pipe may start a batch, which is how batches form with no timer. A batch that is not full runs
 * alone, so files that arrive meanwhile gather for the next. One that is full, or waits for a slow store, lets another
 * start beside it.
 */
final class BatchGate {
    private static final int MAX_FILES = 1000;
    private static final int MAX_SLOW_BATCHES = 16;
    private static final Duration FIRST_DELAY = Duration.ofSeconds(1);
    private static final int MAX_DOUBLINGS = 5;

    final UnreadableFileDetector unreadableFiles = new UnreadableFileDetector();

    private final int maxAtOnce;
    private final List<RunningBatch> running = new ArrayList<>();
    private boolean filesMayWait;
    private int failuresInARow;
    private long closedUntil = System.nanoTime();
    private int filesPerBatch = MAX_FILES;

    BatchGate(int maxAtOnce) {
        this.maxAtOnce = maxAtOnce;
    }

    synchronized void noteWaitingFiles() {
        filesMayWait = true;
    }

    /** The caller must run the batch that this gives, and report to {@link #ended}. */
    synchronized Optional<RunningBatch> tryStart() {
        if (!filesMayWait
                || running.stream().anyMatch(batch -> !batch.full && !batch.slow)
                || running.stream().filter(batch -> !batch.slow).count() >= maxAtOnce
                || running.size() >= maxAtOnce + MAX_SLOW_BATCHES
                || System.nanoTime() - closedUntil < 0) {
            return Optional.empty();
        }
        filesMayWait = false;
        RunningBatch batch = new RunningBatch();
        running.add(batch);
        return Optional.of(batch);
    }

    synchronized List<RunningBatch> running() {
        return List.copyOf(running);
    }

    synchronized int filesPerBatch() {
        return filesPerBatch;
    }

    synchronized void ended(RunningBatch batch) {
        running.remove(batch);
    }

    synchronized void succeeded() {
        failuresInARow = 0;
        filesPerBatch = Math.min(MAX_FILES, 2 * filesPerBatch);
    }

    synchronized void backOff() {
        closedUntil = System.nanoTime() + (FIRST_DELAY.toNanos() << Math.min(failuresInARow++, MAX_DOUBLINGS));
    }

    /** Shrinks the next batches, so that a file which makes the loader fail ends up alone in one. */
    synchronized void narrowDown(int filesInFailedBatch) {
        filesPerBatch = Math.max(1, filesInFailedBatch / 4);
        filesMayWait = true;
    }
}
