package dev.penstock.notifier.outbound;

import java.io.IOException;

/** Sends messages to one destination. Creating a sender makes no connection. Not thread-safe. */
public interface Sender extends AutoCloseable {
    /**
     * Returns once the destination has the message, or throws within about ten seconds (it may still arrive).
     *
     * @param key messages with equal keys stay in order, where the destination has a notion of that
     * @throws IOException with a message that is fit for users and holds no secret
     */
    void send(String key, String json) throws IOException, InterruptedException;

    @Override
    void close();
}
