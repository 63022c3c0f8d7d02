package dev.penstock.cli;

import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * Waits for a signal to stop. Left to Java, it would end the process with a status that tells of failure; and a
 * shutdown hook that halted with 0 would leave the unpacked native libraries behind at each stop.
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
