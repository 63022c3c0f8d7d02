package dev.penstock.notifier.delivery;

import java.io.IOException;

/** Where listeners put what they hear. Several threads may call it at once. */
@FunctionalInterface
public interface Inbox {
    /**
     * Returns only once the whole delivery is on disk, because its messages are then acknowledged. It may block, or
     * throw anything: the same delivery is offered again. A call that outlasts the listener's closing is interrupted.
     */
    void store(Delivery delivery) throws IOException;
}
