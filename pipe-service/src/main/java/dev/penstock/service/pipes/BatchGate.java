package dev.penstock.service.pipes;

import java.time.Duration;

/**
 * Decides when one pipe may start a batch, which is how batches form with no timer. A batch that is not full runs
 * alone, so files that arrive meanwhile gather for the next. A full one lets another start beside it.
 */
final class BatchGate {
    private static final int MOST_FILES = 1000;
    private static final Duration FIRST_DELAY = Duration.ofSeconds(1);
    private static final int MOST_DOUBLINGS = 5;

    final Stragglers stragglers = new Stragglers();

    private final int mostAtOnce;
    private boolean filesMayWait;
    private boolean gathering;
    private int running;
    private int failuresInARow;
    private long closedUntil = System.nanoTime();
    private int filesPerBatch = MOST_FILES;

    BatchGate(int mostAtOnce) {
        this.mostAtOnce = mostAtOnce;
    }

    synchronized void noteWaitingFiles() {
        filesMayWait = true;
    }

    /** If true, the caller must start a batch, and report to {@link #ended}. */
    synchronized boolean tryStart() {
        if (!filesMayWait || gathering || running == mostAtOnce || System.nanoTime() - closedUntil < 0) {
            return false;
        }
        filesMayWait = false;
        gathering = true;
        running++;
        return true;
    }

    synchronized int filesPerBatch() {
        return filesPerBatch;
    }

    synchronized void claimedFull() {
        gathering = false;
        filesMayWait = true;
    }

    synchronized void ended(boolean wasFull) {
        running--;
        gathering &= wasFull;
    }

    synchronized void succeeded() {
        failuresInARow = 0;
        filesPerBatch = Math.min(MOST_FILES, 2 * filesPerBatch);
    }

    synchronized void backOff() {
        closedUntil = System.nanoTime() + (FIRST_DELAY.toNanos() << Math.min(failuresInARow++, MOST_DOUBLINGS));
    }

    /** Makes batches smaller until the file that spoils them is alone. */
    synchronized void narrowDown(int filesInFailedBatch) {
        filesPerBatch = Math.max(1, filesInFailedBatch / 4);
        filesMayWait = true;
    }
}
