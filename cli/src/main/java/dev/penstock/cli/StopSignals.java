package dev.penstock.cli;

import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * Waits for SIGTERM, SIGINT or SIGHUP, so that the daemon can exit with status 0. Java's own handling exits with a
 * failure status, and halting from a shutdown hook would leave the unpacked native libraries on disk.
 */
final class StopSignals {
    private final CountDownLatch received = new CountDownLatch(1);

    StopSignals() {
        List.of("TERM", "INT", "HUP").forEach(name -> Signals.handle(name, received::countDown));
    }

    void await() throws InterruptedException {
        received.await();
    }
}
