package dev.penstock.query.functions;

import static dev.penstock.store.types.ColumnType.Whole.INT;

import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.query.terms.Casts;
import dev.penstock.query.terms.Coercions;
import dev.penstock.query.terms.DatePart;
import dev.penstock.query.terms.KernelCall;
import dev.penstock.query.terms.Moments;
import dev.penstock.query.terms.Term;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;

/** Functions of dates, times and timestamps. Weeks follow ISO 8601, as Snowflake's do by default. */
final class DateFunctions {
    private static final String EPOCH_PREFIX = "EPOCH_";

    /** The parts that can be read but are no unit of time, with DuckDB's function for each. */
    private static final Map<String, String> CALENDAR_FIELDS = Map.of(
            "DAYOFWEEK",
            "dayofweek",
            "DOW",
            "dayofweek",
            "DAYOFWEEKISO",
            "isodow",
            "DAYOFYEAR",
            "dayofyear",
            "DOY",
            "dayofyear",
            "WEEKISO",
            "week",
            "YEAROFWEEK",
            "isoyear",
            "YEAROFWEEKISO",
            "isoyear");

    private DateFunctions() {}

    static void addTo(Registry registry) {
        registry.scalar(
                "CURRENT_TIMESTAMP LOCALTIMESTAMP GETDATE",
                0,
                1,
                call -> Casts.cast(now(call), new ColumnType.Timestamp(precision(call), true)));
        registry.scalar(
                "CURRENT_TIME LOCALTIME", 0, 1, call -> Casts.cast(now(call), new ColumnType.Time(precision(call))));
        registry.scalar("CURRENT_DATE", 0, 0, call -> Casts.cast(now(call), TypeRules.DATE));
        registry.scalar("SYSDATE", 0, 0, call -> now(call).retyped(TypeRules.TIMESTAMP));
        registry.scalar(
                "DATEADD TIMEADD TIMESTAMPADD",
                3,
                3,
                call -> Moments.add(DatePart.named(call.word(0)), call.get(1), call.temporal(2)));
        registry.scalar(
                "DATEDIFF TIMEDIFF TIMESTAMPDIFF",
                3,
                3,
                call -> Moments.difference(DatePart.named(call.word(0)), call.temporal(1), call.temporal(2)));
        registry.scalar("DATE_TRUNC", 2, 2, call -> Moments.truncate(DatePart.named(call.word(0)), call.temporal(1)));
        registry.scalar("DATE_PART", 2, 2, call -> part(call.word(0), call.temporal(1)));
        for (String name : List.of(
                "YEAR",
                "QUARTER",
                "MONTH",
                "WEEK",
                "WEEKOFYEAR",
                "WEEKISO",
                "DAY",
                "DAYOFMONTH",
                "DAYOFWEEK",
                "DAYOFWEEKISO",
                "DAYOFYEAR",
                "YEAROFWEEK",
                "YEAROFWEEKISO",
                "HOUR",
                "MINUTE",
                "SECOND")) {
            registry.scalar(name, 1, 1, call -> part(name, call.temporal(0)));
        }
        registry.scalar(
                "LAST_DAY",
                1,
                1,
                call -> Moments.daysOf(
                        Term.of(TypeRules.DATE, "last_day(%s)", Moments.calendarDate(call.temporal(0)))));
        registry.scalar("CONVERT_TIMEZONE", 2, 2, DateFunctions::clockInZone);
        registry.scalar("DATE_FROM_PARTS", 3, 3, DateFunctions::dateFromParts);
    }

    private static Term now(Arguments call) {
        return Term.number(BigDecimal.valueOf(
                        ChronoUnit.MICROS.between(Instant.EPOCH, call.site().now())))
                .retyped(new ColumnType.Timestamp(ColumnType.MICROSECONDS, true));
    }

    private static int precision(Arguments call) {
        return call.size() == 0
                ? ColumnType.MICROSECONDS
                : call.literalNumber(0, 0, 9).intValue();
    }

    private static Term part(String word, Term moment) {
        String field = CALENDAR_FIELDS.get(word);
        if (field != null) {
            return Term.of(INT, "%s(%s)", field, Moments.calendarDate(moment));
        }
        if (word.equals("EPOCH")) {
            return Moments.sinceEpoch(DatePart.SECOND, moment);
        }
        if (word.matches(EPOCH_PREFIX + "(MILLI|MICRO|NANO)?SECONDS?")) {
            return Moments.sinceEpoch(DatePart.named(word.substring(EPOCH_PREFIX.length())), moment);
        }
        DatePart part = DatePart.named(word);
        return switch (part) {
            case NANOSECOND -> Moments.nanosecondOfSecond(moment);
            case MILLISECOND, MICROSECOND ->
                throw SqlException.invalid(part + " cannot be extracted. Divide NANOSECOND instead.");
            default ->
                Term.of(
                        INT,
                        "%s(%s)",
                        part,
                        part.isCalendar() ? Moments.calendarDate(moment) : Moments.calendarTime(moment));
        };
    }

    /** A zoned timestamp holds no offset, so the result is what the clocks of the zone show. */
    private static Term clockInZone(Arguments call) {
        Term moment = call.get(1);
        int precision = moment.type() instanceof ColumnType.Timestamp timestamp
                ? timestamp.precision()
                : ColumnType.MICROSECONDS;
        Term inUtc = Casts.cast(moment, new ColumnType.Timestamp(precision, true))
                .retyped(new ColumnType.Timestamp(precision, false));
        return KernelCall.apply("CONVERT_TIMEZONE", List.of(Term.text("UTC"), call.get(0), inUtc));
    }

    /** A month or day that is out of range carries over. */
    private static Term dateFromParts(Arguments call) {
        List<Term> parts = call.all().stream().map(Coercions::whole).toList();
        Term month = Moments.daysOf(Term.of(
                TypeRules.DATE, "make_date(%s, 1, 1) + to_months(%s::INTEGER - 1)", parts.get(0), parts.get(1)));
        return Term.of(TypeRules.DATE, "%s + %s - 1", month, parts.get(2));
    }
}
