package dev.penstock.expressions.functions;

import dev.penstock.expressions.kernels.Row;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Timestamp;
import dev.penstock.store.types.ColumnType.TimestampTz;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** CONVERT_TIMEZONE, and the parts of other functions that deal with a time zone or an offset. */
final class TimeZoneFunctions {
    private TimeZoneFunctions() {}

    static void addTo(FunctionRegistry registry) {
        registry.define("CONVERT_TIMEZONE", 2, 3, call -> call.size() == 2 ? showInZone(call) : betweenZones(call));
    }

    /** A TIMESTAMP_NTZ with the offset of the zone that an argument names, or of the session's if there is none. */
    static Term atZone(Term wall, Arguments call, int zoneIndex) {
        ColumnType type = new TimestampTz(timestampPrecision(wall));
        if (zoneIndex >= call.size()) {
            return call.cast(wall, type);
        }
        Function<Row, ZoneId> zone = zoneArgument(call, zoneIndex, 1);
        return Calls.map(type, List.of(wall, call.text(zoneIndex)), row -> {
            LocalDateTime local = row.dateTime(0).toLocalDateTime();
            return local.atZone(zone.apply(row).getRules().getOffset(local));
        });
    }

    static Term offsetHours(Arguments datePart) {
        return Calls.ofLong(TypeRules.INT, List.of(offsetSeconds(datePart)), row -> row.whole(0) / 3600)
                .withSql("{0} // 3600")
                .neverFailing();
    }

    /** The minutes beyond the whole hours. Both have the sign of the offset. */
    static Term offsetMinutes(Arguments datePart) {
        return Calls.ofLong(TypeRules.INT, List.of(offsetSeconds(datePart)), row -> row.whole(0) / 60 % 60)
                .withSql("{0} // 60 % 60")
                .neverFailing();
    }

    private static Term offsetSeconds(Arguments datePart) {
        Term value = datePart.get(1);
        if (TypeRules.isTemporal(value.type()) && !TypeRules.isZoned(value.type())) {
            throw datePart.wrong(1, "a TIMESTAMP_TZ or TIMESTAMP_LTZ, since a " + value.type() + " has no offset");
        }
        return TimestampOffsets.offsetSeconds(datePart.cast(value, new TimestampTz(timestampPrecision(value))));
    }

    /** The time zone that an argument names. The kernel's row has that argument at {@code rowIndex}. */
    private static Function<Row, ZoneId> zoneArgument(Arguments call, int index, int rowIndex) {
        if (call.isLiteralText(index)) {
            ZoneId zone = literalZone(call, index);
            return row -> zone;
        }
        return row -> zoneNamed(row.text(rowIndex))
                .orElseThrow(() -> row.refuse(rowIndex, "is no time zone. Use a name such as 'Europe/Paris'."));
    }

    /** The same instant, with the offset that the zone had at that instant. */
    private static Term showInZone(Arguments call) {
        TimestampTz type = new TimestampTz(timestampPrecision(call.get(1)));
        Term instant = call.cast(call.get(1), type.instantType());
        if (call.isLiteralText(0)) {
            return Casts.cast(instant, type, literalZone(call, 0));
        }
        Function<Row, ZoneId> zone = zoneArgument(call, 0, 0);
        return Calls.map(type, List.of(call.text(0), instant), row -> row.dateTime(1, zone.apply(row)));
    }

    private static Term betweenZones(Arguments call) {
        ColumnType type = new Timestamp(timestampPrecision(call.get(2)), false);
        Function<Row, ZoneId> source = zoneArgument(call, 0, 0);
        Function<Row, ZoneId> target = zoneArgument(call, 1, 1);
        return Calls.map(
                type,
                List.of(call.text(0), call.text(1), call.cast(call.get(2), type)),
                row -> row.dateTime(2)
                        .toLocalDateTime()
                        .atZone(source.apply(row))
                        .withZoneSameInstant(target.apply(row)));
    }

    private static int timestampPrecision(Term term) {
        return TypeRules.isTimestamp(term.type()) ? TypeRules.precision(term.type()) : ColumnType.MICROSECONDS;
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
