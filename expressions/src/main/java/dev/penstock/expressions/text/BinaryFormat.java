package dev.penstock.expressions.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;

/** The BINARY_FORMAT option: how the bytes of a BINARY value are encoded as text. */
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
            throw new BadValueException(
                    "100115",
                    "22000",
                    "Binary value " + BadValueException.quote(bytes, from, to) + " is not recognized. It is not valid "
                            + this + "; set BINARY_FORMAT to the file's own: HEX, BASE64 or UTF8.");
        }
    }

    /**
     * Strips the prefix that PostgreSQL ({@code \x}), or SQL Server and MySQL ({@code 0x}), write before hex digits.
     */
    private static String hexDigits(byte[] bytes, int from, int to) {
        boolean prefixed = to - from >= 2 && (bytes[from] == '\\' || bytes[from] == '0') && bytes[from + 1] == 'x';
        int start = prefixed ? from + 2 : from;
        return new String(bytes, start, to - start, ISO_8859_1);
    }
}
