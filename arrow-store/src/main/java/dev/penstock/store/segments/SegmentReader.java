package dev.penstock.store.segments;

import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStream;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.ByteStrings;
import dev.penstock.store.columns.Bytes;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.types.ColumnType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.RecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * Reads some columns of a segment, a batch at a time, fetching only their bytes. For one thread at a time; it holds
 * nothing open. A column that the segment lacks reads as NULL.
 */
public final class SegmentReader {
    private static final int TAIL_BYTES = 1 << 16;

    /** Where a column's buffers are among those of a batch. */
    private record Stored(
            int firstBuffer, int bufferCount, @Nullable ByteStrings dictionary) {}

    private final ObjectStore objects;
    private final ObjectInfo file;
    private final List<TableColumn> columns;
    /** The end of the file: the footer, and all of a small segment. */
    private final byte[] tail;

    private final Footer footer;
    private final Map<Long, Stored> stored = new HashMap<>();
    private int nextBatch;

    SegmentReader(ObjectStore objects, ObjectInfo file, List<TableColumn> columns) throws IOException {
        this.objects = objects;
        this.file = file;
        this.columns = columns;
        int tailBytes = (int) Math.min(file.size(), TAIL_BYTES);
        this.tail = fetch(file.size() - tailBytes, tailBytes);
        this.footer = readFooter();
        long version = ArrowSchema.number(footer.schema().customMetadataVector(), ArrowSchema.FORMAT_KEY);
        if (version > ArrowSchema.FORMAT_VERSION) {
            throw StoreException.newerFormat(
                    "Segment " + objects.locate(file.key()), version, ArrowSchema.FORMAT_VERSION);
        }
        findColumns();
    }

    /** The next batch, which the caller may keep, or null after the last. */
    public @Nullable ColumnBatch next() throws IOException {
        if (nextBatch == footer.recordBatchesLength()) {
            return null;
        }
        Block block = footer.recordBatches(nextBatch++);
        RecordBatch batch = (RecordBatch) message(block).header(new RecordBatch());
        List<Column> read = new ArrayList<>();
        for (TableColumn column : columns) {
            read.add(readColumn(column, block, batch));
        }
        return new ColumnBatch(read, (int) batch.length());
    }

    private Footer readFooter() throws IOException {
        int magic = tail.length - IpcFileWriter.MAGIC.length;
        if (!Arrays.equals(tail, magic, tail.length, IpcFileWriter.MAGIC, 0, IpcFileWriter.MAGIC.length)) {
            throw new IOException("it does not end as an Arrow file does");
        }
        int length = Bytes.getInt(tail, magic - Integer.BYTES);
        long end = file.size() - IpcFileWriter.MAGIC.length - Integer.BYTES;
        return Footer.getRootAsFooter(ByteBuffer.wrap(read(end - length, length)));
    }

    private void findColumns() throws IOException {
        Set<Long> wanted = columns.stream().map(TableColumn::id).collect(Collectors.toSet());
        int firstBuffer = 0;
        int dictionariesBefore = 0;
        for (int i = 0; i < footer.schema().fieldsLength(); i++) {
            Field field = footer.schema().fields(i);
            long id = ArrowSchema.number(field.customMetadataVector(), ArrowSchema.COLUMN_ID_KEY);
            boolean coded = field.dictionary() != null;
            if (wanted.contains(id)) {
                ByteStrings dictionary = coded ? readDictionary(footer.dictionaries(dictionariesBefore)) : null;
                stored.put(id, new Stored(firstBuffer, ArrowSchema.bufferCount(field), dictionary));
            }
            firstBuffer += ArrowSchema.bufferCount(field);
            dictionariesBefore += coded ? 1 : 0;
        }
    }

    private ByteStrings readDictionary(Block block) throws IOException {
        RecordBatch batch = ((DictionaryBatch) message(block).header(new DictionaryBatch())).data();
        byte[][] buffers = readBuffers(block, batch, 0, 3);
        return new ByteStrings(buffers[1], buffers[2], (int) batch.length());
    }

    private Column readColumn(TableColumn column, Block block, RecordBatch batch) throws IOException {
        int rows = (int) batch.length();
        Stored place = stored.get(column.id());
        if (place == null) {
            Column missing = Column.of(column.type());
            for (int row = 0; row < rows; row++) {
                missing.appendNull();
            }
            return missing;
        }
        byte[][] buffers = readBuffers(block, batch, place.firstBuffer(), place.bufferCount());
        BitSet nulls = BitSet.valueOf(buffers[0]);
        if (buffers[0].length > 0) {
            nulls.flip(0, rows);
        }
        int width = FixedColumn.widthOf(column.type());
        if (width > 0) {
            return new FixedColumn(width, buffers[1], rows, nulls);
        }
        if (column.type() instanceof ColumnType.Bool) {
            return new BooleanColumn(BitSet.valueOf(buffers[1]), rows, nulls);
        }
        return place.dictionary() == null
                ? new TextColumn(new ByteStrings(buffers[1], buffers[2], rows), null, rows, nulls)
                : new TextColumn(place.dictionary(), buffers[1], rows, nulls);
    }

    private byte[][] readBuffers(Block block, RecordBatch batch, int first, int count) throws IOException {
        long start = batch.buffers(first).offset();
        Buffer last = batch.buffers(first + count - 1);
        byte[] bytes =
                read(block.offset() + block.metaDataLength() + start, (int) (last.offset() + last.length() - start));
        Table.Compression compression =
                batch.compression().codec() == CompressionType.ZSTD ? Table.Compression.ZSTD : Table.Compression.LZ4;
        byte[][] buffers = new byte[count][];
        for (int i = 0; i < count; i++) {
            Buffer buffer = batch.buffers(first + i);
            buffers[i] =
                    BufferCodec.decompress(compression, bytes, (int) (buffer.offset() - start), (int) buffer.length());
        }
        return buffers;
    }

    private Message message(Block block) throws IOException {
        int prefix = IpcFileWriter.MESSAGE_PREFIX_BYTES;
        return Message.getRootAsMessage(
                ByteBuffer.wrap(read(block.offset() + prefix, block.metaDataLength() - prefix)));
    }

    private byte[] read(long offset, int length) throws IOException {
        long inTail = offset - (file.size() - tail.length);
        return inTail >= 0 ? Arrays.copyOfRange(tail, (int) inTail, (int) inTail + length) : fetch(offset, length);
    }

    private byte[] fetch(long offset, int length) throws IOException {
        byte[] bytes = new byte[length];
        try (ObjectStream stream = objects.open(file, offset, length)) {
            stream.readNBytes(bytes, 0, length);
        }
        return bytes;
    }
}
