package dev.penstock.copy.format;

/** Some whole records of a file. Closing it gives its memory back. */
public interface Slice extends AutoCloseable {
    Records records();

    int byteCount();

    @Override
    void close();
}
