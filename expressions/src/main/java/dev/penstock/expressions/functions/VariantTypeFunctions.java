package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.ARRAY;
import static dev.penstock.expressions.types.TypeRules.BOOLEAN;
import static dev.penstock.expressions.types.TypeRules.DATE;
import static dev.penstock.expressions.types.TypeRules.INSTANT;
import static dev.penstock.expressions.types.TypeRules.OBJECT;
import static dev.penstock.expressions.types.TypeRules.REAL;
import static dev.penstock.expressions.types.TypeRules.TIMESTAMP;
import static dev.penstock.expressions.types.TypeRules.TIMESTAMP_TZ;
import static dev.penstock.expressions.types.TypeRules.VARCHAR;
import static dev.penstock.expressions.types.TypeRules.VARIANT;

import dev.penstock.expressions.kernels.Row;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Binary;
import dev.penstock.store.types.ColumnType.Decimal;
import dev.penstock.store.types.ColumnType.Real;
import dev.penstock.store.types.ColumnType.Time;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** TYPEOF, the IS_ functions that test what a VARIANT holds, and the AS_ functions that return it if it is of a type. */
final class VariantTypeFunctions {
    private static final Set<String> EXACT_NUMBERS = Set.of("INTEGER", "DECIMAL");
    private static final Set<String> NUMBERS = Set.of("INTEGER", "DECIMAL", "DOUBLE");
    private static final String DATE_TEXT = "[0-9]{4}-[0-9]{2}-[0-9]{2}";
    private static final String TIME_TEXT = "[0-9]{2}:[0-9]{2}:[0-9]{2}([.][0-9]{1,9})?";
    private static final String TIMESTAMP_TEXT = DATE_TEXT + "[ T]" + TIME_TEXT;
    private static final String ZONED_TEXT = TIMESTAMP_TEXT + " ?(Z|[-+][0-9:]{2,5})";

    private VariantTypeFunctions() {}

    static void addTo(FunctionRegistry registry) {
        registry.define(
                "TYPEOF",
                1,
                1,
                call -> Calls.map(
                        VARCHAR,
                        List.of(call.variant(0)),
                        row -> typeOf(call.get(0).type(), row)));
        for (String type : List.of(
                "ARRAY",
                "OBJECT",
                "BOOLEAN",
                "NULL_VALUE",
                "INTEGER",
                "VARCHAR",
                "BINARY",
                "DATE",
                "TIME",
                "TIMESTAMP_NTZ",
                "TIMESTAMP_LTZ",
                "TIMESTAMP_TZ")) {
            defineTest(registry, "IS_" + type, Set.of(type));
        }

        defineTest(registry, "IS_DECIMAL", EXACT_NUMBERS);
        defineTest(registry, "IS_DOUBLE IS_REAL", NUMBERS);
        defineAs(registry, "AS_ARRAY", Set.of("ARRAY"), ARRAY);
        defineAs(registry, "AS_OBJECT", Set.of("OBJECT"), OBJECT);
        defineAs(registry, "AS_BOOLEAN", Set.of("BOOLEAN"), BOOLEAN);
        defineAs(registry, "AS_CHAR AS_VARCHAR", Set.of("VARCHAR"), VARCHAR);
        defineAs(registry, "AS_INTEGER", Set.of("INTEGER"), TypeRules.decimal(0));
        defineAs(registry, "AS_DOUBLE AS_REAL", NUMBERS, REAL);
        registry.define("AS_DECIMAL AS_NUMBER", 1, 3, call -> {
            int precision = call.literalNumberOr(1, 1, TypeRules.MAX_PRECISION, TypeRules.MAX_PRECISION);
            int scale = call.literalNumberOr(2, 0, Math.min(precision, TypeRules.MAX_PRECISION - 1), 0);
            return castIf(
                    call,
                    new Decimal(precision, scale),
                    row -> EXACT_NUMBERS.contains(typeOf(call.get(0).type(), row)));
        });
        defineAsFromString(registry, "AS_BINARY", "([0-9A-F]{2})*+", Binary.BINARY);
        defineAsFromString(registry, "AS_DATE", DATE_TEXT, DATE);
        defineAsFromString(registry, "AS_TIME", TIME_TEXT, new Time(ColumnType.MICROSECONDS));
        defineAsFromString(registry, "AS_TIMESTAMP_NTZ", TIMESTAMP_TEXT, TIMESTAMP);
        defineAsFromString(registry, "AS_TIMESTAMP_LTZ", ZONED_TEXT, INSTANT);
        defineAsFromString(registry, "AS_TIMESTAMP_TZ", ZONED_TEXT, TIMESTAMP_TZ);
    }

    private static void defineAs(FunctionRegistry registry, String names, Set<String> types, ColumnType target) {
        registry.define(
                names,
                1,
                1,
                call -> castIf(
                        call, target, row -> types.contains(typeOf(call.get(0).type(), row))));
    }

    /** A VARIANT holds a date, time or binary value as a string, so these take any valid string of that form. */
    private static void defineAsFromString(FunctionRegistry registry, String names, String form, ColumnType target) {
        Pattern string = Pattern.compile('"' + form + '"');
        registry.define(
                names,
                1,
                1,
                call -> call.get(0).type().getClass() == target.getClass()
                        ? call.cast(call.get(0), target)
                        : Calls.orNull(
                                call.get(0),
                                value -> castIf(
                                        call.withFirst(value),
                                        target,
                                        row -> string.matcher(row.text(0)).matches())));
    }

    /** Casts the first argument's VARIANT where it passes the test, and is NULL elsewhere. */
    private static Term castIf(Arguments call, ColumnType target, Predicate<Row> test) {
        return call.cast(
                Calls.map(VARIANT, List.of(call.variant(0)), row -> test.test(row) ? row.text(0) : null), target);
    }

    private static void defineTest(FunctionRegistry registry, String names, Set<String> types) {
        registry.define(
                names,
                1,
                1,
                call -> Calls.map(
                        BOOLEAN,
                        List.of(call.variant(0)),
                        row -> types.contains(typeOf(call.get(0).type(), row))));
    }

    /** A date, time or binary value becomes a string in JSON, so its type is known only from the declared type. */
    private static String typeOf(ColumnType declared, Row row) {
        if (TypeRules.isTemporal(declared) || declared instanceof Binary) {
            return declared.toString().replaceFirst("\\(.*", "");
        }
        return declared instanceof Real
                ? "DOUBLE"
                : switch (JsonFunctions.first(row)) {
                    case '{' -> "OBJECT";
                    case '[' -> "ARRAY";
                    case '"' -> "VARCHAR";
                    case 't', 'f' -> "BOOLEAN";
                    case 'n' -> "NULL_VALUE";
                    default -> typeOfNumber(row.text(0));
                };
    }

    private static String typeOfNumber(String number) {
        if (number.contains("e") || number.contains("E")) {
            return "DOUBLE";
        }
        return number.matches("-?[0-9]+([.]0+)?") ? "INTEGER" : "DECIMAL";
    }
}
