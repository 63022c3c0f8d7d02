package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.BOOLEAN;
import static dev.penstock.expressions.types.TypeRules.DATE;
import static dev.penstock.expressions.types.TypeRules.INSTANT;
import static dev.penstock.expressions.types.TypeRules.REAL;
import static dev.penstock.expressions.types.TypeRules.TIMESTAMP;
import static dev.penstock.expressions.types.TypeRules.TIMESTAMP_TZ;
import static dev.penstock.expressions.types.TypeRules.VARCHAR;

import dev.penstock.expressions.kernels.TemporalFormat;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.text.DateTimeFormat;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Binary;
import dev.penstock.store.types.ColumnType.Decimal;
import dev.penstock.store.types.ColumnType.Time;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;

/** The conversion functions, such as TO_NUMBER and TO_DATE, and their TRY_ forms. */
final class ConversionFunctions {
    private static final ColumnType TIME = new Time(ColumnType.MICROSECONDS);

    private ConversionFunctions() {}

    static void addTo(FunctionRegistry registry) {
        registry.defineWithTry("TO_BOOLEAN", 1, call -> Casts.cast(call.get(0), BOOLEAN));
        registry.defineWithTry("TO_DOUBLE", 2, call -> number(call, REAL));
        registry.defineWithTry("TO_NUMBER TO_DECIMAL TO_NUMERIC", 4, ConversionFunctions::exactNumber);
        registry.defineWithTry("TO_DATE", 2, call -> temporal(call, DATE));
        registry.defineWithTry("TO_TIME", 2, call -> temporal(call, TIME));
        registry.defineWithTry("TO_TIMESTAMP TO_TIMESTAMP_NTZ", 2, call -> temporal(call, TIMESTAMP));
        registry.defineWithTry("TO_TIMESTAMP_LTZ", 2, call -> temporal(call, INSTANT));
        registry.defineWithTry("TO_TIMESTAMP_TZ", 2, call -> temporal(call, TIMESTAMP_TZ));
        registry.define(
                "DATE",
                1,
                2,
                call -> call.size() == 1 && TypeRules.isExact(call.get(0).type())
                        ? Casts.cast(call.text(0), DATE)
                        : temporal(call, DATE));
        registry.define("TIME", 1, 2, call -> temporal(call, TIME));
        registry.define("TO_VARIANT", 1, 1, call -> call.variant(0));
        registry.define("TO_CHAR TO_VARCHAR", 1, 2, call -> call.size() == 1 ? call.text(0) : formatted(call));
    }

    private static Term temporal(Arguments call, ColumnType type) {
        if (call.size() == 1) {
            return call.cast(call.get(0), type);
        }
        if (TypeRules.isTimestamp(type)
                && !call.isLiteralText(1)
                && TypeRules.isNumber(call.get(1).type())) {
            int scale = call.literalNumberOr(1, 0, 9, 0);
            Term count = TypeRules.isNumber(call.get(0).type())
                    ? call.get(0)
                    : Casts.cast(call.get(0), TypeRules.decimal(9));
            return Casts.ofEpoch(
                    count, scale, TypeRules.withPrecision(type, Math.max(scale, ColumnType.MICROSECONDS)), call.zone());
        }
        try {
            return Casts.parse(call.text(0), type, DateTimeFormat.of(call.literalText(1)), call.zone());
        } catch (IllegalArgumentException malformed) {
            throw SqlException.invalid(String.valueOf(malformed.getMessage()));
        }
    }

    private static Term exactNumber(Arguments call) {
        int first = call.isLiteralText(1) ? 2 : 1;
        if (call.size() > first + 2) {
            throw call.wrong(1, "a format in single quotes");
        }
        int precision = call.literalNumberOr(first, 1, TypeRules.MAX_PRECISION, TypeRules.MAX_PRECISION);
        ColumnType type = new Decimal(precision, call.literalNumberOr(first + 1, 0, precision, 0));
        return first == 2 ? number(call, type) : Casts.cast(call.get(0), type);
    }

    private static Term number(Arguments call, ColumnType type) {
        if (call.size() == 1) {
            return Casts.cast(call.get(0), type);
        }
        NumberFormat format = NumberFormat.of(call.literalText(1));
        return Casts.cast(
                Calls.map(
                        VARCHAR,
                        List.of(call.text(0)),
                        row -> format.plainNumber(row.text(0))
                                .orElseThrow(() -> new BadValueException(
                                        "100038",
                                        "22018",
                                        "Numeric value " + row.quoted(0)
                                                + " is not recognized. It does not fit the format '"
                                                + call.literalText(1)
                                                + "'; correct the value or the format."))),
                type);
    }

    private static Term formatted(Arguments call) {
        ColumnType type = call.get(0).type();
        String pattern = call.literalText(1);
        if (type instanceof Binary) {
            return EncodingFunctions.encode(call.get(0), EncodingFunctions.binaryFormat(call));
        }
        if (TypeRules.isNumber(type) || (!TypeRules.isTemporal(type) && NumberFormat.isOne(pattern))) {
            NumberFormat format = NumberFormat.of(pattern);
            return Calls.map(VARCHAR, List.of(call.number(0)), row -> format.write(row.decimal(0)));
        }
        return formatTemporal(call.temporal(0), pattern, call.zone());
    }

    static Term formatTemporal(Term temporal, String pattern, ZoneId zone) {
        DateTimeFormatter format = TemporalFormat.compile(pattern);
        return Calls.map(VARCHAR, List.of(temporal), row -> format.format(row.dateTime(0, zone)));
    }
}
