package dev.penstock.expressions.functions.library;

import static dev.penstock.expressions.functions.terms.TypeRules.DATE;
import static dev.penstock.expressions.functions.terms.TypeRules.INT;
import static dev.penstock.expressions.functions.terms.TypeRules.TIMESTAMP;

import dev.penstock.expressions.functions.terms.Casts;
import dev.penstock.expressions.functions.terms.Row;
import dev.penstock.expressions.functions.terms.Rowwise;
import dev.penstock.expressions.functions.terms.Term;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Time;
import dev.penstock.store.types.ColumnType.Timestamp;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.time.temporal.TemporalField;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Functions of dates, times and timestamps. Weeks follow ISO 8601, as Snowflake's do by default. */
final class DateFunctions {
    private static final String EPOCH_PREFIX = "EPOCH_";

    /** The parts that can be read but are no unit of time. */
    private static final Map<String, ToLongFunction<ZonedDateTime>> CALENDAR_FIELDS = Map.of(
            "DAYOFWEEK", moment -> moment.getDayOfWeek().getValue() % 7,
            "DOW", moment -> moment.getDayOfWeek().getValue() % 7,
            "DAYOFWEEKISO", moment -> moment.getDayOfWeek().getValue(),
            "DAYOFYEAR", ZonedDateTime::getDayOfYear,
            "DOY", ZonedDateTime::getDayOfYear,
            "WEEKISO", IsoFields.WEEK_OF_WEEK_BASED_YEAR::getFrom,
            "YEAROFWEEK", IsoFields.WEEK_BASED_YEAR::getFrom,
            "YEAROFWEEKISO", IsoFields.WEEK_BASED_YEAR::getFrom);

    private DateFunctions() {}

    static void addTo(Library library) {
        library.define(
                "CURRENT_TIMESTAMP LOCALTIMESTAMP GETDATE",
                0,
                1,
                call -> Casts.cast(Term.now(), new Timestamp(precision(call), true)));
        library.define("CURRENT_TIME LOCALTIME", 0, 1, call -> Casts.cast(Term.now(), new Time(precision(call))));
        library.define("CURRENT_DATE", 0, 0, call -> Casts.cast(Term.now(), DATE));
        library.define("SYSDATE", 0, 0, call -> Term.now().retyped(TIMESTAMP));
        library.define("DATEADD TIMEADD TIMESTAMPADD", 3, 3, call -> unit(call).add(call.get(1), call.temporal(2)));
        library.define(
                "DATEDIFF TIMEDIFF TIMESTAMPDIFF",
                3,
                3,
                call -> unit(call).between(call.temporal(1), call.temporal(2)));
        library.define("DATE_TRUNC", 2, 2, call -> unit(call).truncate(call.temporal(1)));
        library.define("DATE_PART", 2, 2, call -> part(call.literalText(0).toUpperCase(Locale.ROOT), call.temporal(1)));
        library.define(
                "YEAR QUARTER MONTH WEEK WEEKOFYEAR WEEKISO DAY DAYOFMONTH DAYOFWEEK DAYOFWEEKISO DAYOFYEAR"
                        + " YEAROFWEEK YEAROFWEEKISO HOUR MINUTE SECOND",
                1,
                1,
                call -> part(call.function(), call.temporal(0)));
        Map.of("DAYNAME", "DY", "MONTHNAME", "MON")
                .forEach((name, format) -> library.define(
                        name,
                        1,
                        1,
                        call -> library.call(
                                "TO_CHAR", List.of(DatePart.DAY.fit(call.temporal(0)), Term.text(format)))));
        library.define(
                "LAST_DAY",
                1,
                1,
                call -> Rowwise.map(
                        DATE,
                        List.of(DatePart.DAY.fit(call.temporal(0))),
                        row -> row.moment(0).with(TemporalAdjusters.lastDayOfMonth())));
        library.define(
                "DATE_FROM_PARTS",
                3,
                3,
                call -> Rowwise.map(
                        DATE,
                        List.of(call.whole(0), call.whole(1), call.whole(2)),
                        row -> LocalDate.of(Math.toIntExact(row.whole(0)), 1, 1)
                                .plusMonths(row.whole(1) - 1)
                                .plusDays(row.whole(2) - 1)
                                .atStartOfDay(ZoneOffset.UTC)));
        library.define("CONVERT_TIMEZONE", 2, 3, call -> call.size() == 2 ? showInZone(call) : betweenZones(call));
    }

    private static DatePart unit(Arguments call) {
        return DatePart.named(call.literalText(0));
    }

    private static int precision(Arguments call) {
        return call.literalNumberOr(0, 0, 9, ColumnType.MICROSECONDS);
    }

    private static Term part(String word, Term moment) {
        ToLongFunction<ZonedDateTime> calendarField = CALENDAR_FIELDS.get(word);
        if (calendarField != null) {
            return read(DatePart.DAY.fit(moment), calendarField);
        }
        if (word.matches("EPOCH|" + EPOCH_PREFIX + "(MILLI|MICRO|NANO)?SECONDS?")) {
            DatePart unit =
                    word.equals("EPOCH") ? DatePart.SECOND : DatePart.named(word.substring(EPOCH_PREFIX.length()));
            return read(moment, unit::sinceEpoch);
        }
        DatePart part = DatePart.named(word);
        TemporalField field = switch (part) {
            case YEAR -> ChronoField.YEAR;
            case QUARTER -> IsoFields.QUARTER_OF_YEAR;
            case MONTH -> ChronoField.MONTH_OF_YEAR;
            case WEEK -> IsoFields.WEEK_OF_WEEK_BASED_YEAR;
            case DAY -> ChronoField.DAY_OF_MONTH;
            case HOUR -> ChronoField.HOUR_OF_DAY;
            case MINUTE -> ChronoField.MINUTE_OF_HOUR;
            case SECOND -> ChronoField.SECOND_OF_MINUTE;
            case NANOSECOND -> ChronoField.NANO_OF_SECOND;
            case MILLISECOND, MICROSECOND ->
                throw SqlException.invalid(part + " cannot be extracted. Divide NANOSECOND instead.");
        };
        return read(field.isDateBased() ? part.fit(moment) : moment, field::getFrom);
    }

    private static Term read(Term moment, ToLongFunction<ZonedDateTime> field) {
        return Rowwise.of(
                INT,
                List.of(moment),
                (row, result) -> ((FixedColumn) result).appendLong(field.applyAsLong(row.moment(0))));
    }

    /** The same instant. Values carry no offset, so the zone is a property of the term and has to be a literal. */
    private static Term showInZone(Arguments call) {
        Term instant = Casts.cast(call.get(1), new Timestamp(timestampPrecision(call.get(1)), true));
        return instant.withZone(literalZone(call, 0));
    }

    private static Term betweenZones(Arguments call) {
        ColumnType type = new Timestamp(timestampPrecision(call.get(2)), false);
        Function<Row, ZoneId> source = zone(call, 0);
        Function<Row, ZoneId> target = zone(call, 1);
        return Rowwise.map(
                type,
                List.of(call.text(0), call.text(1), Casts.cast(call.get(2), type)),
                row -> row.moment(2)
                        .toLocalDateTime()
                        .atZone(source.apply(row))
                        .withZoneSameInstant(target.apply(row)));
    }

    private static int timestampPrecision(Term moment) {
        return moment.type() instanceof Timestamp timestamp ? timestamp.precision() : ColumnType.MICROSECONDS;
    }

    private static Function<Row, ZoneId> zone(Arguments call, int index) {
        if (call.isLiteralText(index)) {
            ZoneId zone = literalZone(call, index);
            return row -> zone;
        }
        return row -> zoneNamed(row.text(index))
                .orElseThrow(() -> row.refuse(index, "is no time zone. Use a name such as 'Europe/Paris'."));
    }

    private static ZoneId literalZone(Arguments call, int index) {
        return zoneNamed(call.literalText(index))
                .orElseThrow(() -> call.wrong(index, "a time zone, such as 'Europe/Paris'"));
    }

    private static Optional<ZoneId> zoneNamed(String name) {
        try {
            return Optional.of(ZoneId.of(name));
        } catch (DateTimeException unknown) {
            return Optional.empty();
        }
    }
}
