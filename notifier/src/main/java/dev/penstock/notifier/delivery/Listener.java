package dev.penstock.notifier.delivery;

/** A source of events, which delivers each at least once. It is started once, and cannot be used after closing. */
public interface Listener extends AutoCloseable {
    /** Returns at once. A server that is down is retried, and shows in {@link #status}. */
    void start(Inbox inbox);

    /** Contacts nothing and never blocks. */
    ListenerStatus status();

    /** Acknowledges what was stored, and returns within about two seconds whatever the server or the inbox does. */
    @Override
    void close();
}
