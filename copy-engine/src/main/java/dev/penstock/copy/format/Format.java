package dev.penstock.copy.format;

import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.expressions.text.BadFile;
import java.io.IOException;
import java.util.List;

/** A kind of file with its options: what turns stored bytes into records. Immutable. */
public interface Format {
    /** Starts to read a file. A fault of the file as a whole is a {@link BadFile}, here or from the slices. */
    Slices open(StoredFile stored, RecordShape shape, SliceBuffer.Source buffers) throws IOException;

    /**
     * Other ways that the statement leaves open to read a file whose records do not {@linkplain Records#allFit fit}.
     */
    default List<Format> otherReadings(RecordShape shape) {
        return List.of();
    }

    /** This format, finding a file's header as a load of that shape would, whatever shape it is then opened for. */
    default Format findingHeaderOf(RecordShape load) {
        return this;
    }
}
