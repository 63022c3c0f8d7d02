package dev.penstock.cli;

import dev.penstock.query.engine.QueryErrors;
import dev.penstock.service.api.wire.ClientResult;
import dev.penstock.service.statements.session.StatementControl;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.function.IOFunction;

/**
 * Waits for one statement at a time, shows its progress, and handles Ctrl-C. The first press cancels the statement, the
 * second stops waiting for its outcome, and the third exits the process.
 */
final class StatementWaiter {
    /** The conventional exit status after SIGINT. */
    static final int INTERRUPTED_STATUS = 130;

    private static final long REDRAW_MILLIS = 250;

    private final Terminal terminal;
    private final AtomicInteger presses = new AtomicInteger();
    private volatile StatementControl control = new StatementControl();

    StatementWaiter(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Handles a Ctrl-C. May be called on any thread. */
    void interrupt() {
        if (presses.incrementAndGet() > 2) {
            System.exit(INTERRUPTED_STATUS);
        }
        control.cancel();
    }

    boolean isInterrupted() {
        return presses.get() > 0;
    }

    void resetInterrupts() {
        presses.set(0);
    }

    /** Runs a statement and waits for it. It stays cancellable while its rows are read, until {@link #release}. */
    ClientResult await(IOFunction<StatementControl, ClientResult> statement) throws IOException {
        StatementControl own = new StatementControl();
        control = own;
        if (isInterrupted()) {
            throw QueryErrors.cancelled();
        }
        CompletableFuture<ClientResult> outcome = start(statement, own);
        try (ProgressLine line = new ProgressLine(terminal)) {
            while (true) {
                try {
                    return outcome.get(REDRAW_MILLIS, TimeUnit.MILLISECONDS);
                } catch (TimeoutException stillRunning) {
                    if (presses.get() > 1 && outcome.cancel(false)) {
                        throw new IOException(
                                "Stopped waiting. The statement may still be running, and may yet take effect.",
                                stillRunning);
                    }
                    line.show(own);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("The wait for the statement was interrupted.", e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException failure) {
                throw failure;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e.getCause());
        }
    }

    void release() {
        control.release();
    }

    private static CompletableFuture<ClientResult> start(
            IOFunction<StatementControl, ClientResult> statement, StatementControl control) {
        CompletableFuture<ClientResult> outcome = new CompletableFuture<>();
        Thread thread = new Thread(
                () -> {
                    try {
                        ClientResult result = statement.apply(control);
                        if (!outcome.complete(result)) {
                            result.close();
                        }
                    } catch (IOException | RuntimeException | Error failure) {
                        outcome.completeExceptionally(failure);
                    }
                },
                "statement");
        thread.setDaemon(true);
        thread.start();
        return outcome;
    }
}
