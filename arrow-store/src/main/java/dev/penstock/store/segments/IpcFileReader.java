package dev.penstock.store.segments;

import dev.penstock.objectstore.access.ByteRange;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStream;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.columns.Bytes;
import dev.penstock.store.definitions.Table;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.RecordBatch;

/**
 * Reads the footer, messages and buffers of a file that {@link IpcFileWriter} wrote, and verifies the checksum of each.
 */
final class IpcFileReader {
    private static final int TAIL_BYTES = 1 << 16;

    private final ObjectStore objects;
    private final ObjectInfo file;
    /** The end of the file: the footer, and all of a small segment. */
    private final byte[] tail;

    private PrefetchedRanges messages = PrefetchedRanges.NONE;
    private PrefetchedRanges bodies = PrefetchedRanges.NONE;

    IpcFileReader(ObjectStore objects, ObjectInfo file) throws IOException {
        this.objects = objects;
        this.file = file;
        int tailBytes = (int) Math.min(file.size(), TAIL_BYTES);
        this.tail = fetch(file.size() - tailBytes, tailBytes);
    }

    boolean isRemote() {
        return objects.isRemote();
    }

    /** Fetches these ranges, and keeps them for as long as the file is read. */
    void prefetchMessages(List<ByteRange> ranges) throws IOException {
        messages = prefetch(ranges);
    }

    /** Fetches these ranges, in place of the buffers that were fetched before. */
    void prefetchBuffers(List<ByteRange> ranges) throws IOException {
        bodies = PrefetchedRanges.NONE;
        bodies = prefetch(ranges);
    }

    /** Where some neighbouring buffers of a batch are in the file. */
    static ByteRange rangeOf(Block block, RecordBatch batch, int first, int count) {
        long body = block.offset() + block.metaDataLength();
        Buffer last = batch.buffers(first + count - 1);
        return ByteRange.between(
                body + batch.buffers(first).offset(),
                body + last.offset() + IpcFileWriter.pieceBytes((int) last.length()));
    }

    Footer footer() throws IOException {
        int magic = tail.length - IpcFileWriter.MAGIC.length;
        require(magic >= Integer.BYTES
                && Arrays.equals(tail, magic, tail.length, IpcFileWriter.MAGIC, 0, IpcFileWriter.MAGIC.length));
        int length = Bytes.getInt(tail, magic - Integer.BYTES);
        long end = file.size() - IpcFileWriter.MAGIC.length - Integer.BYTES;
        require(length > Integer.BYTES && length <= end);
        return Footer.getRootAsFooter(readPiece(end - length, length));
    }

    Message message(Block block) throws IOException {
        int prefix = IpcFileWriter.MESSAGE_PREFIX_BYTES;
        return Message.getRootAsMessage(readPiece(block.offset() + prefix, block.metaDataLength() - prefix));
    }

    /** Some neighbouring buffers of a batch, fetched together and decompressed. */
    byte[][] buffers(Block block, RecordBatch batch, int first, int count) throws IOException {
        long start = batch.buffers(first).offset();
        byte[] bytes = read(rangeOf(block, batch, first, count));
        Table.Compression compression =
                batch.compression().codec() == CompressionType.ZSTD ? Table.Compression.ZSTD : Table.Compression.LZ4;
        byte[][] buffers = new byte[count][];
        for (int i = 0; i < count; i++) {
            Buffer buffer = batch.buffers(first + i);
            int from = (int) (buffer.offset() - start);
            int length = (int) buffer.length();
            if (length > 0) {
                verify(bytes, from, IpcFileWriter.pieceBytes(length));
            }
            buffers[i] = BufferCodec.decompress(compression, bytes, from, length);
        }
        return buffers;
    }

    private ByteBuffer readPiece(long offset, int length) throws IOException {
        byte[] piece = read(new ByteRange(offset, length));
        verify(piece, 0, length);
        return ByteBuffer.wrap(piece);
    }

    private void verify(byte[] bytes, int from, int pieceBytes) {
        int covered = pieceBytes - Integer.BYTES;
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, from, covered);
        require((int) checksum.getValue() == Bytes.getInt(bytes, from + covered));
    }

    private void require(boolean intact) {
        if (!intact) {
            throw new StoreException(
                    "Segment " + objects.locate(file.key()) + " is damaged. Restore it from a backup.");
        }
    }

    private PrefetchedRanges prefetch(List<ByteRange> ranges) throws IOException {
        long tailStart = file.size() - tail.length;
        return PrefetchedRanges.fetch(
                objects,
                file,
                ranges.stream().filter(range -> range.offset() < tailStart).toList());
    }

    private byte[] read(ByteRange range) throws IOException {
        int length = (int) range.length();
        long inTail = range.offset() - (file.size() - tail.length);
        if (inTail >= 0) {
            return Arrays.copyOfRange(tail, (int) inTail, (int) inTail + length);
        }
        byte[] prefetched = bodies.find(range);
        prefetched = prefetched != null ? prefetched : messages.find(range);
        return prefetched != null ? prefetched : fetch(range.offset(), length);
    }

    private byte[] fetch(long offset, int length) throws IOException {
        byte[] bytes = new byte[length];
        try (ObjectStream stream = objects.open(file, offset, length)) {
            stream.readNBytes(bytes, 0, length);
        }
        return bytes;
    }
}
