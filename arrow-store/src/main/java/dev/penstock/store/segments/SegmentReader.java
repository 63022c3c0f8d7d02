package dev.penstock.store.segments;

import dev.penstock.objectstore.access.ByteRange;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.ByteStrings;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.types.ColumnType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.DictionaryEncoding;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.RecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * Reads some columns of a segment, a batch at a time, fetching only their bytes. For one thread at a time; it holds
 * nothing open. A column that the segment lacks reads as its {@link TableColumn#whenAbsent}, or NULL.
 */
public final class SegmentReader {
    private static final long MAX_PREFETCH_BYTES = 8 << 20;

    /** Where a column's buffers are among those of a batch. */
    private record Stored(
            int firstBuffer, int bufferCount, @Nullable ByteStrings dictionary) {}

    private final IpcFileReader file;
    private final List<TableColumn> columns;
    private final Set<Long> wanted;
    private final Footer footer;
    private final Map<Long, Stored> stored = new HashMap<>();

    /** By the id of a TIMESTAMP_TZ column, the index of the buffer that holds its offsets. */
    private final Map<Long, Integer> offsetBuffers = new HashMap<>();

    private int nextBatch;
    private int prefetchedBatches;
    /** It starts small and doubles, since a query with a LIMIT may want only the first batch. */
    private long prefetchBytes = 2 << 20;

    SegmentReader(ObjectStore objects, ObjectInfo object, List<TableColumn> columns) throws IOException {
        this.file = new IpcFileReader(objects, object);
        this.columns = columns;
        this.wanted = columns.stream().map(TableColumn::id).collect(Collectors.toSet());
        this.footer = file.footer();
        long version = ArrowSchema.number(footer.schema().customMetadataVector(), ArrowSchema.FORMAT_KEY);
        if (version > ArrowSchema.FORMAT_VERSION) {
            throw StoreException.newerFormat(
                    "Segment " + objects.locate(object.key()), version, ArrowSchema.FORMAT_VERSION);
        }
        if (file.isRemote()) {
            prefetchMessages();
        }
        findColumns();
    }

    /** The next batch, which the caller may keep, or null after the last. */
    public @Nullable ColumnBatch next() throws IOException {
        if (nextBatch == footer.recordBatchesLength()) {
            return null;
        }
        if (file.isRemote() && nextBatch >= prefetchedBatches) {
            prefetchBatches();
        }
        Block block = footer.recordBatches(nextBatch++);
        RecordBatch batch = header(block);
        List<Column> read = new ArrayList<>();
        for (TableColumn column : columns) {
            read.add(readColumn(column, block, batch));
        }
        return new ColumnBatch(read, (int) batch.length());
    }

    /** The number of rows in the next batch, found without reading its columns; 0 after the last. */
    public int nextBatchRows() throws IOException {
        return nextBatch == footer.recordBatchesLength()
                ? 0
                : (int) header(footer.recordBatches(nextBatch)).length();
    }

    public void skipBatch() {
        nextBatch++;
    }

    /** By id, the name that each of the file's columns had when it was written. */
    public Map<Long, String> storedNames() {
        Map<Long, String> names = new HashMap<>();
        for (int i = 0; i < footer.schema().fieldsLength(); i++) {
            Field field = footer.schema().fields(i);
            ArrowSchema.findNumber(field.customMetadataVector(), ArrowSchema.COLUMN_ID_KEY)
                    .ifPresent(id -> names.put(id, field.name()));
        }
        return names;
    }

    /** Fetches the header of every batch, and the dictionaries of the wanted columns. */
    private void prefetchMessages() throws IOException {
        List<ByteRange> ranges = new ArrayList<>();
        for (int i = 0; i < footer.recordBatchesLength(); i++) {
            ranges.add(new ByteRange(
                    footer.recordBatches(i).offset(), footer.recordBatches(i).metaDataLength()));
        }
        for (int i = 0, dictionary = 0; i < footer.schema().fieldsLength(); i++) {
            DictionaryEncoding encoding = footer.schema().fields(i).dictionary();
            if (encoding != null) {
                Block block = footer.dictionaries(dictionary++);
                if (wanted.contains(encoding.id())) {
                    ranges.add(new ByteRange(block.offset(), block.metaDataLength() + block.bodyLength()));
                }
            }
        }
        file.prefetchMessages(ranges);
    }

    private void prefetchBatches() throws IOException {
        List<ByteRange> ranges = new ArrayList<>();
        long bytes = 0;
        prefetchedBatches = nextBatch;
        while (prefetchedBatches < footer.recordBatchesLength() && bytes < prefetchBytes) {
            Block block = footer.recordBatches(prefetchedBatches++);
            RecordBatch batch = header(block);
            List<ByteRange> ofBatch = new ArrayList<>();
            stored.forEach((id, place) -> {
                ofBatch.add(IpcFileReader.rangeOf(block, batch, place.firstBuffer(), place.bufferCount()));
                Integer offsets = offsetBuffers.get(id);
                if (offsets != null) {
                    ofBatch.add(IpcFileReader.rangeOf(block, batch, offsets, 1));
                }
            });
            // The gaps that are read through take memory too.
            List<ByteRange> requests = PrefetchedRanges.requestsFor(ofBatch);
            bytes += requests.stream().mapToLong(ByteRange::length).sum();
            ranges.addAll(requests);
        }
        file.prefetchBuffers(ranges);
        prefetchBytes = Math.min(MAX_PREFETCH_BYTES, 2 * prefetchBytes);
    }

    private RecordBatch header(Block block) throws IOException {
        return (RecordBatch) file.message(block).header(new RecordBatch());
    }

    private void findColumns() throws IOException {

        int firstBuffer = 0;
        int dictionariesBefore = 0;
        for (int i = 0; i < footer.schema().fieldsLength(); i++) {
            Field field = footer.schema().fields(i);
            OptionalLong offsetsOf = ArrowSchema.findNumber(field.customMetadataVector(), ArrowSchema.OFFSETS_OF_KEY);
            long id = offsetsOf.isPresent()
                    ? offsetsOf.getAsLong()
                    : ArrowSchema.number(field.customMetadataVector(), ArrowSchema.COLUMN_ID_KEY);
            boolean coded = field.dictionary() != null;
            if (offsetsOf.isPresent()) {
                // The field's first buffer repeats the column's validity.
                offsetBuffers.put(id, firstBuffer + 1);
            } else if (wanted.contains(id)) {
                ByteStrings dictionary = coded ? readDictionary(footer.dictionaries(dictionariesBefore)) : null;
                stored.put(id, new Stored(firstBuffer, ArrowSchema.bufferCount(field), dictionary));
            }
            firstBuffer += ArrowSchema.bufferCount(field);
            dictionariesBefore += coded ? 1 : 0;
        }
    }

    private ByteStrings readDictionary(Block block) throws IOException {
        RecordBatch batch = ((DictionaryBatch) file.message(block).header(new DictionaryBatch())).data();
        byte[][] buffers = file.buffers(block, batch, 0, 3);
        return new ByteStrings(buffers[1], buffers[2], (int) batch.length());
    }

    private Column readColumn(TableColumn column, Block block, RecordBatch batch) throws IOException {
        int rows = (int) batch.length();
        Stored place = stored.get(column.id());
        if (place == null) {
            if (column.whenAbsent() != null) {
                return column.whenAbsent().repeat(column.type(), rows);
            }
            Column missing = Column.of(column.type());
            missing.appendNulls(rows);
            return missing;
        }
        byte[][] buffers = file.buffers(block, batch, place.firstBuffer(), place.bufferCount());
        BitSet nulls = BitSet.valueOf(buffers[0]);
        if (buffers[0].length > 0) {
            nulls.flip(0, rows);
        }
        if (column.type() instanceof ColumnType.TimestampTz) {
            Integer index = offsetBuffers.get(column.id());
            byte[] offsets = index == null ? null : file.buffers(block, batch, index, 1)[0];
            return TimestampTzFields.join(buffers[1], offsets, rows, nulls);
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
}
