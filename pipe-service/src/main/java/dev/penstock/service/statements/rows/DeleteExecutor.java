package dev.penstock.service.statements.rows;

import dev.penstock.expressions.names.Names;
import dev.penstock.query.engine.MatchingRows;
import dev.penstock.query.engine.QueryEngine;
import dev.penstock.query.external.ExternalTables;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.commit.Deletion;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.tables.TableStore;
import java.util.List;

/** DELETE, which removes all the rows that matched when it began, or none. */
public record DeleteExecutor(TableStore store, QueryEngine queries, String queryId) {
    /** A try is lost only when the table's definition changes, or a load replaces some of the same rows. */
    private static final int MAX_TRIES = 5;

    public Result execute(Statement.Delete delete, Namespace namespace, ExternalTables externals) {
        for (int tries = 1; ; tries++) {
            Table table = Names.resolve(
                    Table.class, delete.table(), namespace, store.definitions().current());
            try (Deletion deletion = new Deletion(store.committer(), table)) {
                removeMatches(queries.match(delete, namespace, externals), deletion);
                if (deletion.commit(queryId).endsStatement("deleted", tries == MAX_TRIES)) {
                    return new Result(
                            new ResultTable<Deletion>()
                                    .number("number of rows deleted", Deletion::rows)
                                    .of(List.of(deletion)),
                            List.of());
                }
            }
        }
    }

    private static void removeMatches(MatchingRows matches, Deletion deletion) {
        try (matches) {
            for (MatchingRows.InSegment next = matches.next(); next != null; next = matches.next()) {
                Cancellation.check();
                deletion.remove(next.segmentId(), next.rows());
            }
        }
    }
}
