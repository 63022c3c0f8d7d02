package dev.penstock.copy.json;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigInteger;
import java.util.BitSet;

/** Copies checked JSON without its blanks and the members that options drop, as JSON that any reader takes. */
final class Compactor {
    private final byte[] bytes;
    private final JsonOptions options;
    private final BitSet replaced;

    Compactor(byte[] bytes, JsonOptions options, BitSet replaced) {
        this.bytes = bytes;
        this.options = options;
        this.replaced = replaced;
    }

    /** The most that a value can grow to, which is by the quotes that each NaN and its comma gain. */
    static int maxLength(int length) {
        return length + length / 2 + 2;
    }

    /** Writes one value, and gives where it ends in the target. */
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
                int end = afterBareValue(at, to);
                byte[] decimal = new BigInteger(new String(bytes, at, end - at, US_ASCII), 8)
                        .toString()
                        .getBytes(US_ASCII);
                System.arraycopy(decimal, 0, target, used, decimal.length);
                used += decimal.length;
                at = end;
            } else if ((next == 'N' || next == 'I' || next == '-') && Tokens.nonFiniteAt(bytes, at) > 0) {
                int length = Tokens.nonFiniteAt(bytes, at);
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

    /** If the string that ends here is the key of a dropped member, the next token after its value; otherwise itself. */
    private int afterDroppedMember(int stringEnd, int to) {
        int colon = Tokens.afterBlanks(bytes, stringEnd, to);
        if (colon == to || bytes[colon] != ':') {
            return stringEnd;
        }
        int value = Tokens.afterBlanks(bytes, colon + 1, to);
        if (!replaced.get(value) && !(options.stripNulls() && bytes[value] == 'n')) {
            return stringEnd;
        }
        int end = bytes[value] == '"'
                ? Brackets.afterString(bytes, value, to)
                : Brackets.opens(bytes[value]) ? Brackets.afterContainer(bytes, value, to) : afterBareValue(value, to);
        return Tokens.afterBlanks(bytes, end, to);
    }

    private int afterBareValue(int from, int to) {
        int at = from;
        while (at < to && bytes[at] > ' ' && bytes[at] != ',' && !Brackets.closes(bytes[at])) {
            at++;
        }
        return at;
    }

    /** Whether a zero leads a number, and is not within one or in its exponent. */
    private boolean startsOctal(int from, int zero) {
        int start = zero > from && bytes[zero - 1] == '-' ? zero - 1 : zero;
        return Tokens.isDigit(bytes[zero + 1])
                && (start == from || Tokens.isBlank(bytes[start - 1]) || ",:[".indexOf(bytes[start - 1]) >= 0);
    }
}
