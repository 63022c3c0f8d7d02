package dev.penstock.expressions.functions.library;

import static dev.penstock.expressions.functions.terms.TypeRules.VARCHAR;

import dev.penstock.expressions.functions.terms.Casts;
import dev.penstock.expressions.functions.terms.Row;
import dev.penstock.expressions.functions.terms.Rowwise;
import dev.penstock.expressions.functions.terms.Term;
import dev.penstock.expressions.text.BadValue;
import dev.penstock.expressions.text.BinaryFormat;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType.Binary;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/** Bytes as text and back, digests and UUIDs. */
final class EncodingFunctions {
    private EncodingFunctions() {}

    static void addTo(Library library) {
        library.defineWithTry(
                "TO_BINARY",
                2,
                call -> call.size() == 1
                        ? Casts.cast(call.get(0), Binary.BINARY)
                        : decode(call.text(0), binaryFormat(call)));
        library.defineWithTry(
                "HEX_DECODE_STRING", 1, call -> encode(decode(call.text(0), BinaryFormat.HEX), BinaryFormat.UTF8));
        library.defineWithTry(
                "BASE64_DECODE_STRING",
                1,
                call -> encode(decode(call.text(0), BinaryFormat.BASE64), BinaryFormat.UTF8));
        library.define("BASE64_ENCODE", 1, 1, call -> encode(call.bytes(0), BinaryFormat.BASE64));
        library.define("HEX_ENCODE", 1, 2, call -> {
            Term upper = encode(call.bytes(0), BinaryFormat.HEX);
            return call.literalNumberOr(1, 0, 1, 1) == 1 ? upper : TextFunctions.lower(upper);
        });
        Map.of("MD5 MD5_HEX", "MD5", "SHA1 SHA1_HEX", "SHA-1", "SHA2 SHA2_HEX", "SHA-256")
                .forEach((names, algorithm) -> library.define(
                        names,
                        1,
                        1,
                        call -> Rowwise.map(
                                VARCHAR,
                                List.of(call.bytes(0)),
                                row -> HexFormat.of()
                                        .formatHex(digest(algorithm).digest(row.copyOfBytes(0))))));
        library.define("UUID_STRING", 0, 2, call -> {
            if (call.size() == 1) {
                throw SqlException.invalid("UUID_STRING takes no arguments, or a UUID and a name.");
            }
            return Rowwise.map(
                    VARCHAR, call.texts(), row -> (row.size() == 0 ? UUID.randomUUID() : namedUuid(row)).toString());
        });
    }

    /** The format that is a call's second argument. */
    static BinaryFormat binaryFormat(Arguments call) {
        return switch (call.literalText(1).toUpperCase(Locale.ROOT)) {
            case "HEX" -> BinaryFormat.HEX;
            case "BASE64" -> BinaryFormat.BASE64;
            case "UTF8", "UTF-8" -> BinaryFormat.UTF8;
            default -> throw call.wrong(1, "'HEX', 'BASE64' or 'UTF-8'");
        };
    }

    static Term encode(Term bytes, BinaryFormat format) {
        return Rowwise.map(VARCHAR, List.of(bytes), row -> switch (format) {
            case HEX -> HexFormat.of().withUpperCase().formatHex(row.bytes(0), row.start(0), row.end(0));
            case BASE64 -> Base64.getEncoder().encode(row.copyOfBytes(0));
            case UTF8 -> decode(row, format);
        });
    }

    private static Term decode(Term text, BinaryFormat format) {
        return Rowwise.map(Binary.BINARY, List.of(text), row -> decode(row, format));
    }

    private static byte[] decode(Row row, BinaryFormat format) {
        try {
            return format.decode(row.paddedBytes(0), 0, row.length(0));
        } catch (BadValue malformed) {
            throw row.refuse(0, "is not valid " + format + ". Correct it, or use a TRY_ function to get NULL.");
        }
    }

    /** Version 5 of RFC 4122. */
    private static UUID namedUuid(Row row) {
        String namespace = row.text(0).replace("-", "");
        if (!namespace.matches("\\p{XDigit}{32}")) {
            throw row.refuse(0, "is no UUID. Give one as the first argument.");
        }
        MessageDigest sha1 = digest("SHA-1");
        sha1.update(HexFormat.of().parseHex(namespace));
        ByteBuffer hash = ByteBuffer.wrap(sha1.digest(row.copyOfBytes(1)));
        return new UUID((hash.getLong() & ~0xF000L) | 0x5000L, (hash.getLong() & (-1L >>> 2)) | Long.MIN_VALUE);
    }

    private static MessageDigest digest(String algorithm) {
        try {
            return MessageDigest.getInstance(algorithm);
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
