package dev.penstock.service.statements.rows;

import dev.penstock.expressions.names.Names;
import dev.penstock.query.engine.MatchingRows;
import dev.penstock.query.engine.QueryEngine;
import dev.penstock.query.external.ExternalTables;
import dev.penstock.query.rows.ResultBatches;
import dev.penstock.query.translation.RowAction;
import dev.penstock.query.translation.RowMatch;
import dev.penstock.service.statements.objects.TargetTables;
import dev.penstock.service.statements.session.Parameters;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.service.statements.session.Session;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.transactions.OpenTransaction;
import dev.penstock.store.versions.TableChange;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.RoaringBitmap;

/** Executes DELETE, UPDATE and MERGE, and a TRUNCATE that follows BEGIN, by adding their changes to a transaction. */
public record RowChangeExecutor(
        TableStore store,
        OpenTransaction transaction,
        QueryEngine queries,
        ExternalTables externals,
        Session session,
        ZoneId zone) {
    public Result delete(Statement.Delete delete) {
        Table table = takeTurn(delete.table());
        Map<Long, RoaringBitmap> bySegment = new TreeMap<>();
        RowMatch match = new RowMatch(table, delete.alias(), delete.using(), "WHERE", delete.where(), delete);
        try (MatchingRows matches = queries.match(match, session.namespace(), externals)) {
            for (MatchingRows.InSegment next = matches.next(); next != null; next = matches.next()) {
                Cancellation.check();
                bySegment.put(next.segmentId(), BitSetUtil.bitmapOf(next.rows()));
            }
        }
        transaction.add(new TableChange(
                table, TableChange.Reason.DELETE, List.of(), new TableChange.Removal.Positions(bySegment)));
        long count = bySegment.values().stream()
                .mapToLong(RoaringBitmap::getLongCardinality)
                .sum();
        return Result.of(new ResultTable<Long>()
                .number("number of rows deleted", rows -> rows)
                .of(List.of(count)));
    }

    public Result update(Statement.Update update) {
        Table table = takeTurn(update.table());
        RowMatch match = new RowMatch(table, update.alias(), update.from(), "WHERE", update.where(), update);
        ChangeWriter.Counts counts = change(
                match,
                List.of(new RowActions(table, update.alias()).update(null, update.set())),
                Parameters.STRICT_UPDATE);
        return Result.of(new ResultTable<ChangeWriter.Counts>()
                .number("number of rows updated", ChangeWriter.Counts::updated)
                .number("number of multi-joined rows updated", ChangeWriter.Counts::multiJoined)
                .of(List.of(counts)));
    }

    public Result merge(Statement.Merge merge) {
        Table table = takeTurn(merge.table());
        RowMatch match = new RowMatch(table, merge.alias(), List.of(merge.source()), "ON", merge.on(), merge);
        List<RowAction> actions = merge.clauses().stream()
                .map(new RowActions(table, merge.alias())::of)
                .toList();
        ChangeWriter.Counts counts = change(match, actions, Parameters.STRICT_MERGE);
        ResultTable<ChangeWriter.Counts> result = new ResultTable<>();
        actions.stream().map(RowAction::kind).distinct().sorted().forEach(kind -> {
            switch (kind) {
                case INSERT -> result.number("number of rows inserted", ChangeWriter.Counts::inserted);
                case UPDATE -> result.number("number of rows updated", ChangeWriter.Counts::updated);
                case DELETE -> result.number("number of rows deleted", ChangeWriter.Counts::deleted);
            }
        });
        return Result.of(result.of(List.of(counts)));
    }

    public Result truncate(Statement.Truncate truncate) {
        Definitions definitions = transaction.definitions();
        if (!truncate.ifExists()
                || definitions
                        .find(Table.class, Names.qualify(Table.class, truncate.table(), session.namespace()))
                        .isPresent()) {
            Table table = TargetTables.resolve(truncate.table(), session.namespace(), definitions);
            transaction.replaceRows(transaction.nextGeneration(table), List.of());
        }
        return Result.status(Result.DONE, List.of());
    }

    private Table takeTurn(Name name) {
        Table table = TargetTables.resolve(name, session.namespace(), transaction.definitions());
        transaction.takeTurn(table);
        return table;
    }

    /** {@code strictness} names the parameter that says whether two source rows may match one target row. */
    private ChangeWriter.Counts change(RowMatch match, List<RowAction> actions, String strictness) {
        QueryEngine.RowChanges changes = queries.changes(match, actions, session.namespace(), externals);
        TargetRows targets = new TargetRows(store.warehouse(), transaction, match.table(), changes.keyColumns());
        try (ResultBatches rows = changes.rows();
                ChangeWriter writer = new ChangeWriter(store, zone, transaction, targets, actions)) {
            return writer.write(new ResolvedChanges(
                    rows, actions, targets, session.parameters().isOn(strictness)));
        } catch (IOException e) {
            throw new StoreException("Nothing was changed. " + e.getMessage(), e);
        }
    }
}
