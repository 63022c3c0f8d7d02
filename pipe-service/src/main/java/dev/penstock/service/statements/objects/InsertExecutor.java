package dev.penstock.service.statements.objects;

import dev.penstock.query.rows.ResultBatches;
import dev.penstock.service.statements.session.QueryRunner;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.QueryBody;
import dev.penstock.sql.tree.Relation;
import dev.penstock.sql.tree.SelectItem;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.segments.WrittenSegment;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.transactions.OpenTransaction;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.versions.TableChange;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;

/** Executes INSERT and INSERT OVERWRITE, which add all of their rows or none. */
public record InsertExecutor(TableStore store, OpenTransaction transaction, ZoneId zone, QueryRunner queries) {
    public Result execute(Statement.Insert insert, Namespace namespace) {
        Table current = TargetTables.resolve(insert.table(), namespace, transaction.definitions());
        Table table = insert.overwrite() ? transaction.nextGeneration(current) : current;
        List<TableColumn> given = insert.columns().isEmpty()
                ? table.columns()
                : TargetTables.columns(table, insert.columns(), insert.table().position());
        List<ColumnType> types = given.stream().map(TableColumn::type).toList();
        List<WrittenSegment> segments;
        try (ResultBatches rows = queries.run(withDefaults(insert.query(), given), types)) {
            segments = TableWriter.write(
                    store, transaction.lease(table), table, new BatchFiller(store, zone, table, rows, given));
        }
        if (insert.overwrite()) {
            transaction.replaceRows(table, segments);
        } else {
            transaction.add(TableChange.insert(table, segments));
        }
        long count =
                segments.stream().mapToLong(written -> written.segment().rows()).sum();
        return Result.of(new ResultTable<Long>()
                .number("number of rows inserted", rows -> rows)
                .of(List.of(count)));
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
