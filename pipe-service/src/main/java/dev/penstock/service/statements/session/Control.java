package dev.penstock.service.statements.session;

import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.cancellation.Cancellation;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The hold that others have on one running statement. Thread-safe. */
public final class Control implements BooleanSupplier {
    /** How far a statement that works through files has got. */
    public sealed interface Progress {
        long filesDone();

        long files();

        record Load(long filesDone, long files, long rowsRead) implements Progress {}

        record Transfer(long filesDone, long files, long bytesDone, long bytes) implements Progress {}
    }

    private final Cancellation cancellation = new Cancellation();
    private final List<Cancellation.Scope> stops = new CopyOnWriteArrayList<>();
    private volatile @Nullable Supplier<Progress> gauge;
    private @Nullable String queryId;

    public static SqlException cancellation() {
        return cancellation("SQL execution canceled.");
    }

    public static SqlException cancellation(String message) {
        return new SqlException("000604", "57014", message, null);
    }

    /** Made on demand, since a client needs none, and the first takes long. */
    public synchronized String queryId() {
        if (queryId == null) {
            queryId = UUID.randomUUID().toString();
        }
        return queryId;
    }

    /** Progress is worked out only when somebody asks, on the thread of whoever does. */
    public void reportBy(Supplier<Progress> gauge) {
        this.gauge = gauge;
    }

    public Optional<Progress> progress() {
        return Optional.ofNullable(gauge).map(Supplier::get);
    }

    /** Makes the statement give up soon, unless it has begun to commit. */
    public void cancel() {
        cancellation.cancel();
    }

    /** Whether it is cancelled. */
    @Override
    public boolean getAsBoolean() {
        return cancellation.isCancelled();
    }

    /** For work that no thread waits on, or that runs in another process. */
    public void whenCancelled(Runnable stop) {
        stops.add(cancellation.onCancel(stop));
    }

    /** Whether it is cancelled and has committed nothing, so that its outcome is certain before its thread ends. */
    public boolean isCancelledWithoutEffect() {
        return cancellation.isCancelledWithoutEffect();
    }

    /** Runs a part of the statement on this thread. However that fails once it is cancelled, the error says so. */
    public <T> T run(Supplier<T> part) {
        try (Cancellation.Scope bound = cancellation.bind()) {
            return part.get();
        } catch (RuntimeException failure) {
            throw cancellation.isCancelled() ? cancellation() : failure;
        }
    }

    /** Forgets what would stop or measure a statement that has ended. */
    public void release() {
        gauge = null;
        stops.forEach(Cancellation.Scope::close);
        stops.clear();
    }
}
