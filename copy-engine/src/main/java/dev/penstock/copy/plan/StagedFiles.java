package dev.penstock.copy.plan;

import dev.penstock.copy.format.Format;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Position;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.types.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Files and their format, to be read with no table: by a query, or to infer their columns. */
public record StagedFiles(Stage stage, FileSelection files, FormatOptions format, ReadSettings settings) {
    /** {@code $1} up to the given position, which for a format of documents is {@code $1} alone, then the metadata. */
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
        Table table = new Table(
                stage.name(), 0, 0, wanted.isEmpty() ? columns(1).subList(0, 1) : wanted, Table.Compression.LZ4, "");
        RecipeBuilder recipe = new RecipeBuilder(table, format, settings, false);
        Position nowhere = new Position(1, 1);
        for (TableColumn column : table.columns()) {
            recipe.compute(
                    column,
                    column.id() > 0
                            ? new Expression.Positional(null, (int) column.id(), nowhere)
                            : new Expression.Column(null, column.name(), nowhere),
                    null);
        }
        return new CopyPlan(
                table,
                stage,
                files,
                format,
                recipe.build(RecordShape.Kind.PICKED, nowhere),
                new ErrorPolicy.AbortStatement(),
                StatementOptions.NONE,
                settings);
    }

    /** The same files, read in another way. */
    public StagedFiles readBy(Format reader) {
        return new StagedFiles(
                stage, files, new FormatOptions(format.type(), reader, format.values(), format.notices()), settings);
    }
}
