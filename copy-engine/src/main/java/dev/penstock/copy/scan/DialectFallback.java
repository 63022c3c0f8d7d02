package dev.penstock.copy.scan;

import dev.penstock.copy.format.Format;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Rejections;
import dev.penstock.copy.format.Slice;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.expressions.text.BadFileException;
import dev.penstock.store.cancellation.Cancellation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.function.IOSupplier;

/** When a file's records do not fit the inferred dialect, tries the other dialects that its format allows. */
public final class DialectFallback {
    private DialectFallback() {}

    /**
     * Returns the one other dialect that fits every record, if there is exactly one. A wrong one fails within a few
     * records.
     */
    public static Optional<Format> onlyOtherFit(
            Format tried, RecordShape shape, IOSupplier<ChecksummedFile> file, SliceBuffer.Source buffers)
            throws IOException {
        List<Format> fitting = new ArrayList<>();
        for (Format reading : tried.otherDialects(shape)) {
            try (ChecksummedFile stored = file.get();
                    SliceReader slices = reading.open(stored, shape, buffers)) {
                if (allFit(slices)) {
                    fitting.add(reading);
                }
            } catch (BadFileException e) {
                // Read this way, the file has a fault that can be named, which says more than a count of fields.
                fitting.add(reading);
            }
        }
        return fitting.size() == 1 ? Optional.of(fitting.get(0)) : Optional.empty();
    }

    private static boolean allFit(SliceReader slices) throws IOException {
        for (Slice next = slices.next(); next != null; next = slices.next()) {
            try (Slice slice = next) {
                Records records = slice.records();
                while (records.advance(new Rejections())) {
                    Cancellation.check();
                    if (!records.allFit()) {
                        return false;
                    }
                }
            }
        }
        return true;
    }
}
