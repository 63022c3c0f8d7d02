package dev.penstock.expressions.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.text.TextValues;
import dev.penstock.store.columns.Column;
import java.util.Arrays;

/** Converts JSON's true and false to 1 and 0. For speed, it looks for them only where the number parser fails. */
final class BooleansAsNumbers implements Converter {
    private static final byte[][] LITERALS = {"false".getBytes(UTF_8), "true".getBytes(UTF_8)};

    private final Converter numbers;
    private final TextValues digits = new TextValues();

    BooleansAsNumbers(Converter numbers) {
        this.numbers = numbers;
        digits.reset(Arrays.copyOf("01".getBytes(UTF_8), 64), 2, true);
        digits.set(0, 0, 1);
        digits.set(1, 1, 2);
    }

    @Override
    public void appendRun(TextValues values, int first, int end, Column target) {
        int base = target.size() - first;
        for (int row = first; row < end; row = target.size() - base) {
            int digit = digitOf(values, row);
            if (digit >= 0) {
                numbers.appendRun(digits, digit, digit + 1, target);
                continue;
            }
            try {
                numbers.appendRun(values, row, end, target);
            } catch (BadValueException error) {
                if (digitOf(values, target.size() - base) < 0) {
                    throw error;
                }
            }
        }
    }

    private static int digitOf(TextValues values, int row) {
        for (int digit = 0; digit < LITERALS.length; digit++) {
            byte[] literal = LITERALS[digit];
            if (Arrays.equals(values.bytes(), values.start(row), values.end(row), literal, 0, literal.length)) {
                return digit;
            }
        }
        return -1;
    }
}
