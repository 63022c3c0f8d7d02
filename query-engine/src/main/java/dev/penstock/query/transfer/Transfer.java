package dev.penstock.query.transfer;

import dev.penstock.expressions.types.DuckDbTypes;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.store.types.ColumnType;
import org.duckdb.DuckDBColumnType;

/** How a column is passed from Java to DuckDB, whose Java functions can return only a few types. */
public enum Transfer {
    LONG(DuckDBColumnType.BIGINT),
    DAYS(DuckDBColumnType.BIGINT),
    /** A decimal whose digits fit a long, which is much quicker to pass than a BigDecimal. */
    SHORT_DECIMAL(DuckDBColumnType.BIGINT),
    WIDE_DECIMAL(DuckDBColumnType.HUGEINT),
    TIMESTAMP_TZ(DuckDBColumnType.HUGEINT),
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
        if (type instanceof ColumnType.TimestampTz) {
            return TIMESTAMP_TZ;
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

    /** SQL for a column's value, given the SQL for what was transferred. */
    public String restore(String transferred, ColumnType type) {
        return switch (this) {
            case SHORT_DECIMAL, WIDE_DECIMAL -> {
                int digits = this == SHORT_DECIMAL ? DIGITS_IN_LONG : TypeRules.MAX_PRECISION;
                yield DuckDbTypes.withScale(transferred + "::DECIMAL(" + digits + ",0)", TypeRules.scale(type), type);
            }
            case HEX -> "unhex(" + transferred + ")";
            default -> transferred;
        };
    }
}
