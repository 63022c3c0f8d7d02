package dev.penstock.service.statements.show;

import dev.penstock.expressions.names.Names;
import dev.penstock.objectstore.access.Location;
import dev.penstock.query.rows.ResultBatches;
import dev.penstock.service.pipes.BrokenPipe;
import dev.penstock.service.pipes.CompiledPipes;
import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.statements.session.LikeFilter;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.service.statements.session.SnowflakeType;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.ObjectKind;
import dev.penstock.sql.tree.ShowScope;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Database;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.FileFormat;
import dev.penstock.store.definitions.Integration;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.NotificationIntegration;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Schema;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.versions.Snapshot;
import dev.penstock.store.versions.TableSegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Executes SHOW COLUMNS, with Snowflake's result columns. */
public record ShowColumnsExecutor(Definitions definitions, Namespace namespace) {
    private record ColumnOfTable(Table table, TableColumn column) {}

    public ResultBatches execute(Statement.ShowColumns show) {
ObjectFinder finder = new ObjectFinder(definitions, namespace);
        Predicate<String> like = LikeFilter.of(show.like());
        QualifiedName scope = show.in() == null ? namespace.schemaName() : finder.scope(show.in());
        boolean oneTable = show.in() != null && show.in().level() == ShowScope.Level.TABLE;
        List<ColumnOfTable> columns = finder.sorted(Table.class)
                .filter(table ->
                        oneTable ? table.name().equals(scope) : table.name().isInside(scope))
                .flatMap(table -> table.columns().stream().map(column -> new ColumnOfTable(table, column)))
                .filter(row -> like.test(row.column().name()))
                .toList();
        return new ResultTable<ColumnOfTable>()
                .text("table_name", row -> row.table().name().last())
                .text("schema_name", row -> row.table().name().parent().last())
                .text("column_name", row -> row.column().name())
                .text(
                        "data_type",
                        row -> SnowflakeType.of(row.column().type())
                                .json(row.column().nullable()))
                .text("null?", row -> String.valueOf(row.column().nullable()))
                .text("default", row -> Objects.toString(DescribeExecutor.defaultOf(row.column()), ""))
                .text("kind", row -> "COLUMN")
                .text("expression", row -> "")
                .text("comment", row -> row.column().comment())
                .text("database_name", row -> row.table().name().parts().get(0))
                .text(
                        "autoincrement",
                        row -> row.column().autoIncrement() == null ? "" : DescribeExecutor.defaultOf(row.column()))
                .text("type", row -> row.column().type().toString())
                .of(columns);
    }

}
