package dev.penstock.copy.format;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file being read in order, on a thread that may block, as slices that any threads can parse. */
public interface Slices extends AutoCloseable {
    /** The next slice, or null after the last. */
    @Nullable
    Slice next() throws IOException;

    /** The file's first records again, for what must be inferred from them. Any thread may ask while it parses. */
    Records sample();

    /** The columns that the file declares, known once {@link #next} has been called; none for JSON and XML. CSV tells them only to a PICKED shape. */
    default List<SourceColumn> columns() {
        return List.of();
    }

    /** How many lines stand above the first slice. */
    default long linesSkipped() {
        return 0;
    }

    /** What was inferred about the file, as sentences for its history. */
    default List<String> notes() {
        return List.of();
    }

    @Override
    void close() throws IOException;
}
