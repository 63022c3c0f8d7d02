package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.VARCHAR;

import dev.penstock.expressions.kernels.Row;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.text.BinaryFormat;
import dev.penstock.expressions.tree.Call;
import dev.penstock.expressions.tree.Term;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType.Binary;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** Hexadecimal and base64 encodings, digests and UUIDs. */
final class EncodingFunctions {
    private EncodingFunctions() {}

    static void addTo(FunctionRegistry registry) {
        registry.defineWithTry(
                "TO_BINARY",
                2,
                call -> call.size() == 1
                        ? Casts.cast(call.get(0), Binary.BINARY)
                        : decode(call.text(0), binaryFormat(call)));
        registry.defineWithTry(
                "HEX_DECODE_STRING", 1, call -> encode(decode(call.text(0), BinaryFormat.HEX), BinaryFormat.UTF8));
        registry.defineWithTry(
                "BASE64_DECODE_STRING",
                1,
                call -> encode(decode(call.text(0), BinaryFormat.BASE64), BinaryFormat.UTF8));
        registry.define("BASE64_ENCODE", 1, 1, call -> encode(call.bytes(0), BinaryFormat.BASE64));
        registry.define("HEX_ENCODE", 1, 2, call -> {
            Term upper = encode(call.bytes(0), BinaryFormat.HEX).withSql("hex({0})");
            return call.literalNumberOr(1, 0, 1, 1) == 1 ? upper : TextFunctions.lower(upper);
        });
        defineDigest(registry, "MD5 MD5_HEX", "MD5", "md5({0})");
        defineDigest(registry, "SHA1 SHA1_HEX", "SHA-1", "sha1({0})");
        defineDigest(registry, "SHA2 SHA2_HEX", "SHA-256", "sha256({0})");
        registry.define("UUID_STRING", 0, 2, call -> {
            if (call.size() == 1) {
                throw SqlException.invalid("UUID_STRING takes no arguments, or a UUID and a name.");
            }
            return call.size() == 0
                    ? Calls.map(VARCHAR, List.of(), row -> UUID.randomUUID().toString())
                            .asVolatile()
                    : Calls.map(VARCHAR, call.texts(), row -> namedUuid(row).toString());
        });
    }

    private static void defineDigest(FunctionRegistry registry, String names, String algorithm, String sql) {
        registry.define(
                names,
                1,
                1,
                call -> Calls.map(
                                VARCHAR,
                                List.of(call.bytes(0)),
                                row -> HexFormat.of()
                                        .formatHex(digest(algorithm).digest(row.copyOfBytes(0))))
                        .withSql(sql)
                        .neverFailing());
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

    static Call encode(Term bytes, BinaryFormat format) {
        return Calls.map(VARCHAR, List.of(bytes), row -> switch (format) {
            case HEX -> HexFormat.of().withUpperCase().formatHex(row.bytes(0), row.start(0), row.end(0));
            case BASE64 -> Base64.getEncoder().encode(row.copyOfBytes(0));
            case UTF8 -> decode(row, format);
        });
    }

    private static Term decode(Term text, BinaryFormat format) {
        return Calls.map(Binary.BINARY, List.of(text), row -> decode(row, format));
    }

    private static byte[] decode(Row row, BinaryFormat format) {
        try {
            return format.decode(row.paddedBytes(0), 0, row.length(0));
        } catch (BadValueException malformed) {
            throw row.refuse(0, "is not valid " + format + ". Correct it, or use a TRY_ function to get NULL.");
        }
    }

    /** The name-based UUID, version 5 of RFC 4122, for a namespace and a name. */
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

    static MessageDigest digest(String algorithm) {
        try {
            return MessageDigest.getInstance(algorithm);
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
