package dev.penstock.query.translation;

import static dev.penstock.expressions.types.TypeRules.INT;

import dev.penstock.expressions.binder.Binder;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.scan.RowSource;
import dev.penstock.query.scan.Scan;
import dev.penstock.sql.tree.Statement;
import java.util.List;
import java.util.stream.Stream;

/** Translates a DELETE into a query for the positions of the rows that it matches. */
public final class MatchTranslator {
    /** The matches are returned as bits of BIGINTs, in which DuckDB shifts no further than this. */
    public static final int ROWS_PER_WORD = 62;

    private MatchTranslator() {}

    /** Each row has a segment's id, the number of a word of its rows, and a bit for each match in that word. They are in order of segment. */
    public static Plan plan(Statement.Delete delete, Environment environment) {
        Translation translation = new Translation(environment, delete);
        Scan scan = translation.scan(delete.table(), List.of(RowSource.values()));
        From from = From.ofTable(scan, delete.alias(), translation);
        SelectSteps steps = new SelectSteps(from, translation);
        if (delete.where() != null) {
            Scope scope = Scope.empty().inner(from);
            Binder binder = QueryResolver.binder(new QueryTranslator(translation), scope);
            steps.filter(QueryResolver.refuseAggregates("WHERE", QueryResolver.conjuncts(delete.where(), binder)));
            new Pushdown(scope, binder, translation).restrictBy(delete.where());
        }
        String segment = steps.writer()
                .write(from.fields().get(scan.indexOf(RowSource.SEGMENT_ID)).term());
        String row = steps.writer()
                .write(from.fields().get(scan.indexOf(RowSource.SEGMENT_ROW)).term());
        return translation.finish(
                "SELECT %1$s, %2$s // %3$d, bit_or(1::BIGINT << (%2$s %% %3$d))%4$s GROUP BY 1, 2 ORDER BY 1"
                        .formatted(segment, row, ROWS_PER_WORD, steps.sql()),
                Stream.of("SEGMENT", "WORD", "BITS")
                        .map(name -> new ResultColumn(name, INT))
                        .toList(),
                null);
    }
}
