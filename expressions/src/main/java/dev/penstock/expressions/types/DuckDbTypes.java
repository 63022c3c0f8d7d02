package dev.penstock.expressions.types;

import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Binary;
import dev.penstock.store.types.ColumnType.Bool;
import dev.penstock.store.types.ColumnType.Decimal;
import dev.penstock.store.types.ColumnType.Real;
import dev.penstock.store.types.ColumnType.Whole;
import java.math.BigDecimal;

/** The DuckDB type that holds each of Penstock's types. */
public final class DuckDbTypes {
    private DuckDbTypes() {}

    /**
     * Dates and times are held as the store's counts in a BIGINT, because DuckDB's own types drop nanoseconds. A
     * TIMESTAMP_TZ is the 128-bit integer that its column holds.
     */
    public static String name(ColumnType type) {
        if (type instanceof ColumnType.TimestampTz) {
            return "HUGEINT";
        }
        if (type instanceof Whole || TypeRules.isTemporal(type)) {
            return "BIGINT";
        }
        if (type instanceof Decimal decimal) {
            return "DECIMAL(" + decimal.precision() + "," + decimal.scale() + ")";
        }
        if (type instanceof Real) {
            return "DOUBLE";
        }
        if (type instanceof Bool) {
            return "BOOLEAN";
        }
        return type instanceof Binary ? "BLOB" : "VARCHAR";
    }

    /** SQL that turns a DECIMAL of scale 0, which holds a number's unscaled digits, into that number. */
    public static String withScale(String digits, int scale, ColumnType target) {
        String unit = BigDecimal.ONE.movePointLeft(scale).toPlainString();
        return "(" + digits + " * '" + unit + "'::DECIMAL(" + Math.max(scale, 1) + "," + scale + "))::" + name(target);
    }
}
