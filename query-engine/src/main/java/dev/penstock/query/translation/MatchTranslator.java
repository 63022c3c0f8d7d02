package dev.penstock.query.translation;

import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.scan.RowSource;
import dev.penstock.query.scan.Scan;
import dev.penstock.query.terms.Term;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import java.util.stream.Stream;

/** Translates a DELETE into a query for the places of the rows that it matches. */
public final class MatchTranslator {
    /** DuckDB shifts no further within a BIGINT. */
    public static final int ROWS_PER_WORD = 62;

    private MatchTranslator() {}

    /** Gives a segment's id, the number of a word of its rows, and a bit for each match in that word; by segment. */
    public static Plan plan(Statement.Delete delete, Environment environment) {
        Translation translation = new Translation(environment, delete);
        QueryTranslator queries = new QueryTranslator(translation);
        Scan scan = translation.scan(delete.table(), List.of(RowSource.values()));
        From from = From.ofTable(scan, delete.alias(), translation);
        String where = "";
        if (delete.where() != null) {
            Scope scope = Scope.EMPTY.inner(from, List.of());
            ExpressionTranslator expressions = new ExpressionTranslator(queries, scope);
            where = " WHERE " + expressions.condition(delete.where());
            new Pushdown(scope, expressions).restrictBy(delete.where());
        }
        Term segment = from.fields().get(scan.indexOf(RowSource.SEGMENT_ID)).term();
        Term row = from.fields().get(scan.indexOf(RowSource.SEGMENT_ROW)).term();
        return new Plan(
                "SELECT %1$s, %2$s // %3$d, bit_or(1::BIGINT << (%2$s %% %3$d)) FROM %4$s%5$s GROUP BY 1, 2 ORDER BY 1"
                        .formatted(segment, row, ROWS_PER_WORD, from.sql(), where),
                Stream.of("SEGMENT", "WORD", "BITS")
                        .map(name -> new ResultColumn(name, ColumnType.Whole.INT))
                        .toList(),
                translation.scans(),
                translation.externalScans(),
                null);
    }
}
