package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.DATE;

import dev.penstock.expressions.kernels.Row;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Time;
import dev.penstock.store.types.ColumnType.Timestamp;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** ADD_MONTHS, TIME_SLICE, and the functions that make a time or timestamp from its parts. */
final class CalendarFunctions {
    private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();

    private CalendarFunctions() {}

    static void addTo(FunctionRegistry registry) {
        registry.define("ADD_MONTHS", 2, 2, call -> {
            Term start = DateArithmetic.fineEnoughFor(DatePart.MONTH, call.temporal(0));
            return Calls.map(
                    start.type(),
                    List.of(start, call.whole(1)),
                    row -> addMonths(row.dateTime(0, call.zone()), row.whole(1)));
        });
        registry.define("TIME_SLICE", 3, 4, CalendarFunctions::timeSlice);
        registry.define(
                "TIME_FROM_PARTS TIMEFROMPARTS",
                3,
                4,
                call -> Calls.map(
                        new Time(precision(call, 3)),
                        List.of(call.whole(0), call.whole(1), call.whole(2), call.wholeOr(3, 0)),
                        row -> plusTime(EPOCH, row, 0).atZone(ZoneOffset.UTC)));
        registry.define(
                "TIMESTAMP_FROM_PARTS TIMESTAMPFROMPARTS TIMESTAMP_NTZ_FROM_PARTS TIMESTAMPNTZFROMPARTS",
                2,
                7,
                call -> call.size() == 2 ? dateWithTime(call) : timestampFromParts(call));
        registry.define(
                "TIMESTAMP_LTZ_FROM_PARTS TIMESTAMPLTZFROMPARTS",
                6,
                7,
                call -> TemporalCasts.fromWallClock(timestampFromParts(call), call.zone()));
        registry.define(
                "TIMESTAMP_TZ_FROM_PARTS TIMESTAMPTZFROMPARTS",
                6,
                8,
                call -> TimeZoneFunctions.atZone(timestampFromParts(call), call, 7));
    }

    /** Unlike in DATEADD, the last day of a month becomes the last day of the other month. */
    private static ZonedDateTime addMonths(ZonedDateTime start, long months) {
        ZonedDateTime result = start.plusMonths(months);
        return start.getDayOfMonth() == start.toLocalDate().lengthOfMonth()
                ? result.with(TemporalAdjusters.lastDayOfMonth())
                : result;
    }

    /** Slices are counted from 1 January 1970, or for weeks, from the Monday before it. */
    private static Term timeSlice(Arguments call) {
        Term value = call.temporal(0);
        if (!value.type().equals(DATE) && !(value.type() instanceof Timestamp timestamp && !timestamp.zoned())) {
            throw call.wrong(0, "a DATE or a TIMESTAMP_NTZ");
        }
        int length = call.literalNumberOr(1, 1, Integer.MAX_VALUE, 1);
        DatePart part = DatePart.named(call.literalText(2));
        if (part.compareTo(value.type().equals(DATE) ? DatePart.DAY : DatePart.SECOND) > 0) {
            throw call.wrong(2, "a part from YEAR to SECOND, or to DAY for a DATE");
        }
        int slicesAhead = switch (call.literalTextOr(3, "START").toUpperCase(Locale.ROOT)) {
            case "START" -> 0;
            case "END" -> 1;
            default -> throw call.wrong(3, "'START' or 'END'");
        };
        ZonedDateTime origin = DateArithmetic.firstDay(part, LocalDate.EPOCH).atStartOfDay(ZoneOffset.UTC);
        long firstOrdinal = part.months == 0 ? 0 : LocalDate.EPOCH.getLong(ChronoField.PROLEPTIC_MONTH) / part.months;
        return Calls.map(
                value.type(),
                List.of(DateArithmetic.ordinal(part, value, call.zone())),
                row -> DateArithmetic.plus(
                        origin, (Math.floorDiv(row.whole(0) - firstOrdinal, length) + slicesAhead) * length, part));
    }

    private static Term timestampFromParts(Arguments call) {
        if (call.size() < 6) {
            throw SqlException.invalid(
                    call.function() + " takes a date and a time, or a year, month, day, hour, minute and second.");
        }
        List<Term> parts =
                IntStream.range(0, 7).mapToObj(index -> call.wholeOr(index, 0)).toList();
        return Calls.map(
                new Timestamp(precision(call, 6), false),
                parts,
                row -> plusTime(DateFunctions.dateOfParts(row).atStartOfDay(), row, 3)
                        .atZone(ZoneOffset.UTC));
    }

    private static Term dateWithTime(Arguments call) {
        int precision = Math.max(
                TypeRules.isTemporal(call.get(1).type())
                        ? TypeRules.precision(call.get(1).type())
                        : 0,
                ColumnType.MICROSECONDS);
        return Calls.map(
                new Timestamp(precision, false),
                List.of(call.cast(call.get(0), DATE), call.cast(call.get(1), new Time(precision))),
                row -> row.dateTime(0).with(row.dateTime(1).toLocalTime()));
    }

    /** Nanoseconds limit the years to 2262, so a result has them only if the call gives some. */
    private static int precision(Arguments call, int nanosecondsIndex) {
        boolean hasNone = call.size() <= nanosecondsIndex
                || (call.get(nanosecondsIndex).literal() instanceof BigDecimal nanos && nanos.signum() == 0);
        return hasNone ? ColumnType.MICROSECONDS : 9;
    }

    /** Adds the hours, minutes, seconds and nanoseconds in four arguments. Each may be out of its usual range. */
    private static LocalDateTime plusTime(LocalDateTime start, Row row, int first) {
        return start.plusHours(row.whole(first))
                .plusMinutes(row.whole(first + 1))
                .plusSeconds(row.whole(first + 2))
                .plusNanos(row.whole(first + 3));
    }
}
