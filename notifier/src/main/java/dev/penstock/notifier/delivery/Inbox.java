package dev.penstock.notifier.delivery;

import java.io.IOException;

/** Stores the events that listeners receive. Several threads may call it at once. */
@FunctionalInterface
public interface Inbox {
    /**
     * Stores a delivery durably; its messages are acknowledged when this returns. It may block. If it throws, the same
     * delivery is retried. A call still running when the listener closes is interrupted.
     */
    void store(Delivery delivery) throws IOException;
}
