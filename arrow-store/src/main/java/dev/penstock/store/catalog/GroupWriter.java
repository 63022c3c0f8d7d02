package dev.penstock.store.catalog;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/**
 * Group commit for SQLite: concurrent writes share one transaction, and so one sync. The thread that gets the lock runs
 * all the waiting writes, each under a savepoint so that it can fail alone.
 */
final class GroupWriter {
    private static final String SAVEPOINT = "work";

    private final Jdbi jdbi;
    private final Queue<Write<?>> waiting = new ConcurrentLinkedQueue<>();
    private final ReentrantLock lock = new ReentrantLock(true);

    GroupWriter(Jdbi jdbi) {
        this.jdbi = jdbi;
    }

    <T> T write(Function<Handle, T> work) {
        Write<T> write = new Write<>(work);
        waiting.add(write);
        lock.lock();
        try {
            if (!write.taken) {
                writeAllWaiting();
            }
            return write.outcome();
        } finally {
            lock.unlock();
        }
    }

    <T> T alone(Function<Handle, T> work) {
        lock.lock();
        try {
            return jdbi.withHandle(work::apply);
        } finally {
            lock.unlock();
        }
    }

    private void writeAllWaiting() {
        List<Write<?>> group = new ArrayList<>();
        for (Write<?> next = waiting.poll(); next != null; next = waiting.poll()) {
            next.taken = true;
            group.add(next);
        }
        try {
            // Under a savepoint, SQLite copies each page that it changes to a temporary file. Work on its own needs
            // none.
            jdbi.useTransaction(handle -> group.forEach(write -> {
                if (group.size() == 1) {
                    write.runIn(handle);
                } else {
                    write.runUnderSavepoint(handle);
                }
            }));
        } catch (RuntimeException | Error e) {
            group.stream().filter(write -> write.failure == null).forEach(write -> write.failure = e);
        }
    }

    private static final class Write<T> {
        private final Function<Handle, T> work;
        private boolean taken;
        private @Nullable T result;
        private @Nullable Throwable failure;

        Write(Function<Handle, T> work) {
            this.work = work;
        }

        void runIn(Handle handle) {
            result = work.apply(handle);
        }

        void runUnderSavepoint(Handle handle) {
            handle.savepoint(SAVEPOINT);
            try {
                runIn(handle);
                handle.releaseSavepoint(SAVEPOINT);
            } catch (RuntimeException | Error e) {
                failure = e;
                handle.rollbackToSavepoint(SAVEPOINT);
            }
        }

        T outcome() {
            if (failure instanceof Error error) {
                throw error;
            }
            if (failure != null) {
                throw (RuntimeException) failure;
            }
            return requireNonNull(result);
        }
    }
}
