package dev.penstock.query.terms;

import dev.penstock.copy.functions.terms.TypeRules;
import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.types.ColumnType;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBWritableVector;

/** How a column crosses into DuckDB, whose functions take only a few types. */
public enum Transfer {
    LONG(DuckDBColumnType.BIGINT),
    DAYS(DuckDBColumnType.BIGINT),
    /** A decimal whose digits fit a long, which is much quicker to pass than a BigDecimal. */
    SHORT_DECIMAL(DuckDBColumnType.BIGINT),
    WIDE_DECIMAL(DuckDBColumnType.HUGEINT),
    DOUBLE(DuckDBColumnType.DOUBLE),
    BOOLEAN(DuckDBColumnType.BOOLEAN),
    TEXT(DuckDBColumnType.VARCHAR),
    HEX(DuckDBColumnType.VARCHAR);

    private static final int DIGITS_IN_LONG = 18;

    public final DuckDBColumnType vectorType;

    Transfer(DuckDBColumnType vectorType) {
        this.vectorType = vectorType;
    }

    public static Transfer of(ColumnType type) {
        if (type instanceof ColumnType.Decimal decimal) {
            return decimal.precision() <= DIGITS_IN_LONG ? SHORT_DECIMAL : WIDE_DECIMAL;
        }
        if (type instanceof ColumnType.Date) {
            return DAYS;
        }
        if (type instanceof ColumnType.Real) {
            return DOUBLE;
        }
        if (type instanceof ColumnType.Bool) {
            return BOOLEAN;
        }
        if (type instanceof ColumnType.Binary) {
            return HEX;
        }
        return type instanceof ColumnType.Text || type instanceof ColumnType.Json ? TEXT : LONG;
    }

    /** The column's value, given what crossed. */
    public Term restore(Term crossed) {
        ColumnType type = crossed.type();
        return switch (this) {
            case SHORT_DECIMAL, WIDE_DECIMAL -> {
                Term digits = Term.of(
                        type,
                        "%s::DECIMAL(%d,0)",
                        crossed,
                        this == SHORT_DECIMAL ? DIGITS_IN_LONG : TypeRules.MAX_PRECISION);
                yield Arithmetic.scaled(digits, TypeRules.scale(type), type);
            }
            case HEX -> Term.of(type, "unhex(%s)", crossed);
            default -> crossed;
        };
    }

    public void write(Column column, int first, int count, DuckDBWritableVector vector) {
        if (column instanceof TextColumn text) {
            vector.setStringUtf8Batch(0, strings(text, first, count));
            return;
        }
        for (int slot = 0; slot < count; slot++) {
            int row = first + slot;
            if (column.isNull(row)) {
                vector.setNull(slot);
            } else if (column instanceof FixedColumn fixed) {
                writeFixed(fixed, row, vector, slot);
            } else {
                vector.setBoolean(slot, ((BooleanColumn) column).get(row));
            }
        }
    }

    private void writeFixed(FixedColumn column, int row, DuckDBWritableVector vector, int slot) {
        switch (this) {
            case DAYS -> vector.setLong(slot, column.getInt(row));
            // A decimal is two longs, the low one first.
            case SHORT_DECIMAL -> vector.setLong(slot, column.getLong(2 * row));
            case WIDE_DECIMAL -> vector.setHugeInt(slot, column.getUnscaled(row));
            case DOUBLE -> vector.setDouble(slot, column.getDouble(row));
            default -> vector.setLong(slot, column.getLong(row));
        }
    }

    private byte[][] strings(TextColumn column, int first, int count) {
        byte[][] strings = new byte[count][];
        for (int slot = 0; slot < count; slot++) {
            int row = first + slot;
            if (!column.isNull(row)) {
                strings[slot] = this == HEX
                        ? HexFormat.of()
                                .formatHex(column.bytes(), column.start(row), column.end(row))
                                .getBytes(StandardCharsets.US_ASCII)
                        : Arrays.copyOfRange(column.bytes(), column.start(row), column.end(row));
            }
        }
        return strings;
    }
}
