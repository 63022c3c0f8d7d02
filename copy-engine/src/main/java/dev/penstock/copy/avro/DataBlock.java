package dev.penstock.copy.avro;

import java.io.IOException;
import org.apache.avro.io.BinaryDecoder;

/** A decompressed Avro data block: its record count and its bytes. */
record DataBlock(long records, byte[] bytes, int from, int length) {
    int end() {
        return from + length;
    }

    /** The index in {@code bytes} that a decoder of this block reads next. */
    int positionOf(BinaryDecoder decoder) throws IOException {
        return end() - decoder.inputStream().available();
    }
}
