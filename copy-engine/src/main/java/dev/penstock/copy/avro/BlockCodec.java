package dev.penstock.copy.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.copy.input.BadFile;
import dev.penstock.copy.input.FileCompression;
import dev.penstock.copy.text.BadValue;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** How the blocks of a file are compressed. */
enum BlockCodec {
    NULL,
    DEFLATE,
    SNAPPY,
    ZSTANDARD,
    BZIP2;

    static final int MOST_BYTES = 128 << 20;

    static BlockCodec named(String name) throws BadFile {
        byte[] spelt = name.getBytes(UTF_8);
        return Stream.of(values())
                .filter(codec -> codec.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new BadFile("The Avro file uses the codec " + BadValue.quote(spelt, 0, spelt.length)
                        + ", which is not supported. Write it with deflate, snappy, zstandard or bzip2."));
    }

    byte[] unpack(byte[] stored) throws BadFile {
        byte[] content;
        try {
            content = switch (this) {
                case NULL -> stored;
                case DEFLATE -> inflate(stored);
                case SNAPPY -> unsnap(stored);
                case ZSTANDARD -> drain(FileCompression.ZSTD.decompress(new ByteArrayInputStream(stored)));
                case BZIP2 -> drain(FileCompression.BZ2.decompress(new ByteArrayInputStream(stored)));
            };
        } catch (IOException | RuntimeException e) {
            throw Container.damaged("a block is not valid " + name().toLowerCase(Locale.ROOT) + " data");
        }
        if (content == null) {
            throw new BadFile("The Avro file has a block of over 128 MiB. Write it with a shorter sync interval.");
        }
        return content;
    }

    /** Some writers leave part of a zlib trailer after the data, which is passed over. */
    private static byte @Nullable [] inflate(byte[] stored) throws IOException {
        Inflater inflater = new Inflater(true);
        try {
            return drain(
                    new InflaterInputStream(new ByteArrayInputStream(stored), inflater, Math.max(1, stored.length)));
        } finally {
            inflater.end();
        }
    }

    /** The data is followed by a checksum of its content. */
    private static byte @Nullable [] unsnap(byte[] stored) throws IOException {
        int length = stored.length - Integer.BYTES;
        if (length <= 0 || !Snappy.isValidCompressedBuffer(stored, 0, length)) {
            throw new IOException("invalid data");
        }
        int size = Snappy.uncompressedLength(stored, 0, length);
        if (size > MOST_BYTES) {
            return null;
        }
        byte[] content = new byte[size];
        Snappy.uncompress(stored, 0, length, content, 0);
        CRC32 checksum = new CRC32();
        checksum.update(content);
        if ((int) checksum.getValue() != ByteBuffer.wrap(stored).getInt(length)) {
            throw new IOException("wrong checksum");
        }
        return content;
    }

    /** Null if there is too much. */
    private static byte @Nullable [] drain(InputStream content) throws IOException {
        try (content) {
            byte[] bytes = content.readNBytes(MOST_BYTES);
            return content.read() < 0 ? bytes : null;
        }
    }
}
