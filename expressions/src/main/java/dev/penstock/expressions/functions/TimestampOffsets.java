package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.INT;

import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Timestamp;
import dev.penstock.store.types.ColumnType.TimestampTz;
import java.math.BigInteger;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Takes a TIMESTAMP_TZ apart and puts it together, so that other functions can work on plain timestamps. The SQL here
 * follows the layout that {@link FixedColumn} describes.
 */
final class TimestampOffsets {
    private static final String INSTANT_SQL = "({0} >> 64)::BIGINT";
    private static final String OFFSET_SQL =
            "(({0} & " + Integer.MAX_VALUE + ")::BIGINT - " + FixedColumn.OFFSET_BIAS + ")";

    private TimestampOffsets() {}

    /** A TIMESTAMP_TZ as the TIMESTAMP_LTZ of the same instant. Any other term is returned as it is. */
    static Term withoutOffset(Term term) {
        return term.type() instanceof TimestampTz type
                ? Calls.ofLong(type.instantType(), List.of(term), row -> row.instant(0))
                        .withSql(INSTANT_SQL)
                        .neverFailing()
                : term;
    }

    static Term offsetSeconds(Term timestampTz) {
        return Calls.ofLong(INT, List.of(timestampTz), row -> row.offsetSeconds(0))
                .withSql(OFFSET_SQL)
                .neverFailing();
    }

    /** The TIMESTAMP_NTZ that a clock at the value's own offset shows. */
    static Term wallClock(Term timestampTz) {
        ColumnType type = new Timestamp(TypeRules.precision(timestampTz.type()), false);
        long perSecond = DatePart.SECOND.unitsIn(type);
        return Calls.ofLong(
                        type,
                        List.of(timestampTz),
                        row -> Math.addExact(row.instant(0), row.offsetSeconds(0) * perSecond))
                .withSql(INSTANT_SQL + " + " + OFFSET_SQL + " * " + perSecond);
    }

    /** The TIMESTAMP_TZ of a TIMESTAMP_LTZ's instant at an offset. */
    static Term ofInstant(Term instant, Term offsetSeconds) {
        return Calls.of(
                        new TimestampTz(TypeRules.precision(instant.type())),
                        List.of(instant, offsetSeconds),
                        (row, result) -> ((FixedColumn) result).appendTimestampTz(row.whole(0), (int) row.whole(1)))
                .withSql("{0}::HUGEINT * " + BigInteger.ONE.shiftLeft(Long.SIZE) + " + ({1} + "
                        + FixedColumn.OFFSET_BIAS + ")")
                .neverFailing();
    }

    /** The TIMESTAMP_TZ at which a clock at an offset shows a TIMESTAMP_NTZ. */
    static Term ofWallClock(Term wall, Term offsetSeconds) {
        long perSecond = DatePart.SECOND.unitsIn(wall.type());
        return offsetSeconds.sharedBy(offset -> ofInstant(
                Calls.ofLong(
                                new Timestamp(TypeRules.precision(wall.type()), true),
                                List.of(wall, offset),
                                row -> Math.subtractExact(row.whole(0), row.whole(1) * perSecond))
                        .withSql("{0} - {1} * " + perSecond),
                offset));
    }

    /** Applies a function of a TIMESTAMP_NTZ to the wall clock of a TIMESTAMP_TZ. The result has the same offset. */
    static Term mapWallClock(Term timestampTz, UnaryOperator<Term> function) {
        return timestampTz.sharedBy(value -> ofWallClock(function.apply(wallClock(value)), offsetSeconds(value)));
    }
}
