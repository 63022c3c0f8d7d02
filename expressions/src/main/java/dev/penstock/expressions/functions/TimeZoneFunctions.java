package dev.penstock.expressions.functions;

import dev.penstock.expressions.kernels.Row;
import dev.penstock.expressions.tree.Term;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Timestamp;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** CONVERT_TIMEZONE. */
final class TimeZoneFunctions {
    private TimeZoneFunctions() {}

    static void addTo(FunctionRegistry registry) {
        registry.define("CONVERT_TIMEZONE", 2, 3, call -> call.size() == 2 ? showInZone(call) : betweenZones(call));
    }

    /** The time zone that an argument names. The kernel's row must have that argument at the same index. */
    static Function<Row, ZoneId> zoneArgument(Arguments call, int index) {
        if (call.isLiteralText(index)) {
            ZoneId zone = literalZone(call, index);
            return row -> zone;
        }
        return row -> zoneNamed(row.text(index))
                .orElseThrow(() -> row.refuse(index, "is no time zone. Use a name such as 'Europe/Paris'."));
    }

    /** The same instant. Values carry no offset, so the zone belongs to the term and has to be a literal. */
    private static Term showInZone(Arguments call) {
        if (!call.isLiteralText(0)) {
            throw call.wrong(
                    0, "text in single quotes. For a zone from a column, use CONVERT_TIMEZONE(source, target, t)");
        }
        ColumnType type = new Timestamp(timestampPrecision(call.get(1)), true);
        return Calls.retyped(call.cast(call.get(1), type), type).inZone(literalZone(call, 0));
    }

    private static Term betweenZones(Arguments call) {
        ColumnType type = new Timestamp(timestampPrecision(call.get(2)), false);
        Function<Row, ZoneId> source = zoneArgument(call, 0);
        Function<Row, ZoneId> target = zoneArgument(call, 1);
        return Calls.map(
                type,
                List.of(call.text(0), call.text(1), call.cast(call.get(2), type)),
                row -> row.dateTime(2)
                        .toLocalDateTime()
                        .atZone(source.apply(row))
                        .withZoneSameInstant(target.apply(row)));
    }

    private static int timestampPrecision(Term term) {
        return term.type() instanceof Timestamp timestamp ? timestamp.precision() : ColumnType.MICROSECONDS;
    }

    static ZoneId literalZone(Arguments call, int index) {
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
