package dev.penstock.expressions.kernels;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.text.JsonText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Makes the keys by which JSON values are matched and sorted. Values are equal whatever the order of their keys, their
 * escapes or the way their numbers are written. Booleans sort first, then numbers, strings, objects, arrays and null.
 */
public final class JsonKeys {
    /** A number with more digits before or after its point than this is written with an exponent. */
    private static final int MAX_PLAIN_DIGITS = 38;

    /** Exponents are capped here, far beyond any real number, so that they fit a long. */
    private static final long MAX_EXPONENT = 1_000_000_000_000_000L;

    /** Ends a list or a positive number in a sort key. It is lower than every digit, so shorter ones sort first. */
    private static final char END = '!';

    private static final int MAX_DEPTH = 1200;
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .streamReadConstraints(
                    JsonText.UNLIMITED.rebuild().maxNestingDepth(MAX_DEPTH).build())
            .build();

    /** A number as sign, 0.digits and a power of ten. The digits have no zero at either end, so zero has none. */
    private record Digits(boolean negative, String digits, long exponent) {
        static Digits of(String number) {
            int mark = Math.max(number.indexOf('e'), number.indexOf('E'));
            boolean negative = number.charAt(0) == '-';
            String mantissa = number.substring(negative ? 1 : 0, mark < 0 ? number.length() : mark);
            int point = mantissa.indexOf('.');
            String all = point < 0 ? mantissa : mantissa.replace(".", "");
            int first = 0;
            int end = all.length();
            while (first < end && all.charAt(first) == '0') {
                first++;
            }
            while (end > first && all.charAt(end - 1) == '0') {
                end--;
            }
            double stated = mark < 0 ? 0 : Double.parseDouble(number.substring(mark + 1));
            long exponent = (long) Math.max(-MAX_EXPONENT, Math.min(stated, MAX_EXPONENT));
            return new Digits(
                    negative, all.substring(first, end), exponent + (point < 0 ? all.length() : point) - first);
        }
    }

    private JsonKeys() {}

    /** JSON text that is the same for two values exactly if they are equal. */
    public static String canonical(byte[] json, int from, int to) {
        return key(json, from, to, false);
    }

    public static String canonical(String json) {
        byte[] bytes = json.getBytes(UTF_8);
        return canonical(bytes, 0, bytes.length);
    }

    /** Text whose order by code points is the order of the values. */
    public static String sortKey(byte[] json, int from, int to) {
        return key(json, from, to, true);
    }

    private static String key(byte[] json, int from, int to, boolean forSorting) {
        StringBuilder key = new StringBuilder();
        if (json[from] == '-' || (json[from] >= '0' && json[from] <= '9')) {
            appendNumber(new String(json, from, to - from, UTF_8), forSorting, key);
            return key.toString();
        }
        try (JsonParser parser = JSON.createParser(json, from, to - from)) {
            parser.nextToken();
            append(parser, forSorting, key);
            return key.toString();
        } catch (StreamConstraintsException tooDeep) {
            throw new BadValueException(
                    "100069",
                    "22P02",
                    "A VARIANT that is nested deeper than " + MAX_DEPTH
                            + " levels cannot be compared. Compare its text, from TO_JSON.");
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    private static void append(JsonParser parser, boolean forSorting, StringBuilder key) throws IOException {
        switch (parser.currentToken()) {
            case VALUE_FALSE -> key.append(forSorting ? "1" : "false");
            case VALUE_TRUE -> key.append(forSorting ? "2" : "true");
            case VALUE_NULL -> key.append(forSorting ? "9" : "null");
            case VALUE_STRING -> appendString(parser.getText(), forSorting, key);
            case START_OBJECT -> appendObject(parser, forSorting, key);
            case START_ARRAY -> {
                key.append(forSorting ? '8' : '[');
                for (boolean first = true; parser.nextToken() != JsonToken.END_ARRAY; first = false) {
                    append(parser, forSorting, key.append(first || forSorting ? "" : ","));
                }
                key.append(forSorting ? END : ']');
            }
            default -> appendNumber(parser.getText(), forSorting, key);
        }
    }

    private static void appendObject(JsonParser parser, boolean forSorting, StringBuilder key) throws IOException {
        SortedMap<String, StringBuilder> members = new TreeMap<>();
        while (parser.nextValue() != JsonToken.END_OBJECT) {
            StringBuilder member = new StringBuilder();
            members.put(parser.currentName(), member);
            appendString(parser.currentName(), forSorting, member);
            append(parser, forSorting, member.append(forSorting ? "" : ":"));
        }
        key.append(forSorting ? '7' : '{')
                .append(String.join(forSorting ? "" : ",", members.values()))
                .append(forSorting ? END : '}');
    }

    private static void appendString(String text, boolean forSorting, StringBuilder key) {
        if (!forSorting) {
            key.append(JsonBytes.quote(text));
            return;
        }
        // U+0001 ends the string, so the characters up to U+0002 are escaped in a way that keeps their order.
        key.append('6');
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if (next <= 2) {
                key.append((char) 2).append((int) next);
            } else {
                key.append(next);
            }
        }
        key.append((char) 1);
    }

    private static void appendNumber(String text, boolean forSorting, StringBuilder key) {
        Digits number = Digits.of(text);
        if (number.digits.isEmpty()) {
            key.append(forSorting ? '4' : '0');
        } else if (forSorting) {
            appendSortable(number, key);
        } else if (Math.abs(number.exponent) > MAX_PLAIN_DIGITS) {
            key.append(number.negative ? "-0." : "0.")
                    .append(number.digits)
                    .append('e')
                    .append(number.exponent);
        } else {
            int point = (int) number.exponent;
            String padded = "0".repeat(Math.max(1 - point, 0))
                    + number.digits
                    + "0".repeat(Math.max(point - number.digits.length(), 0));
            int whole = Math.max(point, 1);
            key.append(number.negative ? "-" : "").append(padded, 0, whole);
            key.append(whole < padded.length() ? "." : "").append(padded, whole, padded.length());
        }
    }

    /** Writes the sign, the exponent and the digits. Those of a negative number are inverted to reverse their order. */
    private static void appendSortable(Digits number, StringBuilder key) {
        long exponent = number.negative ? -number.exponent : number.exponent;
        key.append(number.negative ? '3' : '5');
        if (Math.abs(exponent) <= MAX_PLAIN_DIGITS) {
            key.append((char) ('P' + exponent));
        } else {
            // The bias gives every exponent the same number of digits.
            key.append(exponent < 0 ? '#' : '}').append(exponent + 5 * MAX_EXPONENT);
        }
        for (int at = 0; at < number.digits.length(); at++) {
            char digit = number.digits.charAt(at);
            key.append(number.negative ? (char) ('0' + '9' - digit) : digit);
        }
        key.append(number.negative ? '~' : END);
    }
}
