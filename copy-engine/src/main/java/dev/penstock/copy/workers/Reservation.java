package dev.penstock.copy.workers;

/** Memory that is held until this is closed. Any thread may close it, and more than once. */
public interface Reservation extends AutoCloseable {
    @Override
    void close();
}
