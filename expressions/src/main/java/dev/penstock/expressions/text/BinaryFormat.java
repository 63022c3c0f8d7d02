package dev.penstock.expressions.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;

/** How text spells the bytes of a BINARY value. */
public enum BinaryFormat {
    HEX,
    BASE64,
    UTF8;

    public byte[] decode(byte[] bytes, int from, int to) {
        try {
            return switch (this) {
                case HEX -> HexFormat.of().parseHex(hexDigits(bytes, from, to));
                case BASE64 -> Base64.getDecoder().decode(Arrays.copyOfRange(bytes, from, to));
                case UTF8 -> {
                    Utf8.check(bytes, from, to);
                    yield Arrays.copyOfRange(bytes, from, to);
                }
            };
        } catch (IllegalArgumentException malformed) {
            throw new BadValue(
                    "100115",
                    "22000",
                    "Binary value " + BadValue.quote(bytes, from, to) + " is not recognized. It is not valid " + this
                            + "; set BINARY_FORMAT to the file's own: HEX, BASE64 or UTF8.");
        }
    }

    /** PostgreSQL writes a backslash and an x before the digits, and SQL Server and MySQL a zero and an x. */
    private static String hexDigits(byte[] bytes, int from, int to) {
        boolean prefixed = to - from >= 2 && (bytes[from] == '\\' || bytes[from] == '0') && bytes[from + 1] == 'x';
        int start = prefixed ? from + 2 : from;
        return new String(bytes, start, to - start, ISO_8859_1);
    }
}
