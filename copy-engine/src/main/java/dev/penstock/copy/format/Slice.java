package dev.penstock.copy.format;

/** A chunk of a file that holds whole records, and can be parsed on any thread. Closing it releases its memory. */
public interface Slice extends AutoCloseable {
    Records records();

    int byteCount();

    @Override
    void close();
}
