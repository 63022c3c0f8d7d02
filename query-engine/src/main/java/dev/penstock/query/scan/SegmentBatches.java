package dev.penstock.query.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.objectstore.access.Location;
import dev.penstock.store.columns.Bytes;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.versions.FileRun;
import dev.penstock.store.versions.RowIds;
import dev.penstock.store.versions.TableSegment;
import dev.penstock.store.versions.VisibleRows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads one segment's visible rows, with the stored columns and the {@link RowSource}s that a pass wants. */
final class SegmentBatches {
    private final TableSegment segment;
    private final ScanFunction.Pass pass;
    private final List<FileRun> files;
    private final RowIds rowIds;

    /** Null if the query wants the rows of other files only. */
    private final @Nullable VisibleRows reader;

    private int nextFile;

    SegmentBatches(TableStore store, TableSegment segment, ScanFunction.Pass pass) throws IOException {
        this.segment = segment;
        this.pass = pass;
        this.files = pass.wants(RowSource.FILE_NAME) ? pass.scan().origins().files(segment) : List.of();
        this.rowIds =
                new RowIds(pass.wants(RowSource.ROW_ID) ? pass.scan().origins().lineage(segment) : List.of());
        boolean matters =
                files.isEmpty() || files.stream().anyMatch(run -> pass.scan().admitsFile(nameOf(run)));
        this.reader = matters ? new VisibleRows(store.warehouse(), segment, pass.storedColumns()) : null;
    }

    @Nullable
    ColumnBatch next() throws IOException {
        ColumnBatch stored = reader == null ? null : reader.next();
        if (reader == null || stored == null) {
            return null;
        }
        int[] positions =
                pass.projection().columns().size() > stored.columns().size() ? reader.positions() : new int[0];
        Iterator<Column> storedColumns = stored.columns().iterator();
        List<Column> columns = new ArrayList<>();
        for (int index : pass.projection().columns()) {
            Optional<RowSource> source = pass.scan().sourceAt(index);
            columns.add(source.isPresent() ? column(source.get(), positions) : storedColumns.next());
        }
        return new ColumnBatch(columns, stored.rows());
    }

    private Column column(RowSource source, int[] positions) {
        if (source == RowSource.FILE_NAME) {
            return fileNames(positions);
        }
        byte[] numbers = new byte[positions.length * Long.BYTES];
        for (int row = 0; row < positions.length; row++) {
            Bytes.setLong(
                    numbers,
                    row * Long.BYTES,
                    source == RowSource.SEGMENT_ID
                            ? segment.id()
                            : source == RowSource.ROW_ID ? rowIds.at(positions[row]) : positions[row]);
        }
        return new FixedColumn(Long.BYTES, numbers, positions.length, new BitSet());
    }

    private Column fileNames(int[] positions) {
        TextColumn names = (TextColumn) Column.of(ColumnType.Text.VARCHAR);
        while (names.size() < positions.length) {
            while (files.get(nextFile).endRow() <= positions[names.size()]) {
                nextFile++;
            }
            FileRun run = files.get(nextFile);
            String name = nameOf(run);
            byte[] bytes = name == null ? null : name.getBytes(UTF_8);
            while (names.size() < positions.length && positions[names.size()] < run.endRow()) {
                if (bytes == null) {
                    names.appendNull();
                } else {
                    names.append(bytes, 0, bytes.length);
                }
            }
        }
        return names;
    }

    private static @Nullable String nameOf(FileRun run) {
        return run.location() == null ? null : Location.parse(run.location()).key();
    }
}
