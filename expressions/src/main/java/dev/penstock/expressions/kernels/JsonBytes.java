package dev.penstock.expressions.kernels;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.penstock.store.columns.Bytes;
import dev.penstock.store.columns.TextColumn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Navigates stored JSON without parsing it. The JSON must be valid and have no white space between tokens. */
public final class JsonBytes {
    public static final int ABSENT = -1;

    private static final long EACH_BYTE = 0x0101_0101_0101_0101L;

    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private JsonBytes() {}

    /** The end of the value that starts at {@code from}, in a document that ends at {@code to}. */
    public static int valueEnd(byte[] json, int from, int to) {
        int depth = 0;
        int at = from;
        while (at < to) {
            byte next = json[at];
            boolean closes = next == '}' || next == ']';
            if (depth == 0 && (closes || next == ',')) {
                break;
            }
            depth += closes ? -1 : next == '{' || next == '[' ? 1 : 0;
            at = next == '"' ? stringEnd(json, at) : at + 1;
        }
        return at;
    }

    /** The offset of a key's value, or {@link #ABSENT} if the document is no object or lacks the key. */
    public static int member(byte[] json, int from, int to, byte[] key, int keyFrom, int keyTo) {
        int at = from + 1;
        while (json[from] == '{' && at < to - 1) {
            int nameEnd = stringEnd(json, at);
            boolean matches = hasEscape(json, at)
                    ? unquote(json, at, nameEnd).equals(new String(key, keyFrom, keyTo - keyFrom, UTF_8))
                    : nameEnd - at - 2 == keyTo - keyFrom
                            && Arrays.equals(json, at + 1, nameEnd - 1, key, keyFrom, keyTo);
            if (matches) {
                return nameEnd + 1;
            }
            at = valueEnd(json, nameEnd + 1, to) + 1;
        }
        return ABSENT;
    }

    /** Like {@link #member}, but with no exact match it takes the first key that differs only in case. */
    public static int memberIgnoringCase(byte[] json, int from, int to, String key) {
        int found = ABSENT;
        int at = from + 1;
        while (json[from] == '{' && at < to - 1) {
            int nameEnd = stringEnd(json, at);
            String name = hasEscape(json, at)
                    ? unquote(json, at, nameEnd)
                    : new String(json, at + 1, nameEnd - at - 2, UTF_8);
            if (name.equals(key)) {
                return nameEnd + 1;
            }
            if (found == ABSENT && name.equalsIgnoreCase(key)) {
                found = nameEnd + 1;
            }
            at = valueEnd(json, nameEnd + 1, to) + 1;
        }
        return found;
    }

    /** The offset of an element, or {@link #ABSENT} if the document is no array or is too short. */
    public static int element(byte[] json, int from, int to, long index) {
        int at = from + 1;
        for (long passed = 0; json[from] == '[' && at < to - 1; passed++) {
            if (passed == index) {
                return at;
            }
            at = valueEnd(json, at, to) + 1;
        }
        return ABSENT;
    }

    public static int arraySize(byte[] json, int from, int to) {
        int size = 0;
        for (int at = from + 1; at < to - 1; at = valueEnd(json, at, to) + 1) {
            size++;
        }
        return size;
    }

    /** The JSON text of each element of an array. */
    public static List<String> elements(byte[] json, int from, int to) {
        List<String> elements = new ArrayList<>();
        int at = from + 1;
        while (at < to - 1) {
            int end = valueEnd(json, at, to);
            elements.add(new String(json, at, end - at, UTF_8));
            at = end + 1;
        }
        return elements;
    }

    /** The JSON text of each value of an object, by its key. */
    public static SortedMap<String, String> members(byte[] json, int from, int to) {
        SortedMap<String, String> members = new TreeMap<>();
        int at = from + 1;
        while (at < to - 1) {
            int start = stringEnd(json, at) + 1;
            int end = valueEnd(json, start, to);
            members.put(unquote(json, at, start - 1), new String(json, start, end - start, UTF_8));
            at = end + 1;
        }
        return members;
    }

    /** A value as a cast to text gives it: a string without its quotes, and null for JSON's null. */
    public static @Nullable String asText(String json) {
        if (json.startsWith("\"")) {
            byte[] bytes = json.getBytes(UTF_8);
            return unquote(bytes, 0, bytes.length);
        }
        return json.equals("null") ? null : json;
    }

    public static String quote(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }

    /** Appends a value as a cast to text gives it: a string without its quotes, and null as NULL. */
    public static void appendAsText(byte[] json, int from, int to, TextColumn result) {
        if (json[from] == 'n') {
            result.appendNull();
        } else if (json[from] != '"') {
            result.append(json, from, to);
        } else if (hasEscape(json, from)) {
            result.append(unquote(json, from, to));
        } else {
            result.append(json, from + 1, to - 1);
        }
    }

    private static String unquote(byte[] json, int from, int to) {
        try (JsonParser parser = JSON.createParser(json, from, to - from)) {
            parser.nextToken();
            return parser.getText();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    private static int stringEnd(byte[] json, int quote) {
        int at = nextQuoteOrEscape(json, quote + 1);
        while (json[at] != '"') {
            at = nextQuoteOrEscape(json, at + 2);
        }
        return at + 1;
    }

    /** Searches eight bytes at a time. A zero byte in either XOR shows as a high bit, and the lowest of those is exact. */
    private static int nextQuoteOrEscape(byte[] json, int from) {
        int at = from;
        for (; at <= json.length - Long.BYTES; at += Long.BYTES) {
            long quotes = Bytes.getLong(json, at) ^ ('"' * EACH_BYTE);
            long escapes = Bytes.getLong(json, at) ^ ('\\' * EACH_BYTE);
            long found = (((quotes - EACH_BYTE) & ~quotes) | ((escapes - EACH_BYTE) & ~escapes)) & (EACH_BYTE << 7);
            if (found != 0) {
                return at + (Long.numberOfTrailingZeros(found) >>> 3);
            }
        }
        while (json[at] != '"' && json[at] != '\\') {
            at++;
        }
        return at;
    }

    /** Whether the string that starts with the quote at this offset has an escape. */
    private static boolean hasEscape(byte[] json, int quote) {
        return json[nextQuoteOrEscape(json, quote + 1)] == '\\';
    }
}
