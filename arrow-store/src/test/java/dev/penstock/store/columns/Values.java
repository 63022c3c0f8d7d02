package dev.penstock.store.columns;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.penstock.store.types.ColumnType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Columns as plain lists. A binary value is a string with a character per byte. */
public final class Values {
    public static final List<ColumnType> EVERY_TYPE = List.of(
            ColumnType.Whole.INT,
            new ColumnType.Decimal(38, 4),
            new ColumnType.Real(),
            new ColumnType.Bool(),
            ColumnType.Binary.BINARY,
            ColumnType.Text.VARCHAR,
            new ColumnType.Date(),
            new ColumnType.Time(6),
            new ColumnType.Time(9),
            new ColumnType.Timestamp(6, false),
            new ColumnType.Timestamp(9, true),
            new ColumnType.Json(ColumnType.Json.Kind.VARIANT));

    private static final List<Long> LONGS = List.of(Long.MIN_VALUE, -1L, 0L, Long.MAX_VALUE);
    private static final List<Double> DOUBLES =
            List.of(Double.NaN, -0.0, 0.0, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, Double.MIN_VALUE);
    private static final List<String> TEXTS = List.of("", "a", "a\0", "é😀", "12345678", "123456789", "x".repeat(40));

    private Values() {}

    /** A value, often an extreme one, or null. */
    public static Object random(ColumnType type, Random random) {
        if (random.nextInt(5) == 0) {
            return null;
        }
        if (type instanceof ColumnType.Decimal) {
            BigInteger digits = new BigInteger(random.nextInt(126), random);
            return random.nextBoolean() ? digits : digits.negate();
        }
        if (type instanceof ColumnType.Real) {
            return random.nextInt(4) == 0 ? oneOf(DOUBLES, random) : random.nextGaussian();
        }
        if (type instanceof ColumnType.Bool) {
            return random.nextBoolean();
        }
        if (type instanceof ColumnType.Binary) {
            return noise(random.nextInt(40), random);
        }
        if (type instanceof ColumnType.Text) {
            return oneOf(TEXTS, random);
        }
        if (type instanceof ColumnType.Json) {
            return "[" + random.nextInt() + "]";
        }
        if (type instanceof ColumnType.Date) {
            return random.nextInt(-100_000, 100_000);
        }
        if (type instanceof ColumnType.Time) {
            return random.nextLong(86_400_000_000L);
        }
        return random.nextInt(4) == 0 ? oneOf(LONGS, random) : random.nextLong();
    }

    public static String noise(int length, Random random) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return new String(bytes, ISO_8859_1);
    }

    public static void append(Column column, ColumnType type, Object value) {
        if (value == null) {
            column.appendNull();
        } else if (column instanceof BooleanColumn booleans) {
            booleans.append((Boolean) value);
        } else if (type instanceof ColumnType.Binary) {
            byte[] bytes = ((String) value).getBytes(ISO_8859_1);
            ((TextColumn) column).append(bytes, 0, bytes.length);
        } else if (value instanceof String text) {
            ((TextColumn) column).append(text);
        } else if (value instanceof BigInteger digits) {
            ((FixedColumn) column).appendUnscaled(digits);
        } else if (value instanceof Double real) {
            ((FixedColumn) column).appendDouble(real);
        } else if (value instanceof Integer days) {
            ((FixedColumn) column).appendInt(days);
        } else {
            ((FixedColumn) column).appendLong((Long) value);
        }
    }

    public static Column column(ColumnType type, List<?> values) {
        Column column = Column.of(type);
        values.forEach(value -> append(column, type, value));
        return column;
    }

    public static List<Object> of(Column column, ColumnType type) {
        List<Object> values = new ArrayList<>();
        IntStream.range(0, column.size())
                .forEach(row -> values.add(column.isNull(row) ? null : get(column, type, row)));
        return values;
    }

    private static Object get(Column column, ColumnType type, int row) {
        if (column instanceof BooleanColumn booleans) {
            return booleans.get(row);
        }
        if (column instanceof TextColumn text) {
            return type instanceof ColumnType.Binary
                    ? new String(text.bytes(), text.start(row), text.end(row) - text.start(row), ISO_8859_1)
                    : text.getString(row);
        }
        FixedColumn fixed = (FixedColumn) column;
        if (type instanceof ColumnType.Decimal) {
            return fixed.getUnscaled(row);
        }
        if (type instanceof ColumnType.Real) {
            return fixed.getDouble(row);
        }
        if (type instanceof ColumnType.Date) {
            return fixed.getInt(row);
        }
        return fixed.getLong(row);
    }

    private static <T> T oneOf(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
