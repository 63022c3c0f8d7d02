package dev.penstock.copy.rows;

import static java.util.Objects.requireNonNull;

import dev.penstock.expressions.convert.Converter;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.types.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Hands out a column's AUTOINCREMENT values. */
@FunctionalInterface
public interface AutoIncrementSource {
    /** For rows that are not stored, as in a query or a validation. It uses up no values. */
    AutoIncrementSource TRIAL =
            (column, count) -> requireNonNull(column.autoIncrement()).start();

    /** Reserves {@code count} values, and returns the first. */
    long take(TableColumn column, int count);

    /**
     * Appends one value for each row. A value that does not fit the column is reported as an error, and appended as
     * NULL.
     */
    default void append(TableColumn column, int rows, FixedColumn target, Converter.ErrorListener errors) {
        int scale = column.type() instanceof ColumnType.Decimal decimal ? decimal.scale() : 0;
        int digits = column.type() instanceof ColumnType.Decimal decimal
                ? decimal.precision() - scale
                : ((ColumnType.Whole) column.type()).precision();
        long largest = BigInteger.TEN
                .pow(digits)
                .subtract(BigInteger.ONE)
                .min(BigInteger.valueOf(Long.MAX_VALUE))
                .longValue();
        long step = requireNonNull(column.autoIncrement()).step();
        long value = take(column, rows);
        for (int row = 0; row < rows; row++, value += step) {
            if (value > largest || value < -largest) {
                String message = "The AUTOINCREMENT value " + value + " does not fit " + column.name() + ", which is "
                        + column.type() + ".";
                errors.onError(row, new BadValueException("100046", "22003", message, true));
                target.appendNull();
            } else if (column.type() instanceof ColumnType.Whole) {
                target.appendLong(value);
            } else {
                target.appendUnscaled(BigDecimal.valueOf(value).setScale(scale).unscaledValue());
            }
        }
    }
}
