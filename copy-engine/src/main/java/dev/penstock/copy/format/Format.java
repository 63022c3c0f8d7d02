package dev.penstock.copy.format;

import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.expressions.text.BadFileException;
import java.io.IOException;
import java.util.List;

/** A file format with its options, which turns stored bytes into records. Immutable. */
public interface Format {
    /** Opens a file. An error in the file as a whole is a {@link BadFileException}, thrown here or by the slices. */
    SliceReader open(StoredFile stored, RecordShape shape, SliceBuffer.Source buffers) throws IOException;

    /** Other dialects that the options allow, to try on a file whose records do not {@linkplain Records#allFit fit}. */
    default List<Format> otherDialects(RecordShape shape) {
        return List.of();
    }

    /** A copy of this format that searches for the header using {@code load}'s columns, whatever it is opened with. */
    default Format findingHeaderOf(RecordShape load) {
        return this;
    }
}
