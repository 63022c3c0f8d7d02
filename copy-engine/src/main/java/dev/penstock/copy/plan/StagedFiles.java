package dev.penstock.copy.plan;

import dev.penstock.copy.format.Format;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Selector;
import dev.penstock.copy.format.Slice;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.copy.format.SourceColumn;
import dev.penstock.copy.format.StoredFile;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Position;
import dev.penstock.store.definitions.Sequence;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.types.ColumnType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Files and their format, to be read with no table: by a query, or to infer their columns. */
public record StagedFiles(Stage stage, FileSelection files, FormatOptions format, ReadSettings settings) {
    private static final Position NOWHERE = new Position(1, 1);

    /**
     * The columns {@code $1} to {@code $positions}, or just {@code $1} for a format other than CSV, and then the
     * METADATA$ columns.
     */
    public List<TableColumn> columns(int positions) {
        List<TableColumn> columns = new ArrayList<>();
        ColumnType type =
                format.isDelimited() ? ColumnType.Text.VARCHAR : new ColumnType.Json(ColumnType.Json.Kind.VARIANT);
        for (int number = 1; number <= (format.isDelimited() ? positions : 1); number++) {
            columns.add(new TableColumn(number, "$" + number, type, true));
        }
        Stream.of(Metadata.values())
                .forEach(metadata ->
                        columns.add(new TableColumn(-columns.size(), metadata.columnName(), metadata.type(), true)));
        return columns;
    }

    /** A plan that reads some of those {@link #columns}, and stops at the first error. */
    public CopyPlan plan(List<TableColumn> wanted) {
        return plan(wanted, RecordShape.Kind.QUERIED);
    }

    /** Like {@link #plan(List)}, but a record that has more fields than are wanted is an error. */
    public CopyPlan planOfEveryField(List<TableColumn> wanted) {
        return plan(wanted, RecordShape.Kind.EVERY_FIELD);
    }

    /** The columns that a file declares, or for CSV, that its first lines show. */
    public List<SourceColumn> declaredColumns(StoredFile file, SliceBuffer.Source buffers) throws IOException {
        try (SliceReader slices =
                        format.reader().open(file, planOfEveryField(List.of()).shape(), buffers);
                Slice first = slices.next()) {
            return slices.columns();
        }
    }

    private CopyPlan plan(List<TableColumn> wanted, RecordShape.Kind kind) {
        Table table = tableOf(wanted.isEmpty() ? columns(1).subList(0, 1) : wanted);
        RowMappingBuilder mapping =
                new RowMappingBuilder(table, format, null, settings, false, StagedFiles::noSequence);
        for (TableColumn column : table.columns()) {
            mapping.compute(
                    column,
                    column.id() > 0
                            ? new Expression.Positional(null, (int) column.id(), NOWHERE)
                            : new Expression.Column(null, column.name(), NOWHERE),
                    null);
        }
        return plan(table, mapping, kind);
    }

    /** A plan whose first column is each record that a load by name would see, such as the elements of an array. */
    public CopyPlan planOfNamedRecords() {
        TableColumn record = columns(1).get(0);
        TableColumn member = new TableColumn(2, "member", record.type(), true);
        Table table = tableOf(List.of(record, member));
        RowMappingBuilder mapping =
                new RowMappingBuilder(table, format, null, settings, false, StagedFiles::noSequence);
        mapping.take(record, Selector.Path.WHOLE);
        // Asking for any key tells the reader to split a top-level array into its objects.
        mapping.take(member, new Selector.Path(List.of(new Selector.Key(""))));
        return plan(table, mapping, RecordShape.Kind.QUERIED);
    }

    /** A plan that reads these top-level keys, as text. */
    public CopyPlan planOfKeys(List<String> keys) {
        Table table = tableOf(IntStream.range(0, keys.size())
                .mapToObj(i -> new TableColumn(i + 1, keys.get(i), ColumnType.Text.VARCHAR, true))
                .toList());
        RowMappingBuilder mapping =
                new RowMappingBuilder(table, format, null, settings, false, StagedFiles::noSequence);
        table.columns()
                .forEach(column -> mapping.take(column, new Selector.Path(List.of(new Selector.Key(column.name())))));
        return plan(table, mapping, RecordShape.Kind.QUERIED);
    }

    private Table tableOf(List<TableColumn> columns) {
        return new Table(stage.name(), 0, 0, columns, Table.Compression.LZ4, "");
    }

    private CopyPlan plan(Table table, RowMappingBuilder mapping, RecordShape.Kind kind) {
        return new CopyPlan(
                table,
                stage,
                files,
                format,
                mapping.build(kind, NOWHERE),
                new ErrorPolicy.AbortStatement(),
                StatementOptions.NONE,
                settings);
    }

    /** The same files with another reader, such as one for another CSV dialect. */
    public StagedFiles readBy(Format reader) {
        return new StagedFiles(
                stage,
                files,
                new FormatOptions(format.type(), reader, format.values(), format.infersNumbers(), format.notices()),
                settings);
    }

    private static Sequence noSequence(Name name) {
        throw new IllegalStateException("The columns of a stage have no expressions or defaults.");
    }
}
