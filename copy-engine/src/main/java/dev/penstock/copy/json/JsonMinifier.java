package dev.penstock.copy.json;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigInteger;
import java.util.BitSet;

/**
 * Rewrites validated JSON in compact, standard form: it drops white space and the members that options remove, quotes
 * NaN and Infinity, and converts octal numbers.
 */
final class JsonMinifier {
    private final byte[] bytes;
    private final JsonOptions options;
    private final BitSet replaced;

    JsonMinifier(byte[] bytes, JsonOptions options, BitSet replaced) {
        this.bytes = bytes;
        this.options = options;
        this.replaced = replaced;
    }

    /** An upper bound on the output's length. At worst, each {@code NaN,} gains two quotes. */
    static int maxLength(int length) {
        return length + length / 2 + 2;
    }

    /** Writes one value, and returns its end position in the target. */
    int write(int from, int to, byte[] target, int targetFrom) {
        boolean dropsMembers = options.stripNulls() || !replaced.isEmpty();
        int used = targetFrom;
        int at = from;
        while (at < to) {
            byte next = bytes[at];
            if (next == '"') {
                int end = Brackets.afterString(bytes, at, to);
                int afterMember = dropsMembers ? afterDroppedMember(end, to) : end;
                if (afterMember == end) {
                    System.arraycopy(bytes, at, target, used, end - at);
                    used += end - at;
                } else if (target[used - 1] == ',') {
                    used--;
                } else if (bytes[afterMember] == ',') {
                    afterMember++;
                }
                at = afterMember;
            } else if (next == '0' && options.octal() && startsOctal(from, at)) {
                int end = afterNumberOrLiteral(at, to);
                byte[] decimal = new BigInteger(new String(bytes, at, end - at, US_ASCII), 8)
                        .toString()
                        .getBytes(US_ASCII);
                System.arraycopy(decimal, 0, target, used, decimal.length);
                used += decimal.length;
                at = end;
            } else if ((next == 'N' || next == 'I' || next == '-') && TokenScanner.nonFiniteAt(bytes, at) > 0) {
                int length = TokenScanner.nonFiniteAt(bytes, at);
                target[used++] = '"';
                System.arraycopy(bytes, at, target, used, length);
                used += length;
                target[used++] = '"';
                at += length;
            } else {
                target[used] = next;
                used += next > ' ' ? 1 : 0;
                at++;
            }
        }
        if (options.replaceInvalid()) {
            Escapes.replaceLoneSurrogates(target, targetFrom, used);
        }
        return used;
    }

    /**
     * If the string ending here is a dropped member's key, the position after that member; otherwise {@code stringEnd}.
     */
    private int afterDroppedMember(int stringEnd, int to) {
        int colon = TokenScanner.afterWhitespace(bytes, stringEnd, to);
        if (colon == to || bytes[colon] != ':') {
            return stringEnd;
        }
        int value = TokenScanner.afterWhitespace(bytes, colon + 1, to);
        if (!replaced.get(value) && !(options.stripNulls() && bytes[value] == 'n')) {
            return stringEnd;
        }
        int end = bytes[value] == '"'
                ? Brackets.afterString(bytes, value, to)
                : Brackets.opens(bytes[value])
                        ? Brackets.afterContainer(bytes, value, to)
                        : afterNumberOrLiteral(value, to);
        return TokenScanner.afterWhitespace(bytes, end, to);
    }

    private int afterNumberOrLiteral(int from, int to) {
        int at = from;
        while (at < to && bytes[at] > ' ' && bytes[at] != ',' && !Brackets.closes(bytes[at])) {
            at++;
        }
        return at;
    }

    /** Whether this zero is the leading zero of a number, rather than inside one or in its exponent. */
    private boolean startsOctal(int from, int zero) {
        int start = zero > from && bytes[zero - 1] == '-' ? zero - 1 : zero;
        return TokenScanner.isDigit(bytes[zero + 1])
                && (start == from
                        || TokenScanner.isWhitespace(bytes[start - 1])
                        || ",:[".indexOf(bytes[start - 1]) >= 0);
    }
}
