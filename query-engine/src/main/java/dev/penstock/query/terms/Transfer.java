package dev.penstock.query.terms;

import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.store.types.ColumnType;
import org.duckdb.DuckDBColumnType;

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
}
