package dev.penstock.query.translation;

import dev.penstock.query.codegen.KernelCall;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.scan.ExternalScan;
import dev.penstock.query.scan.Scan;
import dev.penstock.sql.tree.Query;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query in DuckDB's SQL, with the columns that it returns, and the scans and kernels that it calls.
 *
 * @param query what it was translated from, if that was a query
 */
public record Plan(
        String sql,
        List<ResultColumn> columns,
        List<Scan> scans,
        List<ExternalScan> externalScans,
        List<KernelCall> kernels,
        @Nullable Query query,
        @Nullable Preparation preparation) {
    public static final Plan NOTHING = new Plan("", List.of(), List.of(), List.of(), List.of(), null, null);

    /** A statement to run before the query. The restrictions of one scan depend on what it computes. */
    public record Preparation(String sql, Scan dependent) {}

    Plan after(@Nullable Preparation first) {
        return new Plan(sql, columns, scans, externalScans, kernels, query, first);
    }

    /**
     * Resolves every name and type of a query, refusing what is unknown, and writes it for DuckDB.
     *
     * @param castTo the types of the columns that the result is assigned to, or null if it is not assigned
     */
    public static Plan of(Query query, Environment environment, @Nullable List<ColumnType> castTo) {
        Translation translation = new Translation(environment, query);
        QueryTranslator queries = new QueryTranslator(translation);
        Output output = castTo == null ? queries.query(query, Scope.empty()) : queries.assigned(query, castTo);
        return translation.finish(output.sql(), output.resultColumns(), query);
    }
}
