package dev.penstock.service.statements.session;

import dev.penstock.query.rows.ResultBatches;
import dev.penstock.sql.tree.Query;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a query that is part of a statement, in that statement's session. */
@FunctionalInterface
public interface QueryRunner {
    /** The caller closes the result. Its columns are cast to {@code castTo}, unless that is null. */
    ResultBatches run(Query query, @Nullable List<ColumnType> castTo);
}
