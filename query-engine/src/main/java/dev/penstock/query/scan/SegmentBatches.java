package dev.penstock.query.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.penstock.objectstore.access.Location;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.segments.FileRun;
import dev.penstock.store.segments.Segment;
import dev.penstock.store.segments.SegmentReader;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.types.ColumnType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One segment's batches, with the stored columns and the {@link RowSource}s that a pass wants. */
final class SegmentBatches {
    /** For a pass that reads no stored column, and so not the file. */
    private static final int ROWS_PER_BATCH = 1 << 14;

    private final Segment segment;
    private final ScanFunction.Pass pass;
    private final List<FileRun> files;
    private final @Nullable SegmentReader reader;
    private final long endRow;
    private long nextRow;
    private int nextFile;

    SegmentBatches(TableStore store, Segment segment, ScanFunction.Pass pass) throws IOException {
        this.segment = segment;
        this.pass = pass;
        Scan scan = pass.scan();
        this.files = pass.wants(RowSource.FILE_NAME) ? store.segments().files(segment) : List.of();
        boolean matters = files.isEmpty() || files.stream().anyMatch(run -> scan.admitsFile(nameOf(run)));
        List<TableColumn> stored = pass.storedColumns();
        this.reader = matters && !stored.isEmpty() ? store.warehouse().read(segment, stored) : null;
        this.endRow = matters ? segment.rows() : 0;
    }

    @Nullable
    ColumnBatch next() throws IOException {
        if (nextRow == endRow) {
            return null;
        }
        ColumnBatch stored = reader == null
                ? new ColumnBatch(List.of(), (int) Math.min(endRow - nextRow, ROWS_PER_BATCH))
                : requireNonNull(reader.next());
        Iterator<Column> storedColumns = stored.columns().iterator();
        List<Column> columns = new ArrayList<>();
        for (int index : pass.projection().columns()) {
            columns.add(pass.scan()
                    .sourceAt(index)
                    .map(source -> column(source, stored.rows()))
                    .orElseGet(storedColumns::next));
        }
        nextRow += stored.rows();
        return new ColumnBatch(columns, stored.rows());
    }

    private Column column(RowSource source, int rows) {
        if (source == RowSource.FILE_NAME) {
            return fileNames(rows);
        }
        FixedColumn numbers = (FixedColumn) Column.of(ColumnType.Whole.INT);
        numbers.reserve(rows);
        for (int row = 0; row < rows; row++) {
            numbers.appendLong(source == RowSource.SEGMENT_ID ? segment.id() : nextRow + row);
        }
        return numbers;
    }

    private Column fileNames(int rows) {
        TextColumn names = (TextColumn) Column.of(ColumnType.Text.VARCHAR);
        while (names.size() < rows) {
            FileRun run = files.get(nextFile);
            String name = nameOf(run);
            byte[] bytes = name == null ? null : name.getBytes(UTF_8);
            for (long end = Math.min(run.endRow() - nextRow, rows); names.size() < end; ) {
                if (bytes == null) {
                    names.appendNull();
                } else {
                    names.append(bytes, 0, bytes.length);
                }
            }
            if (run.endRow() <= nextRow + rows) {
                nextFile++;
            }
        }
        return names;
    }

    private static @Nullable String nameOf(FileRun run) {
        return run.location() == null ? null : Location.parse(run.location()).key();
    }
}
