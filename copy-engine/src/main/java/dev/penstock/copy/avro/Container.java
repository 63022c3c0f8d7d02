package dev.penstock.copy.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.avro.file.DataFileConstants.CODEC;
import static org.apache.avro.file.DataFileConstants.MAGIC;
import static org.apache.avro.file.DataFileConstants.SCHEMA;
import static org.apache.avro.file.DataFileConstants.SYNC_SIZE;

import dev.penstock.expressions.text.BadFile;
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
 * The header and blocks of a file. The library's reader takes some cuts for the end of the file, and allocates whatever
 * a damaged length asks, so the framing is read here.
 */
final class Container implements AutoCloseable {
    private static final int MAX_METADATA_BYTES = 16 << 20;

    private final InputStream source;
    private final BinaryDecoder numbers;
    private final Schema schema;
    private final BlockCodec codec;
    private final byte[] sync;

    Container(InputStream content) throws IOException {
        source = new BufferedInputStream(content);
        numbers = DecoderFactory.get().directBinaryDecoder(source, null);
        if (!Arrays.equals(source.readNBytes(MAGIC.length), MAGIC)) {
            throw new BadFile("The file is not an Avro container file. State its TYPE, or write it with a header.");
        }
        String schemaText = "";
        String codecName = "null";
        for (long left = readNumber(Container::itemCount);
                left > 0;
                left = left > 1 ? left - 1 : readNumber(Container::itemCount)) {
            String key = new String(readBytes(MAX_METADATA_BYTES), UTF_8);
            String value = new String(readBytes(MAX_METADATA_BYTES), UTF_8);
            schemaText = key.equals(SCHEMA) ? value : schemaText;
            codecName = key.equals(CODEC) ? value : codecName;
        }
        sync = readExactly(SYNC_SIZE);
        schema = parse(schemaText);
        codec = BlockCodec.named(codecName);
    }

    static BadFile damaged(String evidence) {
        return new BadFile("The Avro file is damaged: " + evidence + ". Write or upload it again.");
    }

    Schema schema() {
        return schema;
    }

    /** Opens the next block, once the one before has been read; null after the last. */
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

    /** Reads the marker that ends each block. */
    void readMarker() throws IOException {
        if (!Arrays.equals(readExactly(SYNC_SIZE), sync)) {
            throw damaged("a block does not end with the file's marker");
        }
    }

    @Override
    public void close() throws IOException {
        source.close();
    }

    /** The count that starts each run of a map's or an array's items. A negative one is followed by a size in bytes. */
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
            throw cutShort();
        } catch (InvalidNumberEncodingException e) {
            throw damaged("a number has no end");
        }
    }

    private byte[] readBytes(int most) throws IOException {
        return readExactly(readLength(most));
    }

    private int readLength(int most) throws IOException {
        long length = readNumber(BinaryDecoder::readLong);
        if (length < 0 || length > most) {
            throw damaged("it states a length of " + length + " bytes, where the limit is " + most);
        }
        return (int) length;
    }

    private byte[] readExactly(int length) throws IOException {
        byte[] bytes = source.readNBytes(length);
        if (bytes.length < length) {
            throw cutShort();
        }
        return bytes;
    }

    static BadFile cutShort() {
        return new BadFile("The Avro file is cut short. Upload it again once it is complete.");
    }

    /** Names and defaults that other writers allow do not matter for reading. */
    private static Schema parse(String text) throws BadFile {
        try {
            return new Schema.Parser(NameValidator.NO_VALIDATION)
                    .setValidateDefaults(false)
                    .parse(text);
        } catch (RuntimeException | StackOverflowError e) {
            throw damaged("its schema cannot be read");
        }
    }
}
