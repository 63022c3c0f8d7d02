package dev.penstock.expressions.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.penstock.expressions.text.Fields.Parser;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NumbersTest {
    private static final int ROUNDS = 60_000;

    private final Fields fields = new Fields();
    private final Random random = fields.random;
    private final Parser<Long> whole = new LongParser(NumberStyle.PLAIN, 19)::parse;
    private final Parser<Double> doubles = new DoubleParser(NumberStyle.PLAIN)::parse;

    @Test
    void wholeNumbersEqualBigDecimals() {
        for (int round = 0; round < ROUNDS; round++) {
            int precision = 1 + random.nextInt(19);
            String text = number(21);
            BigDecimal exact = new BigDecimal(text);
            BigInteger integer = exact.toBigInteger();
            boolean fits = new BigDecimal(integer).compareTo(exact) == 0
                    && integer.bitLength() < 64
                    && integer.abs().compareTo(BigInteger.TEN.pow(precision)) < 0;
            assertThat(fields.valueOrNull(new LongParser(NumberStyle.PLAIN, precision)::parse, text))
                    .as("%s at precision %d", text, precision)
                    .isEqualTo(fits ? integer.longValue() : null);
        }
    }

    @Test
    void decimalsEqualBigDecimalsRoundedHalfAwayFromZero() {
        for (int round = 0; round < ROUNDS; round++) {
            int precision = 1 + random.nextInt(38);
            int scale = random.nextInt(precision + 1);
            String text = number(random.nextBoolean() ? 10 : 40);
            BigDecimal exact = new BigDecimal(text);
            BigDecimal rounded = exact.setScale(scale, RoundingMode.HALF_UP);
            boolean fits = rounded.precision() <= precision && (scale > 0 || rounded.compareTo(exact) == 0);
            assertThat(fields.valueOrNull(decimals(NumberStyle.PLAIN, precision, scale), text))
                    .as("%s as NUMBER(%d,%d)", text, precision, scale)
                    .isEqualTo(fits ? rounded : null);
        }
    }

    @Test
    void doublesEqualTheJdksBitForBit() {
        for (int round = 0; round < ROUNDS; round++) {
            assertSameDouble(number(12));
            assertSameDouble(number(30));
            assertSameDouble(Double.toString(random.nextGaussian() * 1000));
            assertSameDouble(Double.toString(anyFiniteDouble()));
        }
    }

    @Test
    void doublesHalfwayBetweenNeighboursRoundByTheirVeryLastDigit() {
        for (int round = 0; round < 500; round++) {
            double value = round % 2 == 0 ? anyFiniteDouble() : Double.MIN_VALUE * random.nextInt(Integer.MAX_VALUE);
            BigDecimal halfway = new BigDecimal(value).add(new BigDecimal(Math.ulp(value)).divide(new BigDecimal(2)));
            BigDecimal hair = halfway.ulp().movePointLeft(900);
            assertSameDouble(halfway.toString());
            assertSameDouble(halfway.add(hair).toString());
            assertSameDouble(halfway.subtract(hair).toString());
        }
    }

    @Test
    void allThreeParsersTakeTheSyntaxThatBigDecimalTakes() {
        Parser<BigDecimal> decimals = decimals(NumberStyle.PLAIN, 38, 10);
        for (int round = 0; round < ROUNDS; round++) {
            StringBuilder built = new StringBuilder();
            for (int length = random.nextInt(6); length > 0; length--) {
                built.append(fields.pick("0", "1", "0", ".", "-", "+", "e", "d", ":", "/", ","));
            }
            String text = built.toString();
            try {
                double expected = new BigDecimal(text).doubleValue();
                assertThat(fields.parse(doubles, text).doubleValue()).as(text).isEqualTo(expected);
            } catch (NumberFormatException malformed) {
                for (Parser<?> parser : List.of(whole, doubles, decimals)) {
                    assertThat(fields.refusal(parser, text).code()).isEqualTo("100038");
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "12.0, 12",
        "1.2e1, 12",
        "'\t+12\u00A0 ', 12",
        "-0, 0",
        "0e999999999999999999999, 0",
        "1.5E+3, 1500",
        "1e+15, 1000000000000000",
        "1.0E12, 1000000000000",
        "1.23456789012E+11, 123456789012",
        "9223372036854775807, 9223372036854775807",
        "-9223372036854775808, -9223372036854775808"
    })
    void wholeNumbersMayBeSpeltManyWays(String text, long expected) {
        assertThat(fields.parse(whole, text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"nan, NaN", "-NaN, NaN", "' INF ', Infinity", "-inf, -Infinity", "+Infinity, Infinity", "1e-999, 0"})
    void doublesTakeTheSpecialValues(String text, double expected) {
        assertThat(fields.parse(doubles, text)).isEqualByComparingTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1d", "1f", "0x1p3", "1.2345678901234567d", "infinit", "nano", "1_000", "1\n", "١"})
    void doublesRefuseOtherSpellings(String text) {
        assertThat(fields.refusal(doubles, text).code()).isEqualTo("100038");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            . | ,   | -1,234,567.5      | -1234567.5
            . | ,   | 1234567.5         | 1234567.5
            , | .   | 1.234,5           | 1234.5
            , | .   | 1.234             | 1234
            , | " " | 1 234\u00A0567\u202F890,5 | 1234567890.5
            . | '   | 1'234’567         | 1234567
            , | .   | 1,5000000000000000000e3 | 1500
            . | ,   | 12,5              |
            . | ,   | 1,2345            |
            . | ,   | 1234,567          |
            . | ,   | 0,123             |
            . | ,   | ,123              |
            . | ,   | 1,234,            |
            . | ,   | 1.234,567         |
            , | .   | 1.5               |
            """)
    void statedSeparatorsAreObeyedAndGroupsMustBeWellFormed(char point, char groups, String text, Double expected) {
        NumberStyle style = new NumberStyle(point, groups);
        assertThat(fields.valueOrNull(new DoubleParser(style)::parse, text)).isEqualTo(expected);
        assertThat(fields.valueOrNull(decimals(style, 20, 1), text))
                .isEqualTo(
                        expected == null ? null : BigDecimal.valueOf(expected).setScale(1));
    }

    @Test
    void separatorsThatCannotBeToldApartAreRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new NumberStyle('.', '.'))
                .withMessageContaining("DECIMAL_SEPARATOR and THOUSANDS_SEPARATOR are both '.'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            abc         | 100038 | is not recognized. It is not a number; correct it, list it in NULL_IF
            ""          | 100038 | is not recognized. It is empty; list it in NULL_IF
            12.5        | 100038 | is not recognized. It has a fraction, and the column holds whole numbers
            1.23457E+11 | 100038 | is not recognized. It looks like a long number whose last digits a spreadsheet
            1E+12       | 100038 | is not recognized. It looks like a long number whose last digits a spreadsheet
            1e40        | 100039 | is out of range. It
            """)
    void wholeNumberErrorsNameTheCause(String text, String code, String message) {
        for (Parser<?> parser : List.of(whole, decimals(NumberStyle.PLAIN, 38, 0))) {
            BadValueException refusal = fields.refusal(parser, text);
            assertThat(refusal).hasMessageStartingWith("Numeric value '" + text + "' " + message);
            assertThat(refusal.code()).isEqualTo(code);
            assertThat(refusal.failsFile()).isFalse();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"9223372036854775808", "-9223372036854775809", "18446744073709551617"})
    void overflowOfInt64NamesTheWiderType(String text) {
        assertThat(fields.refusal(whole, text)).hasMessageContainingAll("is out of range", "NUMBER(38,0)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,234.5", "12,5", "1.234,5", "-1 234"})
    void foreignSeparatorsNameTheirOptions(String text) {
        for (Parser<?> parser : List.of(whole, doubles, decimals(NumberStyle.PLAIN, 10, 2))) {
            assertThat(fields.refusal(parser, text))
                    .hasMessageContainingAll("THOUSANDS_SEPARATOR", "DECIMAL_SEPARATOR");
        }
    }

    @Test
    @Timeout(10)
    void hugeNumbersAreAnsweredQuickly() {
        Parser<BigDecimal> decimals = decimals(NumberStyle.PLAIN, 10, 2);
        String nines = "9".repeat(1 << 20);
        for (Parser<?> parser : List.of(whole, doubles, decimals)) {
            for (String text : List.of("1e999999999", nines, "1e" + nines)) {
                BadValueException refusal = fields.refusal(parser, text);
                assertThat(refusal.sqlState()).isEqualTo("22003");
                assertThat(refusal.getMessage()).hasSizeLessThan(300);
            }
        }
        assertThat(fields.parse(decimals, "0." + nines)).isEqualTo("1.00");
        assertThat(fields.parse(decimals, "1e-" + nines)).isEqualTo("0.00");
        assertThat(fields.parse(doubles, "0." + "0".repeat(1 << 20) + "5e" + (1 << 20)))
                .isEqualTo(0.5);
    }

    private void assertSameDouble(String text) {
        assertThat(Double.doubleToRawLongBits(fields.parse(doubles, text)))
                .as(text)
                .isEqualTo(Double.doubleToRawLongBits(Double.parseDouble(text)));
    }

    private double anyFiniteDouble() {
        double value = Double.longBitsToDouble(random.nextLong());
        return Double.isFinite(value) ? value : 1;
    }

    private String number(int maxDigits) {
        String fraction = fields.pick("", "", ".0", "." + fields.digits(random.nextInt(maxDigits)));
        String exponent = random.nextInt(5) == 0 ? "e" + random.nextInt(-25, 25) : "";
        return fields.pick("", "", "-", "-", "+") + fields.digits(1 + random.nextInt(maxDigits)) + fraction + exponent;
    }

    private static Parser<BigDecimal> decimals(NumberStyle style, int precision, int scale) {
        DecimalParser decimals = new DecimalParser(style, precision, scale);
        return (bytes, from, to) -> {
            byte[] out = new byte[17];
            decimals.parse(bytes, from, to, out, 1);
            byte[] bigEndian = new byte[16];
            for (int index = 0; index < 16; index++) {
                bigEndian[index] = out[16 - index];
            }
            return new BigDecimal(new BigInteger(bigEndian), scale);
        };
    }
}
