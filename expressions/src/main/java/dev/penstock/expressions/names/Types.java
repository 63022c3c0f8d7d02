package dev.penstock.expressions.names;

import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.TypeName;
import dev.penstock.store.types.ColumnType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Resolves Snowflake's type names, and their synonyms, to column types. */
public final class Types {
    private static final int MAX_DIGITS = 38;
    private static final int DIGITS_IN_INT64 = 18;
    private static final int MAX_CHARACTERS = 134_217_728;
    private static final int MAX_BYTES = 67_108_864;

    private record Family(int maxArguments, Function<TypeName, ColumnType> resolver) {}

    private static final Map<String, Family> FAMILIES = new LinkedHashMap<>();

    static {
        define(0, name -> ColumnType.Whole.INT, "INT", "INTEGER", "BIGINT", "SMALLINT", "TINYINT", "BYTEINT");
        define(2, Types::number, "NUMBER", "DECIMAL", "DEC", "NUMERIC");
        define(0, name -> new ColumnType.Real(), "FLOAT", "FLOAT4", "FLOAT8", "DOUBLE", "DOUBLE PRECISION", "REAL");
        define(0, name -> new ColumnType.Bool(), "BOOLEAN");
        define(1, Types::binary, "BINARY", "VARBINARY");
        define(1, name -> text(name, 1), "CHAR", "CHARACTER", "NCHAR");
        define(
                1,
                name -> text(name, ColumnType.Text.VARCHAR.maxCharacters()),
                "VARCHAR",
                "STRING",
                "TEXT",
                "VARCHAR2",
                "NVARCHAR",
                "NVARCHAR2",
                "CHAR VARYING",
                "CHARACTER VARYING",
                "NCHAR VARYING");
        define(0, name -> new ColumnType.Date(), "DATE");
        define(1, name -> new ColumnType.Time(timePrecision(name)), "TIME");
        define(
                1,
                name -> new ColumnType.Timestamp(timePrecision(name), false),
                "TIMESTAMP",
                "DATETIME",
                "TIMESTAMP_NTZ",
                "TIMESTAMPNTZ",
                "TIMESTAMP WITHOUT TIME ZONE");
        define(
                1,
                name -> new ColumnType.Timestamp(timePrecision(name), true),
                "TIMESTAMP_LTZ",
                "TIMESTAMPLTZ",
                "TIMESTAMP WITH LOCAL TIME ZONE");
        define(
                1,
                name -> new ColumnType.TimestampTz(timePrecision(name)),
                "TIMESTAMP_TZ",
                "TIMESTAMPTZ",
                "TIMESTAMP WITH TIME ZONE");
        define(0, name -> new ColumnType.Json(ColumnType.Json.Kind.valueOf(name.name())), "VARIANT", "OBJECT", "ARRAY");
    }

    private Types() {}

    public static ColumnType resolve(TypeName name) {
        Family family = FAMILIES.get(name.name());
        if (family == null) {
            throw SqlException.invalid(
                    "Unsupported data type '" + name.name() + "'."
                            + Suggestions.didYouMean(name.name(), FAMILIES.keySet()),
                    name.position());
        }
        if (name.arguments().size() > family.maxArguments()) {
            String allowed = List.of("no numbers", "at most one number", "at most two numbers")
                    .get(family.maxArguments());
            throw SqlException.invalid(name.name() + " takes " + allowed + " in parentheses.", name.position());
        }
        return family.resolver().apply(name);
    }

    private static void define(int maxArguments, Function<TypeName, ColumnType> resolver, String... names) {
        for (String name : names) {
            FAMILIES.put(name, new Family(maxArguments, resolver));
        }
    }

    private static ColumnType number(TypeName name) {
        int precision = argument(name, 0, "precision", 1, MAX_DIGITS).orElse(MAX_DIGITS);
        int scale = argument(name, 1, "scale", 0, Math.min(precision, MAX_DIGITS - 1))
                .orElse(0);
        return scale == 0 && precision <= DIGITS_IN_INT64
                ? new ColumnType.Whole(precision)
                : new ColumnType.Decimal(precision, scale);
    }

    private static ColumnType text(TypeName name, int defaultLength) {
        return new ColumnType.Text(
                argument(name, 0, "length", 1, MAX_CHARACTERS).orElse(defaultLength));
    }

    private static ColumnType binary(TypeName name) {
        return argument(name, 0, "length", 1, MAX_BYTES)
                .map(ColumnType.Binary::new)
                .orElse(ColumnType.Binary.BINARY);
    }

    private static int timePrecision(TypeName name) {
        return argument(name, 0, "precision", 0, 9).orElse(ColumnType.MICROSECONDS);
    }

    private static Optional<Integer> argument(TypeName name, int index, String meaning, int min, int most) {
        Optional<Integer> stated = name.arguments().stream().skip(index).findFirst();
        if (stated.filter(value -> value < min || value > most).isPresent()) {
            throw SqlException.invalid(
                    "The " + meaning + " of " + name.name() + " must be from " + min + " to " + most + ".",
                    name.position());
        }
        return stated;
    }
}
