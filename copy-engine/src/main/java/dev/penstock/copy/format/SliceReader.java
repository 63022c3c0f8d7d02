package dev.penstock.copy.format;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a file sequentially, on a thread that may block, and splits it into {@link Slice}s for parallel parsing. */
public interface SliceReader extends AutoCloseable {
    /** The next slice, or null after the last. */
    @Nullable
    Slice next() throws IOException;

    /**
     * A fresh iterator over the file's first records, for inference. They do not depend on the slice size. Any parsing
     * thread may call this.
     */
    Records sample();

    /**
     * The columns that the file declares; none for JSON and XML. For CSV, fields beyond the header or first record have
     * empty names. Call it while the first slice is still open.
     */
    default List<SourceColumn> columns() {
        return List.of();
    }

    /** False if the {@link #sample} certainly has no decimal comma, which saves parsing it for most files. */
    default boolean mayHaveDecimalCommas() {
        return false;
    }

    /** Whether the fields are separated by semicolons, which is usual where the comma is the decimal separator. */
    default boolean isSeparatedBySemicolons() {
        return false;
    }

    /** The number of lines skipped before the first slice. */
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
