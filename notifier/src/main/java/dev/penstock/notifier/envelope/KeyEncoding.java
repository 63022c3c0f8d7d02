package dev.penstock.notifier.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import java.util.Optional;

/** How an event source encodes object keys. It cannot be detected from the text: "a+b" and "a b" can both exist. */
enum KeyEncoding {
    RAW,
    /** A space is {@code +}, and other bytes may be {@code %XX}. */
    FORM;

    private static final int MAX_KEY_BYTES = 1024;

    /** Decodes a key, and enforces the 1,024-byte limit of S3 and Google Cloud Storage. */
    String decode(String written) throws MalformedEventException {
        String key = decodeAnyLength(written);
        if (key.getBytes(UTF_8).length > MAX_KEY_BYTES) {
            throw new MalformedEventException("The key is longer than the limit of " + MAX_KEY_BYTES + " bytes.");
        }
        return key;
    }

    /** Decodes a key, or returns empty if this encoding could not have produced the text. */
    Optional<String> tryDecode(String written) {
        try {
            return this == FORM && written.contains(" ") ? Optional.empty() : Optional.of(decode(written));
        } catch (MalformedEventException e) {
            return Optional.empty();
        }
    }

    String decodeAnyLength(String written) throws MalformedEventException {
        if (!UTF_8.newEncoder().canEncode(written)) {
            throw new MalformedEventException("The key is not valid Unicode.");
        }
        String key = this == FORM ? decodeForm(written) : written;
        if (key.indexOf('\0') >= 0) {
            throw new MalformedEventException("The key holds a NUL character.");
        }
        return key;
    }

    /** Decodes strictly. URLDecoder accepts "%+1" and replaces invalid UTF-8, which could name a different object. */
    private static String decodeForm(String written) throws MalformedEventException {
        ByteBuffer in = ByteBuffer.wrap(written.getBytes(UTF_8));
        ByteBuffer out = ByteBuffer.allocate(in.remaining());
        while (in.hasRemaining()) {
            byte next = in.get();
            out.put(
                    switch (next) {
                        case '+' -> (byte) ' ';
                        case '%' -> (byte) (hexDigit(in) << 4 | hexDigit(in));
                        default -> next;
                    });
        }
        try {
            return UTF_8.newDecoder().decode(out.flip()).toString();
        } catch (CharacterCodingException e) {
            throw new MalformedEventException("The key's percent escapes do not spell UTF-8 text.");
        }
    }

    private static int hexDigit(ByteBuffer in) throws MalformedEventException {
        int digit = in.hasRemaining() ? in.get() : -1;
        if (!HexFormat.isHexDigit(digit)) {
            throw new MalformedEventException("The key has a malformed percent escape.");
        }
        return HexFormat.fromHexDigit(digit);
    }
}
