package dev.penstock.notifier.retry;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.slf4j.LoggerFactory;

@Isolated("It reads a log that every listener writes to.")
class RetryingOperationTest {
    private final ListenerThreads threads = new ListenerThreads("uploads");
    private final RetryingOperation storing = threads.operation("store events");

    @Test
    void anyFailureIsRetriedAndOnlyTheChangesAreLogged() {
        Logger logger = (Logger) LoggerFactory.getLogger(RetryingOperation.class);
        var log = new ListAppender<ILoggingEvent>();
        log.start();
        logger.addAppender(log);
        logger.setLevel(Level.INFO);
        AtomicInteger attempts = new AtomicInteger();
        try {
            assertThat(storing.retry(() -> {
                        if (attempts.incrementAndGet() < 4) {
                            throw new OutOfMemoryError("attempt " + attempts);
                        }
                    }))
                    .isTrue();
        } finally {
            logger.detachAppender(log);
            logger.setLevel(null);
        }

        assertThat(log.list)
                .extracting(ILoggingEvent::getFormattedMessage)
                .containsExactly(
                        "Listener uploads: Cannot store events: attempt 1. It keeps trying.",
                        "Listener uploads can store events again.");
    }

    @Test
    void anErrorOutsideAnActivityDoesNotEndTheListenersThread() {
        AtomicInteger steps = new AtomicInteger();

        threads.repeat(Duration.ofMillis(10), () -> {
            if (steps.incrementAndGet() == 1) {
                throw new OutOfMemoryError("once");
            }
        });

        Awaitility.await().until(() -> steps.get() > 1);
        threads.stop(() -> {});
    }

    @Test
    void afterTheStopAFailureIsFinalAndNamesItsRootCause() {
        threads.stop(() -> {});

        assertThat(storing.retry(() -> {
                    throw new IllegalStateException("Commit failed.", new IOException("disk\nfull"));
                }))
                .isFalse();
        assertThat(RetryingOperation.firstError(storing)).isEqualTo("Cannot store events: Commit failed: disk full.");
    }
}
