package dev.penstock.objectstore.transfer;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.Abortable;

/** One request and its response, as the watchdog sees them: who waits, and for how long since the last progress. */
final class Exchange {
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

    private final Set<Exchange> watched;
    private Abortable connection = () -> {};
    private int minBytes = 1;
    private Duration patience;

    private @Nullable Thread waiter;
    private long waitStarted;
    private long earlierWaitNanos;
    private long bytesSinceProgress;
    private @Nullable IOException abortReason;

    Exchange(Set<Exchange> watched, Duration patience) {
        this.watched = watched;
        this.patience = patience;
    }

    synchronized void abortBy(Abortable request) {
        connection = request;
    }

    /** From now on, the exchange is stalled unless this many bytes move in each such span of waiting. */
    synchronized void expect(int bytes, Duration span) {
        minBytes = bytes;
        patience = span;
        restartClock();
    }

    /** Runs a blocking step under the watchdog's eye. */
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

    /** Called by the watchdog. */
    void abortIfDue() {
        Abortable due;
        synchronized (this) {
            if (waiter == null) {
                return;
            }
            if (waiter.isInterrupted()) {
                abortReason = new InterruptedIOException("The request was interrupted.");
            } else if (earlierWaitNanos + System.nanoTime() - waitStarted > patience.toNanos()) {
                String sent = minBytes == 1 ? "nothing" : "less than " + (minBytes >> 10) + " KiB";
                abortReason = new StalledException("the server sent " + sent + " in " + patience.toSeconds() + " s.");
            } else {
                return;
            }
            due = connection;
        }
        due.abort();
    }

    /** Counts what the connection takes of a request's body as progress. */
    InputStream sending(InputStream body) {
        return new FilterInputStream(body) {
            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                return moved(body.read(target, offset, length));
            }
        };
    }

    InputStream receiving(InputStream body) {
        return new InputStream() {
            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                return moved(await(() -> body.read(target, offset, length)));
            }

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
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

    private synchronized int moved(int bytes) {
        bytesSinceProgress += Math.max(bytes, 0);
        if (bytesSinceProgress >= minBytes) {
            restartClock();
        }
        return bytes;
    }

    private void restartClock() {
        bytesSinceProgress = 0;
        earlierWaitNanos = 0;
        waitStarted = System.nanoTime();
    }

    private synchronized void beginWait() {
        waiter = Thread.currentThread();
        waitStarted = System.nanoTime();
        watched.add(this);
    }

    private synchronized void endWait() {
        watched.remove(this);
        earlierWaitNanos += System.nanoTime() - waitStarted;
        waiter = null;
    }

    private synchronized void throwIfAborted() throws IOException {
        if (abortReason != null) {
            throw abortReason;
        }
    }
}
