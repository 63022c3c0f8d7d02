package dev.penstock.copy.format;

import dev.penstock.copy.input.SliceBuffer;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** A kind of file with its options: what turns stored bytes into records. Immutable. */
public interface Format {
    /** Starts to read a file. The slices close the stream. */
    Slices open(InputStream stored, RecordShape shape, SliceBuffer.Source buffers) throws IOException;

    /**
     * Other ways that the statement leaves open to read a file whose records do not {@linkplain Records#allFit fit}.
     */
    List<Format> otherReadings(RecordShape shape);
}
