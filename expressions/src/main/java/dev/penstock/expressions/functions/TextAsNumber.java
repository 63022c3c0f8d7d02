package dev.penstock.expressions.functions;

import ch.randelshofer.fastdoubleparser.JavaBigDecimalParser;
import dev.penstock.expressions.kernels.Results;
import dev.penstock.expressions.kernels.Row;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.ZoneOffset;
import java.util.List;

/** Converts text or a VARIANT that stands beside an exact number, without silently rounding it to the common scale. */
final class TextAsNumber {
    /** Handles a value whose decimals do not all fit. The sign says on which side of the rounded value it lies. */
    private interface Inexact {
        BigDecimal resolve(Row row, BigDecimal rounded, int sign);
    }

    private TextAsNumber() {}

    /** A value that has more decimals than the type is an error. */
    static Term exactly(Term term, ColumnType type) {
        return convert(term, type, (row, rounded, sign) -> {
            throw new BadValueException(
                    "100038",
                    "22018",
                    "Numeric value " + row.quoted(1) + " has more than the " + TypeRules.scale(type)
                            + " decimals that text keeps beside an exact number. Cast the text to FLOAT, or to a NUMBER of the scale you want.");
        });
    }

    /**
     * A value that has more decimals than the type gets a last digit other than 0 or 5. It then compares with any number
     * of a smaller scale, and rounds to any smaller scale, as the exact value would.
     */
    static Term keepingOrder(Term term, ColumnType type) {
        return convert(
                term,
                type,
                (row, rounded, sign) ->
                        rounded.unscaledValue().mod(BigInteger.valueOf(5)).signum() == 0
                                ? rounded.add(BigDecimal.valueOf(sign, rounded.scale()))
                                : rounded);
    }

    private static Term convert(Term term, ColumnType type, Inexact inexact) {
        Term text = Casts.toText(term, ZoneOffset.UTC);
        Term rounded = term.type() instanceof Json
                ? Casts.parseJsonScalar(text, type, ZoneOffset.UTC)
                : Casts.cast(text, type);
        int scale = TypeRules.scale(type);
        return Calls.of(type, List.of(rounded, text), (row, result) -> {
            int sign = mayHaveMoreDecimals(row, scale)
                    ? JavaBigDecimalParser.parseBigDecimal(digitsOf(row)).compareTo(row.decimal(0))
                    : 0;
            if (sign == 0) {
                row.copy(0, result);
            } else {
                Results.append(type, inexact.resolve(row, row.decimal(0), sign), result);
            }
        });
    }

    /** The text, which has already converted to a number, with its exponent kept within what BigDecimal can hold. */
    private static String digitsOf(Row row) {
        return row.text(1).strip().replaceFirst("([eE][-+]?)0*+[0-9]{10,}+", "$1999999999");
    }

    private static boolean mayHaveMoreDecimals(Row row, int scale) {
        byte[] text = row.bytes(1);
        int end = row.end(1);
        for (int at = row.start(1); at < end; at++) {
            // The last byte is left out because true and false end in an e.
            boolean isExponent = (text[at] | 0x20) == 'e' && at < end - 1;
            if (isExponent || (text[at] == '.' && end - at - 1 > scale)) {
                return true;
            }
        }
        return false;
    }
}
