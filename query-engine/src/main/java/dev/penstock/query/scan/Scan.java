package dev.penstock.query.scan;

import static java.util.Objects.requireNonNull;

import dev.penstock.query.rows.ResultColumn;
import dev.penstock.sql.tree.Relation;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.transactions.TableReader;
import dev.penstock.store.transactions.TableSource;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.versions.RowOrigins;
import dev.penstock.store.versions.TableSegment;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One reference to a stored table in a query. The translator adds restrictions to it, and the engine then gives it its
 * segments.
 */
public final class Scan extends AbstractScan {
    /** Reading one segment of this many rows costs about as much as the query that evaluates a restriction. */
    private static final long MAX_UNFILTERED_ROWS = 2048;

    private final TableSource source;
    private final Table table;
    private final List<RowSource> sources;
    private final List<Set<String>> fileNames = new ArrayList<>();
    private final List<Restriction> restrictions = new ArrayList<>();
    private final List<JoinKeys.Query> joinKeys = new ArrayList<>();
    private boolean countsOnly;
    private @Nullable Relation relation;
    private volatile @Nullable RowOrigins origins;
    private volatile List<KeyFilter> filters = List.of();
    private volatile List<TableSegment> segments = List.of();

    public Scan(TableSource source, List<RowSource> sources) {
        this.source = source;
        this.table = source.table();
        this.sources = sources;
    }

    public TableSource source() {
        return source;
    }

    /** Records that this entry of a FROM clause stands for the scan's rows as they are, and not for a view or a stream. */
    public void standsFor(Relation relation) {
        this.relation = relation;
    }

    public Table table() {
        return table;
    }

    /** The table's columns, followed by the metadata columns. */
    @Override
    public List<ResultColumn> columns() {
        return Stream.concat(
                        table.columns().stream().map(column -> new ResultColumn(column.name(), column.type())),
                        sources.stream().map(RowSource::column))
                .toList();
    }

    public int indexOf(RowSource source) {
        return table.columns().size() + sources.indexOf(source);
    }

    /** The metadata column at this index, or empty for a stored column. */
    public Optional<RowSource> sourceAt(int index) {
        return index < table.columns().size()
                ? Optional.empty()
                : Optional.of(sources.get(index - table.columns().size()));
    }

    /** DuckDB SQL that selects the table's rows, with its {@link #columns} in order. */
    public String rowsSql() {
        return Projection.rowsSql(types(), ScanFunction.call(id()));
    }

    /** DuckDB SQL that selects only the row count, from the catalog. Use it instead of {@link #rowsSql}. */
    public String countSql() {
        countsOnly = true;
        return "SELECT " + Projection.ROW_COUNT + " FROM " + ScanFunction.call(id());
    }

    public void restrict(Restriction restriction) {
        restrictions.add(restriction);
    }

    /** Records that the query wants only rows whose value in the column is among those of a query in DuckDB's SQL. */
    public void restrictToKeys(TableColumn column, ColumnType type, String query) {
        joinKeys.add(new JoinKeys.Query(column, type, query));
    }

    /** Records that the query wants only rows from these files. */
    public void restrictToFiles(Set<String> names) {
        fileNames.add(names);
    }

    /** Sets the segments to read: those whose value ranges the restrictions do not rule out. */
    public void selectSegments(TableReader.Reading reading, Restriction.Evaluator evaluator) {
        List<TableSegment> live = requireNonNull(reading.segments().get(source));
        origins = reading.origins();
        if (live.size() <= 1 && live.stream().allMatch(segment -> segment.rows() <= MAX_UNFILTERED_ROWS)) {
            segments = live;
            return;
        }
        List<KeyFilter> found = new ArrayList<>();
        try {
            for (Restriction restriction : restrictions) {
                found.add(restriction.bounds(evaluator));
            }
            for (JoinKeys.Query keys : joinKeys) {
                found.add(keys.run(evaluator));
            }
        } catch (SQLException badConstant) {
            // Skip nothing. The query itself reports the bad constant, if any row reaches it.
            found.clear();
        }
        filters = found;
        segments = live.stream()
                .filter(segment -> found.stream()
                        .allMatch(each -> segment.file()
                                .range(each.column())
                                .filter(each::admits)
                                .isPresent()))
                .toList();
    }

    boolean admitsFile(@Nullable String name) {
        return fileNames.stream().allMatch(names -> name != null && names.contains(name));
    }

    boolean isNamedBy(Relation entry) {
        return entry.equals(relation);
    }

    RowOrigins origins() {
        return requireNonNull(origins);
    }

    boolean countsOnly() {
        return countsOnly;
    }

    List<KeyFilter> filters() {
        return filters;
    }

    List<TableSegment> segments() {
        return segments;
    }

    long rows() {
        return segments.stream().mapToLong(TableSegment::rows).sum();
    }
}
