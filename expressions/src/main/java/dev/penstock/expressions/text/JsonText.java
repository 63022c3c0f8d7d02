package dev.penstock.expressions.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.regex.Pattern;

/** Validates JSON text and converts it to the compact form in which a VARIANT, OBJECT or ARRAY is stored. */
public final class JsonText {
    /** The required type of the top-level value. */
    public enum Kind {
        ANY,
        OBJECT,
        ARRAY
    }

    /** Turns off Jackson's limits, for JSON that has already passed Penstock's own. */
    public static final StreamReadConstraints UNLIMITED = StreamReadConstraints.builder()
            .maxNestingDepth(Integer.MAX_VALUE)
            .maxStringLength(Integer.MAX_VALUE)
            .maxNameLength(Integer.MAX_VALUE)
            .maxNumberLength(Integer.MAX_VALUE)
            .build();

    private static final int MAX_DEPTH = 1000;

    /** The tail of a Jackson message that names its settings and classes, which is cut from messages for users. */
    private static final Pattern JACKSON_DETAIL =
            Pattern.compile("(?s)(: enable `| \\(not recognized as| \\(for \\w+ starting at| \\(consider enabling).*");

    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .streamReadConstraints(
                    UNLIMITED.rebuild().maxNestingDepth(MAX_DEPTH).build())
            .build();

    private JsonText() {}

    /** Checks that the text is exactly one JSON value, and returns it without the white space between tokens. */
    public static byte[] normalize(byte[] bytes, int from, int to, Kind kind) {
        Utf8.check(bytes, from, to);
        try (JsonParser parser = JSON.createParser(bytes, from, to - from)) {
            JsonToken first = parser.nextToken();
            if (first == null) {
                throw error(bytes, from, to, "there is no value", "List it in NULL_IF to load it as NULL.");
            }
            parser.skipChildren();
            if (parser.nextToken() != null) {
                throw error(bytes, from, to, "more than one value", "Put the values in an array.");
            }
        } catch (JsonProcessingException malformed) {
            throw error(bytes, from, to, reason(malformed), "Correct it, or load the column as VARCHAR.");
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        byte[] compact = compact(bytes, from, to);
        checkKind(compact, 0, compact.length, kind);
        return compact;
    }

    /** Checks the top-level type of JSON that is already compact. */
    public static void checkKind(byte[] bytes, int from, int to, Kind kind) {
        if (kind != Kind.ANY && bytes[from] != (kind == Kind.OBJECT ? '{' : '[')) {
            throw error(bytes, from, to, "the value is not an " + kind, "Declare the column as VARIANT.");
        }
    }

    private static byte[] compact(byte[] bytes, int from, int to) {
        byte[] compact = new byte[to - from];
        int length = 0;
        boolean inString = false;
        int at = from;
        while (at < to) {
            byte next = bytes[at++];
            if (next == '"') {
                inString = !inString;
            }
            if (inString || next > ' ') {
                compact[length++] = next;
            }
            if (next == '\\') {
                compact[length++] = bytes[at++];
            }
        }
        return length == compact.length ? compact : Arrays.copyOf(compact, length);
    }

    private static String reason(JsonProcessingException malformed) {
        if (malformed instanceof StreamConstraintsException) {
            return "nesting deeper than the limit of " + MAX_DEPTH;
        }
        String message = malformed.getOriginalMessage();
        if (malformed instanceof JsonEOFException || message.startsWith("Unexpected end-of-input")) {
            return "the text ends too soon";
        }
        // The message may quote a key of any length and content, so truncate and escape it like a value.
        byte[] reason = JACKSON_DETAIL.matcher(message).replaceFirst("").getBytes(StandardCharsets.UTF_8);
        String quoted = BadValueException.quote(reason, 0, reason.length);
        return quoted.substring(1, quoted.length() - 1);
    }

    private static BadValueException error(byte[] bytes, int from, int to, String reason, String fix) {
        return new BadValueException(
                "100069",
                "22P02",
                "Error parsing JSON: " + reason + ", in " + BadValueException.quote(bytes, from, to) + ". " + fix);
    }
}
