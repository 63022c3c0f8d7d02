package dev.penstock.query.scan;

import dev.penstock.query.rows.ResultColumn;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.versions.TableSegment;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One mention of a table in a query. The translator narrows it, then the engine gives it its segments. */
public final class Scan {
    private static final AtomicLong IDS = new AtomicLong();

    private final long id = IDS.incrementAndGet();
    private final Table table;
    private final List<RowSource> sources;
    private final List<Set<String>> fileNames = new ArrayList<>();
    private final List<Restriction> restrictions = new ArrayList<>();
    private boolean countsOnly;
    private volatile List<KeyBounds> bounds = List.of();
    private volatile List<TableSegment> segments = List.of();
    private volatile @Nullable RuntimeException failure;

    /** Each thread binds itself to this while it reads for the scan. */
    volatile Cancellation cancellation = new Cancellation();

    public Scan(Table table, List<RowSource> sources) {
        this.table = table;
        this.sources = sources;
    }

    public Table table() {
        return table;
    }

    /** The table's columns, then the sources. */
    public List<ResultColumn> columns() {
        return Stream.concat(
                        table.columns().stream().map(column -> new ResultColumn(column.name(), column.type())),
                        sources.stream().map(RowSource::column))
                .toList();
    }

    public int indexOf(RowSource source) {
        return table.columns().size() + sources.indexOf(source);
    }

    /** Empty for a column of the table's own. */
    public Optional<RowSource> sourceAt(int index) {
        return index < table.columns().size()
                ? Optional.empty()
                : Optional.of(sources.get(index - table.columns().size()));
    }

    /** A query for the table's rows, with its {@link #columns} in order. */
    public String rowsSql() {
        return Projection.rowsSql(types(), ScanFunction.call(id));
    }

    /** A query for the number of rows, to be used in place of {@link #rowsSql}. */
    public String countSql() {
        countsOnly = true;
        return "SELECT " + Projection.ROW_COUNT + " FROM " + ScanFunction.call(id);
    }

    public void restrict(Restriction restriction) {
        restrictions.add(restriction);
    }

    /** Notes that every row of the result comes from one of the files. */
    public void restrictToFiles(Set<String> names) {
        fileNames.add(names);
    }

    /** Takes those of the table's segments that the restrictions leave. */
    public void choose(List<TableSegment> live, Restriction.Evaluator evaluator) {
        List<KeyBounds> found = new ArrayList<>();
        try {
            for (Restriction restriction : restrictions) {
                found.add(restriction.bounds(evaluator));
            }
        } catch (SQLException badConstant) {
            // The query itself reports it, if any row gets that far.
            found.clear();
        }
        bounds = found;
        segments = live.stream()
                .filter(segment -> found.stream().allMatch(each -> each.admits(segment.file())))
                .toList();
    }

    /** Why a segment could not be read, which DuckDB reports only as text. */
    public Optional<RuntimeException> failure() {
        return Optional.ofNullable(failure);
    }

    RuntimeException fail(RuntimeException cause) {
        failure = cause;
        return cause;
    }

    long id() {
        return id;
    }

    List<ColumnType> types() {
        return columns().stream().map(ResultColumn::type).toList();
    }

    boolean admitsFile(@Nullable String name) {
        return fileNames.stream().allMatch(names -> name != null && names.contains(name));
    }

    boolean countsOnly() {
        return countsOnly;
    }

    List<KeyBounds> bounds() {
        return bounds;
    }

    List<TableSegment> segments() {
        return segments;
    }

    long rows() {
        return segments.stream().mapToLong(TableSegment::rows).sum();
    }
}
