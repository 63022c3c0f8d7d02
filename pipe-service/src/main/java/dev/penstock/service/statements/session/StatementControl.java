package dev.penstock.service.statements.session;

import dev.penstock.query.engine.QueryErrors;
import dev.penstock.store.cancellation.Cancellation;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The handle through which other threads cancel one running statement, and watch its progress. Thread-safe. */
public final class StatementControl {
    /** How far a statement that works through files has got. */
    public sealed interface Progress {
        long filesDone();

        long files();

        record Load(long filesDone, long files, long rowsRead) implements Progress {}

        record Transfer(long filesDone, long files, long bytesDone, long bytes) implements Progress {}
    }

    private final Cancellation cancellation = new Cancellation();
    private final List<Cancellation.Scope> cancelActions = new CopyOnWriteArrayList<>();
    private volatile @Nullable Supplier<Progress> progressSupplier;
    private @Nullable String queryId;

    /**
     * The statement's id. It is made on demand, because a client needs none, and the first UUID is slow to generate.
     */
    public synchronized String queryId() {
        if (queryId == null) {
            queryId = UUID.randomUUID().toString();
        }
        return queryId;
    }

    /** Sets how to measure progress. The supplier runs only when someone asks, on the asker's thread. */
    public void setProgressSupplier(Supplier<Progress> progressSupplier) {
        this.progressSupplier = progressSupplier;
    }

    public Optional<Progress> progress() {
        return Optional.ofNullable(progressSupplier).map(Supplier::get);
    }

    /** Asks the statement to stop. It has no effect once the statement has begun to commit. */
    public void cancel() {
        cancellation.cancel();
    }

    public boolean isCancelled() {
        return cancellation.isCancelled();
    }

    /** Registers an action to run on cancellation, for work that an interrupt does not reach. */
    public void whenCancelled(Runnable stop) {
        cancelActions.add(cancellation.onCancel(stop));
    }

    /**
     * Whether the statement is cancelled and has committed nothing, so that its outcome is certain before its thread
     * ends.
     */
    public boolean isCancelledWithoutEffect() {
        return cancellation.isCancelledWithoutEffect();
    }

    /**
     * Runs part of the statement on this thread, interruptibly. After a cancellation, any failure is reported as that.
     */
    public <T> T run(Supplier<T> part) {
        try (Cancellation.Scope bound = cancellation.bind()) {
            return part.get();
        } catch (RuntimeException failure) {
            throw cancellation.isCancelled() ? QueryErrors.cancelled() : failure;
        }
    }

    /** Drops the cancellation actions and the progress supplier of a statement that has ended. */
    public void release() {
        progressSupplier = null;
        cancelActions.forEach(Cancellation.Scope::close);
        cancelActions.clear();
    }
}
