package dev.penstock.store.cancellation;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Stops one piece of work, such as a statement or a micro-batch, on every thread that does a part of it. Each such
 * thread {@linkplain #bind binds} itself, and is interrupted on {@link #cancel}. Thread-safe.
 *
 * <p>Cancelling and committing exclude each other. Work that is cancelled cannot {@linkplain #beginCommit commit}, and
 * work that has begun to commit is left to learn and report the outcome.
 */
public final class Cancellation {
    private static final ThreadLocal<@Nullable Cancellation> CURRENT = new ThreadLocal<>();

    /** Undoes a {@link #bind} or an {@link #onCancel}. */
    public interface Scope extends AutoCloseable {
        @Override
        void close();
    }

    private final List<Thread> threads = new ArrayList<>();
    private final List<Runnable> callbacks = new ArrayList<>();
    private volatile boolean cancelled;
    private boolean requested;
    private boolean committing;
    private boolean mayHaveCommitted;

    /** The one that this thread is bound to, or else a new one that nobody can cancel. */
    public static Cancellation current() {
        Cancellation bound = CURRENT.get();
        return bound == null ? new Cancellation() : bound;
    }

    /** Throws {@link CancellationException} if this thread's work is cancelled. Long loops call it. */
    public static void check() {
        Cancellation bound = CURRENT.get();
        if ((bound != null && bound.cancelled) || Thread.currentThread().isInterrupted()) {
            throw exception();
        }
    }

    /** What to throw on an {@link InterruptedException}. It sets the interrupt again, for the callers above. */
    public static CancellationException interrupted() {
        Thread.currentThread().interrupt();
        return exception();
    }

    /** Lets clean-up after cancelled work use the catalog and the stores, which refuse an interrupted thread. */
    public static Scope shield() {
        boolean interrupted = Thread.interrupted();
        Scope unbound = new Cancellation().bind();
        return () -> {
            unbound.close();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        };
    }

    /** Makes this the thread's {@link #current} one until the scope closes, which also clears its interrupt. */
    public Scope bind() {
        Thread thread = Thread.currentThread();
        Cancellation outer = CURRENT.get();
        CURRENT.set(this);
        synchronized (this) {
            threads.add(thread);
            if (cancelled) {
                thread.interrupt();
            }
        }
        return () -> {
            synchronized (this) {
                threads.remove(thread);
                if (cancelled) {
                    Thread.interrupted();
                }
            }
            CURRENT.set(outer);
            if (outer != null && outer.cancelled) {
                thread.interrupt();
            }
        };
    }

    /** Runs the callback on cancellation, or now if that has happened. It must not block. */
    public Scope onCancel(Runnable callback) {
        synchronized (this) {
            if (!cancelled) {
                callbacks.add(callback);
                return () -> forget(callback);
            }
        }
        callback.run();
        return () -> {};
    }

    /** Does not wait for the work to stop. During or after a commit, it takes effect only on {@link #resume}. */
    public void cancel() {
        List<Runnable> due;
        synchronized (this) {
            requested = true;
            if (cancelled || committing) {
                return;
            }
            cancelled = true;
            threads.forEach(Thread::interrupt);
            due = List.copyOf(callbacks);
            callbacks.clear();
        }
        due.forEach(Runnable::run);
    }

    public boolean isCancelled() {
        return cancelled;
    }

    /** Whether the work is cancelled and can never have committed, so that nobody need wait to hear how it ends. */
    public synchronized boolean isCancelledWithoutEffect() {
        return cancelled && !mayHaveCommitted;
    }

    /** The last step inside a transaction whose effect users see. It throws if the work is cancelled. */
    public synchronized void beginCommit() {
        if (cancelled) {
            throw exception();
        }
        committing = true;
        mayHaveCommitted = true;
    }

    /** Makes the work cancellable again, for a statement that has more to do after a commit. */
    public void resume() {
        synchronized (this) {
            committing = false;
            if (!requested) {
                return;
            }
        }
        cancel();
    }

    private synchronized void forget(Runnable callback) {
        callbacks.remove(callback);
    }

    private static CancellationException exception() {
        return new CancellationException("The work was cancelled.");
    }
}
