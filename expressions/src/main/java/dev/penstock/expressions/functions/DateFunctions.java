package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.DATE;
import static dev.penstock.expressions.types.TypeRules.INSTANT;
import static dev.penstock.expressions.types.TypeRules.INT;
import static dev.penstock.expressions.types.TypeRules.TIMESTAMP;

import dev.penstock.expressions.kernels.ConstantOperation;
import dev.penstock.expressions.kernels.Row;
import dev.penstock.expressions.tree.Call;
import dev.penstock.expressions.tree.Term;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Time;
import dev.penstock.store.types.ColumnType.Timestamp;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;

/** Functions of dates, times and timestamps. Weeks follow ISO 8601, as Snowflake's do by default. */
final class DateFunctions {
    private static final String EPOCH_PREFIX = "EPOCH_";

    /** A number that is read from a date, with DuckDB's function for it. */
    private record CalendarField(String duckDbName, ToLongFunction<LocalDate> read) {}

    private static final CalendarField DAY_OF_WEEK =
            new CalendarField("dayofweek", date -> date.getDayOfWeek().getValue() % 7);
    private static final CalendarField DAY_OF_YEAR = new CalendarField("dayofyear", LocalDate::getDayOfYear);
    private static final CalendarField WEEK = new CalendarField("week", IsoFields.WEEK_OF_WEEK_BASED_YEAR::getFrom);
    private static final CalendarField YEAR_OF_WEEK = new CalendarField("isoyear", IsoFields.WEEK_BASED_YEAR::getFrom);

    /** The fields that DATE_PART reads but that are no {@link DatePart}. */
    private static final Map<String, CalendarField> OTHER_FIELDS = Map.ofEntries(
            Map.entry("DAYOFWEEK", DAY_OF_WEEK),
            Map.entry("DOW", DAY_OF_WEEK),
            Map.entry(
                    "DAYOFWEEKISO",
                    new CalendarField("isodow", date -> date.getDayOfWeek().getValue())),
            Map.entry("DAYOFYEAR", DAY_OF_YEAR),
            Map.entry("DOY", DAY_OF_YEAR),
            Map.entry("WEEKISO", WEEK),
            Map.entry("YEAROFWEEK", YEAR_OF_WEEK),
            Map.entry("YEAROFWEEKISO", YEAR_OF_WEEK));

    private DateFunctions() {}

    static void addTo(FunctionRegistry registry) {
        registry.define(
                "CURRENT_TIMESTAMP LOCALTIMESTAMP GETDATE",
                0,
                1,
                call -> call.cast(now(call), new Timestamp(precision(call), true)));
        registry.define("CURRENT_TIME LOCALTIME", 0, 1, call -> call.cast(now(call), new Time(precision(call))));
        registry.define("CURRENT_DATE", 0, 0, call -> call.cast(now(call), DATE));
        registry.define("SYSDATE", 0, 0, call -> Calls.retyped(now(call), TIMESTAMP));
        registry.defineWithDatePart(
                "DATEADD TIMEADD TIMESTAMPADD",
                3,
                call -> DateArithmetic.add(unit(call), call.get(1), call.temporal(2), call.zone()));
        registry.defineWithDatePart(
                "DATEDIFF TIMEDIFF TIMESTAMPDIFF",
                3,
                call -> DateArithmetic.difference(unit(call), call.temporal(1), call.temporal(2), call.zone()));
        registry.defineWithDatePart(
                "DATE_TRUNC", 2, call -> DateArithmetic.truncate(unit(call), call.temporal(1), call.zone()));
        registry.defineWithDatePart("DATE_PART", 2, DateFunctions::datePart);
        for (String name : ("YEAR QUARTER MONTH WEEK WEEKOFYEAR WEEKISO DAY DAYOFMONTH DAYOFWEEK DAYOFWEEKISO DAYOFYEAR"
                        + " YEAROFWEEK YEAROFWEEKISO HOUR MINUTE SECOND")
                .split(" ", -1)) {
            registry.define(name, 1, 1, call -> part(name, call.temporal(0), call.zone()));
        }
        registry.define("DAYNAME", 1, 1, call -> ConversionFunctions.formatTemporal(date(call), "DY", call.zone()));
        registry.define("MONTHNAME", 1, 1, call -> ConversionFunctions.formatTemporal(date(call), "MON", call.zone()));
        registry.define(
                "LAST_DAY",
                1,
                1,
                call -> DateArithmetic.ofDate(
                        DATE,
                        date(call),
                        date -> date.with(TemporalAdjusters.lastDayOfMonth()).toEpochDay(),
                        DateArithmetic.daysSql("last_day(" + DateArithmetic.dateSql("{0}") + ")")));
        registry.define("DATE_FROM_PARTS DATEFROMPARTS", 3, 3, DateFunctions::dateFromParts);
    }

    /** In a query, the time at which it began. In a COPY, the time at which each batch is evaluated. */
    private static Term now(Arguments call) {
        ZoneId zone = call.zone();
        QuerySession session = call.context().session();
        if (session != null) {
            return new Term.Literal(INSTANT, session.queryStart().atZone(zone));
        }
        return new Call(
                INSTANT,
                List.of(),
                none -> (batch, skipped) ->
                        new ConstantOperation(INSTANT, batch.now().atZone(zone)).evaluate(batch, skipped));
    }

    private static DatePart unit(Arguments call) {
        return DatePart.named(call.literalText(0));
    }

    private static Term date(Arguments call) {
        return DateArithmetic.toDate(DatePart.DAY, call.temporal(0), call.zone());
    }

    private static int precision(Arguments call) {
        return call.literalNumberOr(0, 0, 9, ColumnType.MICROSECONDS);
    }

    private static Term datePart(Arguments call) {
        String word = call.literalText(0).toUpperCase(Locale.ROOT);
        return switch (word) {
            case "TIMEZONE_HOUR", "TZH" -> TimeZoneFunctions.offsetHours(call);
            case "TIMEZONE_MINUTE", "TZM" -> TimeZoneFunctions.offsetMinutes(call);
            default -> part(word, call.temporal(1), call.zone());
        };
    }

    private static Term part(String word, Term temporal, ZoneId zone) {
        CalendarField field = OTHER_FIELDS.get(word);
        if (field != null) {
            return read(field, DatePart.DAY, temporal, zone);
        }
        if (word.matches("EPOCH|" + EPOCH_PREFIX + "(MILLI|MICRO|NANO)?SECONDS?")) {
            DatePart unit =
                    word.equals("EPOCH") ? DatePart.SECOND : DatePart.named(word.substring(EPOCH_PREFIX.length()));
            return DateArithmetic.sinceEpoch(unit, temporal);
        }
        DatePart part = DatePart.named(word);
        return switch (part) {
            case YEAR -> read(new CalendarField("year", LocalDate::getYear), part, temporal, zone);
            case QUARTER ->
                read(new CalendarField("quarter", IsoFields.QUARTER_OF_YEAR::getFrom), part, temporal, zone);
            case MONTH -> read(new CalendarField("month", LocalDate::getMonthValue), part, temporal, zone);
            case WEEK -> read(WEEK, part, temporal, zone);
            case DAY -> read(new CalendarField("day", LocalDate::getDayOfMonth), part, temporal, zone);
            case HOUR -> DateArithmetic.clockField(part, DatePart.DAY, temporal, zone);
            case MINUTE -> DateArithmetic.clockField(part, DatePart.HOUR, temporal, zone);
            case SECOND -> DateArithmetic.clockField(part, DatePart.MINUTE, temporal, zone);
            case NANOSECOND -> DateArithmetic.clockField(part, DatePart.SECOND, temporal, zone);
            case MILLISECOND, MICROSECOND ->
                throw SqlException.invalid(part + " cannot be extracted. Divide NANOSECOND instead.");
        };
    }

    private static Term read(CalendarField field, DatePart part, Term temporal, ZoneId zone) {
        return DateArithmetic.ofDate(
                INT,
                DateArithmetic.toDate(part, temporal, zone),
                field.read(),
                field.duckDbName() + DateArithmetic.dateSql("{0}"));
    }

    private static Term dateFromParts(Arguments call) {
        List<Term> parts = List.of(call.whole(0), call.whole(1), call.whole(2));
        return Calls.map(DATE, parts, row -> dateOfParts(row).atStartOfDay(ZoneOffset.UTC))
                .withSql(Templates.unless(
                        DateArithmetic.daysSql("make_date({0}, 1, 1) + to_months({1}::INTEGER - 1)") + " + {2} - 1",
                        Templates.outside(parts, 0, 200, 9800),
                        Templates.outside(parts, 1, -1000, 1000),
                        Templates.outside(parts, 2, -10_000, 10_000)));
    }

    /** The date of the first three arguments. A month or day that is out of range carries over. */
    static LocalDate dateOfParts(Row row) {
        return LocalDate.of(Math.toIntExact(row.whole(0)), 1, 1)
                .plusMonths(Math.subtractExact(row.whole(1), 1))
                .plusDays(Math.subtractExact(row.whole(2), 1));
    }
}
