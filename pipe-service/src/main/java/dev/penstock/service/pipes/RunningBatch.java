package dev.penstock.service.pipes;

import dev.penstock.copy.load.LoadProgress;
import dev.penstock.store.cancellation.Cancellation;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A micro-batch as its scheduler sees it, from being allowed to start until it has ended. Thread-safe. */
final class RunningBatch {
    final Cancellation cancellation = new Cancellation();

    /** Whether it reached its size, so that more files may be waiting. */
    volatile boolean full;

    /** Whether it has ever been held up by its stage. Such a batch stops counting against the limits on batches. */
    volatile boolean slow;

    /** The pipe as it was defined when the batch claimed its files. */
    volatile @Nullable ReadyPipe pipe;

    private volatile @Nullable Supplier<LoadProgress> progress;

    void watch(Supplier<LoadProgress> load) {
        progress = load;
    }

    /** Empty until its load begins. */
    Optional<LoadProgress> progress() {
        return Optional.ofNullable(progress).map(Supplier::get);
    }
}
