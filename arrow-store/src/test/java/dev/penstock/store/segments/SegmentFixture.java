package dev.penstock.store.segments;

import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.columns.Values;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.Table.Compression;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.types.ColumnType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Writes and reads segments in a data folder. */
abstract class SegmentFixture {
    static TableStore store;

    final Random random = new Random(1);

    @BeforeAll
    static void open(@TempDir Path folder) {
        store = TableStore.open(folder);
    }

    @AfterAll
    static void close() {
        store.close();
    }

    static Table table(Compression compression, List<ColumnType> types) {
        List<TableColumn> columns = IntStream.range(0, types.size())
                .mapToObj(i -> new TableColumn(10 + i, "C" + i, types.get(i), true))
                .toList();
        return new Table(QualifiedName.of("MAIN", "PUBLIC", "T"), 1, 2, columns, compression, "");
    }

    ColumnBatch randomBatch(Table table, int rows) {
        return new ColumnBatch(
                table.types().stream()
                        .map(type -> Values.column(
                                type,
                                Stream.generate(() -> Values.random(type, random))
                                        .limit(rows)
                                        .toList()))
                        .toList(),
                rows);
    }

    static ColumnBatch batchOf(ColumnType type, List<?> values) {
        Column column = Values.column(type, values);
        return new ColumnBatch(List.of(column), column.size());
    }

    static SegmentWriter writer(Table table) {
        return store.warehouse().writer(store.leases().open(table), table);
    }

    static List<Segment> write(Table table, List<ColumnBatch> batches) throws IOException {
        try (SegmentWriter writer = writer(table)) {
            for (ColumnBatch batch : batches) {
                writer.append(new BatchEncoder(table).encode(batch), 1);
            }
            return writer.finish().stream().map(WrittenSegment::segment).toList();
        }
    }

    static List<ColumnBatch> read(List<Segment> segments, List<TableColumn> columns) throws IOException {
        List<ColumnBatch> batches = new ArrayList<>();
        for (Segment segment : segments) {
            SegmentReader reader = store.warehouse().read(segment, columns);
            for (ColumnBatch batch = reader.next(); batch != null; batch = reader.next()) {
                batches.add(batch);
            }
        }
        return batches;
    }

    /** The values of each column. */
    static List<List<Object>> values(List<ColumnBatch> batches, List<TableColumn> columns) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> batches.stream()
                        .flatMap(batch ->
                                Values.of(batch.column(i), columns.get(i).type()).stream())
                        .toList())
                .toList();
    }

    static Path path(Segment segment) {
        return Path.of("/" + store.warehouse().locate(segment).key());
    }
}
