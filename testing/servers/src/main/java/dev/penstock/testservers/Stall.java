package dev.penstock.testservers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A download whose body a {@link FaultyProxy} holds back until its connection closes. */
public final class Stall {
    private final boolean trickles;
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile boolean begun;
    private volatile boolean closedByClient;

    Stall(boolean trickles) {
        this.trickles = trickles;
    }

    public boolean hasBegun() {
        return begun;
    }

    public boolean hasEnded() {
        return closed.getCount() == 0;
    }

    /** Whether the client hung up, rather than the proxy. */
    public boolean wasClosedByClient() {
        return closedByClient;
    }

    void end(boolean byClient) {
        if (!hasEnded()) {
            closedByClient = byClient;
            closed.countDown();
        }
    }

    /** Passes the headers on, and then nothing, or a byte a second. It never sends the last byte that it has. */
    void holdBack(byte[] response, int length, OutputStream client) throws IOException {
        int headersEnd = new String(response, 0, length, ISO_8859_1).indexOf("\r\n\r\n");
        int sent = headersEnd < 0 ? 0 : headersEnd + 4;
        client.write(response, 0, sent);
        begun = true;
        try {
            while (!closed.await(1, TimeUnit.SECONDS)) {
                if (trickles && sent < length - 1) {
                    client.write(response[sent++]);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
