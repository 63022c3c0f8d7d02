package dev.penstock.query.translation;

import static dev.penstock.expressions.types.TypeRules.INT;

import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.scan.RowSource;
import java.util.stream.Stream;

/** Translates a DELETE into a query for the positions of the rows that it matches. */
public final class MatchTranslator {
    /** The matches are returned as bits of BIGINTs, in which DuckDB shifts no further than this. */
    public static final int ROWS_PER_WORD = 62;

    private MatchTranslator() {}

    /** Each row has a segment's id, the number of a word of its rows, and a bit for each match in that word. They are in order of segment. */
    public static Plan plan(RowMatch match, Environment environment) {
        TargetJoin join = new TargetJoin(new Translation(environment, match.statement()), match, false);
        return join.finish(
                "SELECT %1$s, %2$s // %3$d, bit_or(1::BIGINT << (%2$s %% %3$d))%4$s GROUP BY 1, 2 ORDER BY 1"
                        .formatted(
                                join.sql(RowSource.SEGMENT_ID),
                                join.sql(RowSource.SEGMENT_ROW),
                                ROWS_PER_WORD,
                                join.steps.sql()),
                Stream.of("SEGMENT", "WORD", "BITS")
                        .map(name -> new ResultColumn(name, INT))
                        .toList());
    }
}
