package dev.penstock.copy.format;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file being read in order, on a thread that may block, as slices that any threads can parse. */
public interface Slices extends AutoCloseable {
    /** The next slice, or null after the last. */
    @Nullable
    Slice next() throws IOException;

    /**
     * The file's first whole records again, for what must be inferred from them. They are the same whatever the size of
     * a slice. Any thread may ask while it parses.
     */
    Records sample();

    /**
     * The columns that the file declares, while the first slice is held; none for JSON and XML. For CSV, fields beyond
     * the header or the first record follow with empty names.
     */
    default List<SourceColumn> columns() {
        return List.of();
    }

    /** A quick test that spares most files a look at their {@link #sample}. False means that it has no decimal comma. */
    default boolean mayHaveDecimalCommas() {
        return false;
    }

    /** Whether semicolons separate its fields, as they do where the comma is the decimal mark. */
    default boolean isSeparatedBySemicolons() {
        return false;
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
