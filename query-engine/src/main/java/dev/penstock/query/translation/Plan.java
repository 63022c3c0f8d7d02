package dev.penstock.query.translation;

import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.scan.ExternalScan;
import dev.penstock.query.scan.Scan;
import dev.penstock.sql.tree.Query;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query in DuckDB's SQL, with the columns that it gives and the scans that it reads.
 *
 * @param query what it was translated from, if that was a query
 */
public record Plan(
        String sql,
        List<ResultColumn> columns,
        List<Scan> scans,
        List<ExternalScan> externalScans,
        @Nullable Query query) {
    public static final Plan NOTHING = new Plan("", List.of(), List.of(), List.of(), null);

    /**
     * Resolves every name and type of a query, refusing what is unknown, and spells it for DuckDB.
     *
     * @param castTo the types of the columns that the result is assigned to, if it is
     */
    public static Plan of(Query query, Environment environment, @Nullable List<ColumnType> castTo) {
        Translation translation = new Translation(environment, query);
        QueryTranslator queries = new QueryTranslator(translation);
        Output output = castTo == null ? queries.query(query, Scope.EMPTY) : queries.assigned(query, castTo);
        List<ResultColumn> columns =
                output.columns().stream().map(Plan::withStorableType).toList();
        return new Plan(output.sql(), columns, translation.scans(), translation.externalScans(), query);
    }

    /** A column of nothing but NULL has no type, and leaves DuckDB as text. */
    static ResultColumn withStorableType(ResultColumn column) {
        return column.type().equals(TypeRules.UNTYPED)
                ? new ResultColumn(column.name(), ColumnType.Text.VARCHAR)
                : column;
    }
}
