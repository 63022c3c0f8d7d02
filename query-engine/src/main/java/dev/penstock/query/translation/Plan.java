package dev.penstock.query.translation;

import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.scan.Scan;
import dev.penstock.query.terms.TypeRules;
import dev.penstock.sql.tree.Query;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.types.ColumnType;
import java.time.Instant;
import java.util.List;

/** A query in DuckDB's SQL, with the columns that it gives and the scans that it reads. */
public record Plan(String sql, List<ResultColumn> columns, List<Scan> scans) {
    /** Resolves every name and type of a query, refusing what is unknown, and spells it for DuckDB. */
    public static Plan of(Query query, Definitions definitions, Namespace namespace, Instant now) {
        Translation translation = new Translation(definitions, namespace, now);
        Output output = new QueryTranslator(translation).query(query, Scope.EMPTY);
        List<ResultColumn> columns = output.columns().stream()
                .map(column -> column.type().equals(TypeRules.UNTYPED)
                        ? new ResultColumn(column.name(), ColumnType.Text.VARCHAR)
                        : column)
                .toList();
        return new Plan(output.sql(), columns, translation.scans());
    }
}
