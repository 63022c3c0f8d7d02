package dev.penstock.copy.avro;

import dev.penstock.copy.input.FileCompression;
import dev.penstock.expressions.text.BadFileException;
import dev.penstock.expressions.text.BadValueException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.xerial.snappy.Snappy;

/** The codecs that compress Avro data blocks. */
enum BlockCodec {
    NULL,
    DEFLATE,
    SNAPPY,
    ZSTANDARD,
    BZIP2;

    private static final int READ_BYTES = 1 << 14;

    static BlockCodec named(String name) throws BadFileException {
        return Stream.of(values())
                .filter(codec -> codec.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(
                        () -> new BadFileException("The Avro file uses the codec " + BadValueException.quoteText(name)
                                + ", which is not supported. Write it with deflate, snappy, zstandard or bzip2."));
    }

    /** Opens a block for decompression. Snappy cannot be streamed, so it is left for {@link #decompressSnappy}. */
    InputStream open(InputStream stored) throws IOException {
        return switch (this) {
            case NULL, SNAPPY -> stored;
            case DEFLATE -> inflate(stored);
            case ZSTANDARD -> FileCompression.ZSTD.decompressOneLayer(stored);
            case BZIP2 -> FileCompression.BZ2.decompressOneLayer(stored);
        };
    }

    BadFileException invalidData() {
        return ContainerFileReader.corrupt("a block is not valid " + name().toLowerCase(Locale.ROOT) + " data");
    }

    /** The decompressed length of the Snappy block at the start of the array. */
    static int snappyLength(byte[] stored, int storedLength) throws IOException {
        int length = storedLength - Integer.BYTES;
        if (length <= 0 || !Snappy.isValidCompressedBuffer(stored, 0, length)) {
            throw SNAPPY.invalidData();
        }
        return Snappy.uncompressedLength(stored, 0, length);
    }

    /** Decompresses a Snappy block, and verifies the CRC32 that Avro appends to it. */
    static void decompressSnappy(byte[] stored, int storedLength, byte[] target, int from) throws IOException {
        int length = storedLength - Integer.BYTES;
        CRC32 checksum = new CRC32();
        checksum.update(target, from, Snappy.uncompress(stored, 0, length, target, from));
        if ((int) checksum.getValue() != ByteBuffer.wrap(stored).getInt(length)) {
            throw SNAPPY.invalidData();
        }
    }

    /** Inflates one raw deflate stream and ignores what follows, since some writers leave part of a zlib trailer. */
    private static InputStream inflate(InputStream stored) {
        return new InflaterInputStream(stored, new Inflater(true), READ_BYTES) {
            @Override
            public void close() {
                inf.end();
            }
        };
    }
}
