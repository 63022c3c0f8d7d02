package dev.penstock.copy.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.avro.file.DataFileConstants.CODEC;
import static org.apache.avro.file.DataFileConstants.MAGIC;
import static org.apache.avro.file.DataFileConstants.SCHEMA;
import static org.apache.avro.file.DataFileConstants.SYNC_SIZE;

import dev.penstock.expressions.text.BadFileException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.avro.InvalidNumberEncodingException;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads the header and block framing of an Avro object container file. The Avro library's reader is not used because it
 * treats some truncated files as complete, and allocates whatever a corrupt length asks for.
 */
final class ContainerFileReader implements AutoCloseable {
    private static final int MAX_METADATA_BYTES = 16 << 20;

    private final InputStream source;
    private final BinaryDecoder numbers;
    private final Schema schema;
    private final BlockCodec codec;
    private final byte[] sync;

    ContainerFileReader(InputStream content) throws IOException {
        source = new BufferedInputStream(content);
        numbers = DecoderFactory.get().directBinaryDecoder(source, null);
        if (!Arrays.equals(source.readNBytes(MAGIC.length), MAGIC)) {
            throw new BadFileException(
                    "The file is not an Avro container file. State its TYPE, or write it with a header.");
        }
        String schemaText = "";
        String codecName = "null";
        for (long left = readNumber(ContainerFileReader::itemCount);
                left > 0;
                left = left > 1 ? left - 1 : readNumber(ContainerFileReader::itemCount)) {
            String key = new String(readBytes(MAX_METADATA_BYTES), UTF_8);
            String value = new String(readBytes(MAX_METADATA_BYTES), UTF_8);
            schemaText = key.equals(SCHEMA) ? value : schemaText;
            codecName = key.equals(CODEC) ? value : codecName;
        }
        sync = readExactly(SYNC_SIZE);
        schema = parse(schemaText);
        codec = BlockCodec.named(codecName);
    }

    static BadFileException corrupt(String evidence) {
        return new BadFileException("The Avro file is damaged: " + evidence + ". Write or upload it again.");
    }

    Schema schema() {
        return schema;
    }

    /** Opens the next block, or returns null after the last. The previous block must have been read. */
    @Nullable
    BlockReader next() throws IOException {
        source.mark(1);
        if (source.read() < 0) {
            return null;
        }
        source.reset();
        long records = readNumber(BinaryDecoder::readLong);
        return new BlockReader(this, codec, records, source, readLength(BlockReader.MAX_BYTES));
    }

    /** Reads and checks the sync marker that ends each block. */
    void readSyncMarker() throws IOException {
        if (!Arrays.equals(readExactly(SYNC_SIZE), sync)) {
            throw corrupt("a block does not end with the file's marker");
        }
    }

    @Override
    public void close() throws IOException {
        source.close();
    }

    /**
     * Reads the item count of an array's or map's block. A negative count is followed by a byte size, which is skipped.
     */
    static long itemCount(BinaryDecoder in) throws IOException {
        long count = in.readLong();
        if (count < 0) {
            in.readLong();
        }
        return Math.abs(count);
    }

    private long readNumber(IOFunction<BinaryDecoder, Long> reader) throws IOException {
        try {
            return reader.apply(numbers);
        } catch (EOFException e) {
            throw truncated();
        } catch (InvalidNumberEncodingException e) {
            throw corrupt("a number has no end");
        }
    }

    private byte[] readBytes(int max) throws IOException {
        return readExactly(readLength(max));
    }

    private int readLength(int max) throws IOException {
        long length = readNumber(BinaryDecoder::readLong);
        if (length < 0 || length > max) {
            throw corrupt("it states a length of " + length + " bytes, where the limit is " + max);
        }
        return (int) length;
    }

    private byte[] readExactly(int length) throws IOException {
        byte[] bytes = source.readNBytes(length);
        if (bytes.length < length) {
            throw truncated();
        }
        return bytes;
    }

    static BadFileException truncated() {
        return new BadFileException("The Avro file is cut short. Upload it again once it is complete.");
    }

    /** Parses leniently: invalid names and defaults, which some writers allow, do not affect reading. */
    private static Schema parse(String text) throws BadFileException {
        try {
            return new Schema.Parser(NameValidator.NO_VALIDATION)
                    .setValidateDefaults(false)
                    .parse(text);
        } catch (RuntimeException | StackOverflowError e) {
            throw corrupt("its schema cannot be read");
        }
    }
}
