package dev.penstock.notifier.delivery;

/** A source of events, which delivers each at least once. It is started once, and cannot be used after closing. */
public interface Listener extends AutoCloseable {
    /** Starts listening in the background. A server that is down is retried, and reported by {@link #status}. */
    void start(Inbox inbox);

    /** The last known status. This makes no request and never blocks. */
    ListenerStatus status();

    /** Acknowledges what was stored, and returns within about two seconds whatever the server or the inbox does. */
    @Override
    void close();
}
