package dev.penstock.expressions.kernels;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.util.Locale;

/** Converts FLOAT values to decimal digits and to text. */
final class FloatText {
    private FloatText() {}

    /**
     * The shortest decimal that parses back to the same float. Java 17's Double.toString sometimes gives more digits.
     */
    static BigDecimal shortest(double value) {
        if (!Double.isFinite(value)) {
            throw new ArithmeticException();
        }
        return new BigDecimal(NumberOutput.toString(value, true)).stripTrailingZeros();
    }

    /** The number that a float stands for: its exact value where floats are all whole, and else its shortest digits. */
    static BigDecimal toDecimal(double value) {
        return Math.abs(value) >= 0x1p53 && Double.isFinite(value) ? new BigDecimal(value) : shortest(value);
    }

    static String format(double value) {
        if (!Double.isFinite(value)) {
            return Double.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
        }
        BigDecimal digits = shortest(value);
        int exponent = digits.precision() - digits.scale() - 1;
        return exponent >= -4 && exponent < 16
                ? digits.toPlainString()
                : digits.movePointLeft(exponent).stripTrailingZeros().toPlainString()
                        + String.format(Locale.ROOT, "e%+03d", exponent);
    }
}
