package dev.penstock.service.statements.objects;

import dev.penstock.expressions.names.Names;
import dev.penstock.expressions.names.Suggestions;
import dev.penstock.query.rows.ResultBatches;
import dev.penstock.service.statements.session.QueryRunner;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.QueryBody;
import dev.penstock.sql.tree.Relation;
import dev.penstock.sql.tree.SelectItem;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.versions.TableVersion;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Executes INSERT and INSERT OVERWRITE, which add all of their rows or none. */
public record InsertExecutor(TableStore store, ZoneId zone, QueryRunner queries, String queryId) {
    /** How often an INSERT is tried. Its commit is rejected only if the table's definition changes while it runs. */
    private static final int MAX_ATTEMPTS = 5;

    public Result execute(Statement.Insert insert, Namespace namespace) {
        long count = insert.overwrite() ? overwrite(insert, namespace) : append(insert, namespace);
        return Result.of(new ResultTable<Long>()
                .number("number of rows inserted", rows -> rows)
                .of(List.of(count)));
    }

    private long append(Statement.Insert insert, Namespace namespace) {
        for (int attempt = 1; ; attempt++) {
            Table table = Names.resolve(
                    Table.class, insert.table(), namespace, store.definitions().current());
            try (TableWriter writer = new TableWriter(store, zone, table)) {
                long count = write(insert, table, writer);
                // True once committed, and false if the attempt may be repeated. Any other outcome is thrown.
                if (writer.commit(queryId).endsStatement("inserted", attempt == MAX_ATTEMPTS)) {
                    return count;
                }
            }
        }
    }

    private long overwrite(Statement.Insert insert, Namespace namespace) {
        Table old = Names.resolve(
                Table.class, insert.table(), namespace, store.definitions().current());
        // Read before the query runs. The commit fails if rows arrive after this version, or they would be lost.
        TableVersion replaced = store.versions().current(old);
        Table table = old.withGeneration(store.definitions().reserveIds(1).getAsLong());
        try (TableWriter writer = new TableWriter(store, zone, table)) {
            long count = write(insert, table, writer);
            return writer.commitWith(replaced, queryId, draft -> {
                if (draft.find(Table.class, old.name()).filter(old::equals).isEmpty()) {
                    throw new StoreException("Table " + old.name() + " changed while the statement ran. Run it again.");
                }
                draft.put(table);
                return count;
            });
        }
    }

    private long write(Statement.Insert insert, Table table, TableWriter writer) {
        List<TableColumn> given = given(insert, table);
        List<ColumnType> types = given.stream().map(TableColumn::type).toList();
        try (ResultBatches rows = queries.run(withDefaults(insert.query(), given), types)) {
            return writer.write(rows, given);
        }
    }

    /** The columns that the statement lists, or all of the table's if it lists none. */
    private static List<TableColumn> given(Statement.Insert insert, Table table) {
        List<TableColumn> given = new ArrayList<>();
        for (String name : insert.columns()) {
            TableColumn column = table.column(name)
                    .orElseThrow(() -> new SqlException(
                            "000904",
                            "42000",
                            "Table " + table.name() + " has no column " + name + "."
                                    + Suggestions.didYouMean(
                                            name,
                                            table.columns().stream()
                                                    .map(TableColumn::name)
                                                    .toList()),
                            insert.table().position()));
            if (given.contains(column)) {
                throw SqlException.invalid(
                        "Column " + name + " is listed twice.", insert.table().position());
            }
            given.add(column);
        }
        return given.isEmpty() ? table.columns() : given;
    }

    /**
     * Replaces each DEFAULT keyword in VALUES, or in a driver's batch of bound rows, with that column's default
     * expression.
     */
    private Query withDefaults(Query query, List<TableColumn> given) {
        if (query.body() instanceof QueryBody.Select select
                && select.items().size() == given.size()
                && select.from().stream().anyMatch(Relation.Batch.class::isInstance)) {
            List<SelectItem> items = IntStream.range(0, given.size())
                    .mapToObj(i -> select.items().get(i) instanceof SelectItem.Single item
                            ? new SelectItem.Single(
                                    orDefault(withoutBatchCast(item.expression(), given.get(i)), given.get(i)),
                                    null,
                                    item.text())
                            : select.items().get(i))
                    .toList();
            return new Query(
                    List.of(),
                    new QueryBody.Select(false, items, select.from(), null, List.of(), null, null),
                    List.of(),
                    null,
                    0);
        }
        if (!(query.body() instanceof QueryBody.Values values)
                || values.rows().get(0).size() != given.size()) {
            return query;
        }
        List<List<Expression>> rows = values.rows().stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(i -> orDefault(row.get(i), given.get(i)))
                        .toList())
                .toList();
        return new Query(query.with(), new QueryBody.Values(rows), query.orderBy(), query.limit(), query.offset());
    }

    /**
     * Drops the NUMBER cast that binding put around a driver's batch of values, if they go to a text column. The cast
     * has one scale for all rows, so it would store 1 as '1.0' when another row has 2.5.
     */
    private static Expression withoutBatchCast(Expression value, TableColumn column) {
        return column.type() instanceof ColumnType.Text
                        && value instanceof Expression.Cast cast
                        && cast.type().position().equals(Relation.Batch.NOWHERE)
                        && cast.type().name().equals("NUMBER")
                ? cast.operand()
                : value;
    }

    private Expression orDefault(Expression value, TableColumn column) {
        return value instanceof Expression.Default ? ColumnDefaults.expression(column, store) : value;
    }
}
