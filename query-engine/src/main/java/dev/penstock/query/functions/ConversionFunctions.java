package dev.penstock.query.functions;

import dev.penstock.copy.text.DateTimeFormat;
import dev.penstock.query.terms.Casts;
import dev.penstock.query.terms.Coercions;
import dev.penstock.query.terms.MomentText;
import dev.penstock.query.terms.Term;
import dev.penstock.query.terms.TypeRules;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import java.util.Map;

/** TO_x and TRY_TO_x. */
final class ConversionFunctions {
    private static final ColumnType ZONED = new ColumnType.Timestamp(ColumnType.MICROSECONDS, true);

    private ConversionFunctions() {}

    static void addTo(Registry registry) {
        for (Casts casts : Casts.values()) {
            String to = casts == Casts.LENIENT ? "TRY_TO_" : "TO_";
            Map.of("BOOLEAN", TypeRules.BOOLEAN, "DOUBLE", TypeRules.REAL, "BINARY", ColumnType.Binary.BINARY)
                    .forEach(
                            (name, type) -> registry.scalar(to + name, 1, 1, call -> casts.convert(call.get(0), type)));
            Map.of(
                            "DATE",
                            TypeRules.DATE,
                            "TIME",
                            new ColumnType.Time(ColumnType.MICROSECONDS),
                            "TIMESTAMP",
                            TypeRules.TIMESTAMP,
                            "TIMESTAMP_NTZ",
                            TypeRules.TIMESTAMP,
                            "TIMESTAMP_LTZ",
                            ZONED,
                            "TIMESTAMP_TZ",
                            ZONED)
                    .forEach((name, type) -> registry.scalar(to + name, 1, 2, call -> temporal(call, casts, type)));
            for (String name : List.of("NUMBER", "DECIMAL", "NUMERIC")) {
                registry.scalar(to + name, 1, 3, call -> number(call, casts));
            }
        }
        registry.scalar("DATE", 1, 2, call -> temporal(call, Casts.STRICT, TypeRules.DATE));
        registry.scalar(
                "TIME", 1, 2, call -> temporal(call, Casts.STRICT, new ColumnType.Time(ColumnType.MICROSECONDS)));
        registry.scalar(
                "TO_VARIANT", 1, 1, call -> Casts.cast(call.get(0), new ColumnType.Json(ColumnType.Json.Kind.VARIANT)));
        registry.scalar("TO_CHAR TO_VARCHAR", 1, 1, call -> Coercions.text(call.get(0)));
        registry.scalar("TO_CHAR TO_VARCHAR", 2, 2, call -> MomentText.format(call.temporal(0), call.literalText(1)));
    }

    private static Term temporal(Arguments call, Casts casts, ColumnType type) {
        if (call.size() == 1) {
            return casts.convert(call.get(0), type);
        }
        String format = call.literalText(1);
        try {
            return casts.parse(
                    Coercions.text(call.get(0)),
                    type,
                    Term.text(DateTimeFormat.of(format).toString()));
        } catch (IllegalArgumentException malformed) {
            throw SqlException.invalid(String.valueOf(malformed.getMessage()));
        }
    }

    private static Term number(Arguments call, Casts casts) {
        int precision = call.size() > 1
                ? call.literalNumber(1, 1, TypeRules.MAX_PRECISION).intValue()
                : TypeRules.MAX_PRECISION;
        int scale = call.size() > 2 ? call.literalNumber(2, 0, precision).intValue() : 0;
        return casts.convert(call.get(0), new ColumnType.Decimal(precision, scale));
    }
}
