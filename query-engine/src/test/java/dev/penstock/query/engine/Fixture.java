package dev.penstock.query.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.expressions.names.Types;
import dev.penstock.query.rows.BoxedValues;
import dev.penstock.query.rows.Rows;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.segments.BatchEncoder;
import dev.penstock.store.segments.Segment;
import dev.penstock.store.segments.SegmentWriter;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.versions.Snapshot;
import dev.penstock.store.versions.TableChange;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A real store in a folder, and an engine on it. */
final class Fixture implements AutoCloseable {
    static final ZoneId PARIS = ZoneId.of("Europe/Paris");

    final TableStore store;
    final QueryEngine engine;
    private final Path folder;

    Fixture(Path folder) {
        this.folder = folder;
        store = TableStore.open(folder.resolve("data"));
        engine = newEngine(512, Duration.ofMinutes(1), PARIS);
    }

    QueryEngine newEngine(long mebibytes, Duration timeout, ZoneId zone) {
        return new QueryEngine(store, new QueryLimits(mebibytes << 20, timeout, folder.resolve("spill"), zone));
    }

    /** Creates a table, or gives an existing one the columns that it lacks. */
    Table define(String shape) {
        var create = (Statement.CreateTable) SqlParser.parse("create table " + shape);
        QualifiedName name = Namespace.DEFAULT.schemaName().child(create.name().last());
        return store.editor().change(draft -> {
            Table old = draft.find(Table.class, name)
                    .orElseGet(
                            () -> new Table(name, draft.newId(), draft.newId(), List.of(), Table.Compression.LZ4, ""));
            List<TableColumn> columns = new ArrayList<>(old.columns());
            create.columns().stream()
                    .skip(columns.size())
                    .forEach(column -> columns.add(
                            new TableColumn(draft.newId(), column.name(), Types.resolve(column.type()), true)));
            Table table = new Table(name, old.id(), old.generation(), columns, old.compression(), "");
            draft.put(table);
            return table;
        });
    }

    static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    /** Commits the rows as one segment. */
    void insert(Table table, List<List<Object>> rows) throws IOException {
        ColumnBatch batch = ColumnBatch.empty(table.types());
        for (List<Object> row : rows) {
            for (int index = 0; index < row.size(); index++) {
                append(batch.column(index), table.columns().get(index).type(), row.get(index));
            }
        }
        batch.addRows(rows.size());
        Lease lease = store.leases().open(table);
        try (SegmentWriter writer = store.warehouse().writer(lease, table)) {
            writer.append(new BatchEncoder(table).encode(batch), lease.loadId(0));
            assertThat(store.committer().commit(lease, TableChange.insert(table, writer.finish()), null))
                    .isInstanceOf(CommitResult.Done.class);
        }
    }

    /** Deletes a segment's file, so that a query that reads it fails. */
    void loseSegment(Table table, int index) throws IOException {
        Segment segment;
        try (Snapshot snapshot = store.versions().snapshot(List.of(table.name()))) {
            segment = snapshot.segments(table).get(index).file();
        }
        try (Stream<Path> files = Files.walk(folder)) {
            Files.delete(files.filter(file -> file.endsWith(segment.key()))
                    .findFirst()
                    .orElseThrow());
        }
    }

    static Rows start(QueryEngine engine, String sql) {
        return engine.run(((Statement.Select) SqlParser.parse(sql)).query(), Namespace.DEFAULT)
                .rows();
    }

    static List<List<Object>> rows(QueryEngine engine, String sql) {
        try (Rows rows = start(engine, sql)) {
            return Stream.generate(rows::next).takeWhile(Objects::nonNull).toList();
        }
    }

    List<List<Object>> rows(String sql) {
        return rows(engine, sql);
    }

    String text(String sql) {
        return rows(sql).stream()
                .map(row -> row.stream().map(Fixture::show).collect(joining(", ")))
                .collect(joining("; "));
    }

    @Override
    public void close() {
        engine.close();
        store.close();
    }

    private static String show(Object value) {
        return value instanceof BigDecimal decimal ? decimal.toPlainString() : Objects.toString(value, "NULL");
    }

    static void append(Column column, ColumnType type, Object value) {
        if (value == null) {
            column.appendNull();
        } else if (value instanceof OffsetDateTime) {
            BoxedValues.append(value, type, column);
        } else if (column instanceof BooleanColumn booleans) {
            booleans.append((Boolean) value);
        } else if (column instanceof TextColumn text) {
            byte[] bytes = value instanceof String string ? string.getBytes(StandardCharsets.UTF_8) : (byte[]) value;
            text.append(bytes, 0, bytes.length);
        } else {
            appendFixed((FixedColumn) column, type, value);
        }
    }

    private static void appendFixed(FixedColumn column, ColumnType type, Object value) {
        if (value instanceof BigDecimal decimal) {
            column.appendUnscaled(decimal.unscaledValue());
        } else if (value instanceof Double real) {
            column.appendDouble(real);
        } else if (value instanceof LocalDate date) {
            column.appendInt((int) date.toEpochDay());
        } else if (value instanceof LocalTime time) {
            column.appendLong(time.toNanoOfDay() / (((ColumnType.Time) type).countsNanoseconds() ? 1 : 1000));
        } else if (type instanceof ColumnType.Timestamp timestamp) {
            Instant instant = value instanceof LocalDateTime wall ? wall.toInstant(ZoneOffset.UTC) : (Instant) value;
            long unit = timestamp.countsNanoseconds() ? 1 : 1000;
            column.appendLong(instant.getEpochSecond() * (1_000_000_000 / unit) + instant.getNano() / unit);
        } else {
            column.appendLong(((Number) value).longValue());
        }
    }
}
