package dev.penstock.expressions.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.expressions.text.BadValue;
import dev.penstock.expressions.text.TextValues;
import dev.penstock.store.columns.Column;
import java.util.Arrays;

/** Reads JSON's true and false as 1 and 0. They are looked for only where the parser has failed, which keeps it quick. */
final class BooleansAsNumbers implements Converter {
    private static final byte[][] SPELLINGS = {"false".getBytes(UTF_8), "true".getBytes(UTF_8)};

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
            } catch (BadValue fault) {
                if (digitOf(values, target.size() - base) < 0) {
                    throw fault;
                }
            }
        }
    }

    private static int digitOf(TextValues values, int row) {
        for (int digit = 0; digit < SPELLINGS.length; digit++) {
            byte[] spelling = SPELLINGS[digit];
            if (Arrays.equals(values.bytes(), values.start(row), values.end(row), spelling, 0, spelling.length)) {
                return digit;
            }
        }
        return -1;
    }
}
