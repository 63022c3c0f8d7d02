package dev.penstock.copy.avro;

import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.expressions.text.BadFileException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Decompresses one Avro data block. A small block gets an array of its own. A large one is decompressed into a slice
 * buffer, so that its memory is reserved first.
 */
final class BlockReader implements AutoCloseable {
    private static final int MAX_SMALL_BYTES = 1 << 20;
    static final int MAX_BYTES = 128 << 20;

    /** Records with no fields take no bytes, so only a fixed limit can detect a corrupt count of them. */
    private static final int MAX_EMPTY_RECORDS = 1 << 20;

    /** A large block, and the buffer that it lies in. */
    record InBuffer(DataBlock block, SliceBuffer buffer) {}

    private final ContainerFileReader file;
    private final BlockCodec codec;
    private final long records;
    private final BoundedInputStream stored;
    private final InputStream content;
    private final byte[] head;

    /** The source must be positioned at the block's compressed bytes. */
    BlockReader(ContainerFileReader file, BlockCodec codec, long records, InputStream source, int storedLength)
            throws IOException {
        this.file = file;
        this.codec = codec;
        this.records = records;
        this.stored = BoundedInputStream.builder()
                .setInputStream(source)
                .setMaxCount(storedLength)
                .setPropagateClose(false)
                .get();
        this.content = decoding(() -> codec.open(CloseShieldInputStream.wrap(stored)));
        try {
            this.head = decoding(() -> content.readNBytes(MAX_SMALL_BYTES));
        } catch (IOException e) {
            content.close();
            throw e;
        }
    }

    /** The whole block, or null if it is large. */
    @Nullable
    DataBlock readIfSmall() throws IOException {
        if (head.length == MAX_SMALL_BYTES) {
            return null;
        }
        if (codec != BlockCodec.SNAPPY) {
            return finish(head, 0, head.length);
        }
        int length = snappyLength(head, head.length);
        if (length >= MAX_SMALL_BYTES) {
            return null;
        }
        byte[] decompressed = new byte[length];
        BlockCodec.decompressSnappy(head, head.length, decompressed, 0);
        return finish(decompressed, 0, length);
    }

    InBuffer readLarge(SliceBuffer.Source buffers) throws IOException {
        SliceBuffer buffer = buffers.take();
        try {
            buffer = grow(buffers, buffer, Math.max(head.length, stored.getMaxCount()) + 1);
            System.arraycopy(head, 0, buffer.bytes(), 0, head.length);
            int length = fill(buffer, head.length);
            while (length == buffer.capacity() && length <= MAX_BYTES) {
                buffer = grow(buffers, buffer, Math.min(2L * length, MAX_BYTES + 1L));
                length = fill(buffer, length);
            }
            int from = 0;
            if (codec == BlockCodec.SNAPPY) {
                from = length;
                length = withinLimit(snappyLength(buffer.bytes(), from));
                buffer = grow(buffers, buffer, (long) from + length);
                BlockCodec.decompressSnappy(buffer.bytes(), from, buffer.bytes(), from);
            }
            return new InBuffer(finish(buffer.bytes(), from, withinLimit(length)), buffer);
        } catch (IOException | RuntimeException e) {
            buffer.release();
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        content.close();
    }

    /** Grows the buffer, if there is as much memory again for the columns decoded from it. */
    private static SliceBuffer grow(SliceBuffer.Source buffers, SliceBuffer buffer, long capacity) throws IOException {
        if (capacity <= buffer.capacity()) {
            return buffer;
        }
        buffers.requireRoom(2 * capacity, "an Avro block", "write it with a shorter sync interval");
        return buffers.grow(buffer, (int) capacity);
    }

    private int fill(SliceBuffer buffer, int from) throws IOException {
        return from + decoding(() -> content.readNBytes(buffer.bytes(), from, buffer.capacity() - from));
    }

    private int snappyLength(byte[] bytes, int length) throws IOException {
        if (length < stored.getMaxCount()) {
            throw ContainerFileReader.truncated();
        }
        return BlockCodec.snappyLength(bytes, length);
    }

    private static int withinLimit(int length) throws BadFileException {
        if (length < 0 || length > MAX_BYTES) {
            throw new BadFileException(
                    "The Avro file has a block of over 128 MiB. Write it with a shorter sync interval.");
        }
        return length;
    }

    private DataBlock finish(byte[] bytes, int from, int length) throws IOException {
        close();
        IOUtils.skip(stored, stored.getRemaining());
        file.readSyncMarker();
        if (records < 0 || records > Math.max(length, MAX_EMPTY_RECORDS) || (records == 0 && length > 0)) {
            throw ContainerFileReader.corrupt("a block has a wrong count of records");
        }
        return new DataBlock(records, bytes, from, length);
    }

    /** Runs a decompression step. Its errors become {@link BadFileException}, while the object store's pass through. */
    private <T> T decoding(IOSupplier<T> step) throws IOException {
        try {
            return step.get();
        } catch (BadFileException | ZipException | EOFException e) {
            IOUtils.skip(stored, stored.getRemaining());
            throw stored.getRemaining() > 0 ? ContainerFileReader.truncated() : codec.invalidData();
        }
    }
}
