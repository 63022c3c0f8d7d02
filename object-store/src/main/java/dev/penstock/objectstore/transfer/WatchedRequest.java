package dev.penstock.objectstore.transfer;

import dev.penstock.objectstore.access.BulkInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.Abortable;

/** One HTTP request under the watchdog of {@link WatchedHttpClient}: the thread that waits for it, and its progress. */
final class WatchedRequest {
    /** The server made too little progress. */
    static final class StalledException extends IOException {
        StalledException(String message) {
            super(message);
        }
    }

    @FunctionalInterface
    interface Wait<T> {
        T run() throws IOException;
    }

    private final Set<WatchedRequest> watched;
    private Abortable connection = () -> {};
    private int minBytes = 1;
    private Duration stallTimeout;

    private @Nullable Thread waiter;
    private SilenceTimer timer = new SilenceTimer(minBytes);
    private @Nullable IOException abortReason;

    WatchedRequest(Set<WatchedRequest> watched, Duration stallTimeout) {
        this.watched = watched;
        this.stallTimeout = stallTimeout;
    }

    synchronized void abortBy(Abortable request) {
        connection = request;
    }

    /** From now on, the request has stalled unless this many bytes arrive in each {@code span} of waiting. */
    synchronized void expect(int bytes, Duration span) {
        minBytes = bytes;
        stallTimeout = span;
        timer = new SilenceTimer(bytes);
    }

    /** Runs a blocking step that the watchdog may abort. */
    <T> T await(Wait<T> step) throws IOException {
        beginWait();
        try {
            return step.run();
        } catch (IOException | RuntimeException failure) {
            throwIfAborted();
            throw failure;
        } finally {
            endWait();
        }
    }

    /** Aborts the request if it has stalled or its thread was interrupted. Called by the watchdog. */
    void abortIfDue() {
        Abortable due;
        synchronized (this) {
            if (waiter == null) {
                return;
            }
            if (waiter.isInterrupted()) {
                abortReason = new InterruptedIOException("The request was interrupted.");
            } else if (timer.silence().compareTo(stallTimeout) > 0) {
                String sent = minBytes == 1 ? "nothing" : "less than " + (minBytes >> 10) + " KiB";
                abortReason =
                        new StalledException("the server sent " + sent + " in " + stallTimeout.toSeconds() + " s.");
            } else {
                return;
            }
            due = connection;
        }
        due.abort();
    }

    /** Wraps a request body, so that sending it counts as progress. */
    InputStream sending(InputStream body) {
        return new FilterInputStream(body) {
            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                return countProgress(body.read(target, offset, length));
            }
        };
    }

    InputStream receiving(InputStream body) {
        return new BulkInputStream() {
            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                return countProgress(await(() -> body.read(target, offset, length)));
            }

            /** The client reads the rest of a body before it reuses the connection, so closing can block too. */
            @Override
            public void close() throws IOException {
                try {
                    await(() -> {
                        body.close();
                        return body;
                    });
                } catch (StalledException | InterruptedIOException aborted) {
                    // Aborting the connection has closed the body.
                }
            }
        };
    }

    private synchronized int countProgress(int bytes) {
        timer.addBytes(Math.max(bytes, 0));
        return bytes;
    }

    private synchronized void beginWait() {
        waiter = Thread.currentThread();
        timer.beginWait();
        watched.add(this);
    }

    private synchronized void endWait() {
        watched.remove(this);
        timer.endWait();
        waiter = null;
    }

    private synchronized void throwIfAborted() throws IOException {
        if (abortReason != null) {
            throw abortReason;
        }
    }
}
