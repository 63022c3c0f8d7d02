package dev.penstock.copy.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.penstock.expressions.text.BadValueException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The error messages for malformed JSON, each with the cause, the text around it, and the fix. */
final class JsonErrors {
    private static final int CONTEXT_BYTES = 40;

    /** A common mistake, recognized by the text at which parsing stopped. */
    private record Mistake(Pattern start, String cause, String fix) {
        Mistake(String start, String cause, String fix) {
            this(Pattern.compile(start), cause, fix);
        }
    }

    private static final List<Mistake> MISTAKES = List.of(
            new Mistake("'", "single quotes", "JSON takes double quotes; in Python, write it with json.dumps."),
            new Mistake("\u00E2\u0080[\u0098-\u009D]", "curly quotes", "JSON takes straight double quotes."),
            new Mistake("//|/\\*|#", "a comment", "JSON has no comments: remove it."),
            new Mistake(
                    "(?i)[-+]?(nan|inf|infinity)\\b",
                    "a misspelt NaN or Infinity",
                    "Write NaN, Infinity or -Infinity, or null."),
            new Mistake(
                    "(True|False|None|TRUE|FALSE|NULL|undefined)\\b",
                    "a word that JSON lacks",
                    "Write true, false or null, in lower case."),
            new Mistake(
                    "\u00EF\u00BB\u00BF",
                    "a byte order mark",
                    "Only one at the start of the file is skipped, unless SKIP_BYTE_ORDER_MARK = FALSE."));

    private static final Pattern UTF_16 = Pattern.compile("(?s)([^\0]\0){2}|(\0[^\0]){2}");
    private static final Pattern OTHER_TYPE = Pattern.compile(
            "(?<PARQUET>PAR1)|(?<AVRO>Obj\u0001)|(?<XML><[?!\\w])" + "|(?<CSV>[^{\\[\\n,;|\\t:]*[,;|\\t])");

    private final JsonChunk chunk;
    private final byte[] bytes;
    private final JsonOptions options;
    private final boolean inArray;
    private final int start;
    private final boolean failsFile;

    /** Creates the messages for the document that begins at {@code start}. */
    JsonErrors(JsonChunk chunk, JsonOptions options, int start, boolean inArray, boolean failsFile) {
        this.chunk = chunk;
        this.bytes = chunk.bytes();
        this.options = options;
        this.inArray = inArray;
        this.start = start;
        this.failsFile = failsFile;
    }

    static BadValueException unknownEscape(byte[] bytes, int at) {
        return rowError(
                "an unknown escape " + BadValueException.quote(bytes, at, at + 2),
                "Write a backslash as two, and follow \\u with four hex digits.");
    }

    static BadValueException loneSurrogate(byte[] bytes, int at) {
        return rowError(
                "a lone surrogate " + BadValueException.quote(bytes, at, at + Escapes.UNIT_LENGTH),
                "The text was cut in the middle of a character. Set REPLACE_INVALID_CHARACTERS = TRUE to load it as U+FFFD.");
    }

    static BadValueException repeatedKey(byte[] bytes, int value) {
        return rowError(
                "duplicate object attribute " + quoteKey(bytes, value),
                "Remove one, or set ALLOW_DUPLICATE = TRUE to keep the last.");
    }

    static BadValueException conflictingKeys(byte[] bytes, int firstValue, int secondValue) {
        return rowError(
                "the keys " + quoteKey(bytes, firstValue) + " and " + quoteKey(bytes, secondValue)
                        + " match one column",
                "Rename one, or set MATCH_BY_COLUMN_NAME = CASE_SENSITIVE.");
    }

    static BadValueException overSeveralLines() {
        return rowError("the document has several lines", "Leave out MULTI_LINE = FALSE to load it.");
    }

    static BadValueException notAnObject(byte[] bytes, int from, int to) {
        return rowError(
                BadValueException.quote(bytes, from, to) + " is not an object, so it has no names to match",
                "Load it into a VARIANT, or if it is an array of rows, set STRIP_OUTER_ARRAY = TRUE.");
    }

    static BadValueException flattenedTwice(String input) {
        return rowError(
                "a key on the way to " + input + " is repeated, so there are two values to flatten", "Remove one.");
    }

    static BadValueException tooLongToFlatten(String input, int maxRecordBytes) {
        return error(
                "an element of " + input + ", or the rest of its document, is longer than max-record-size ("
                        + maxRecordBytes + " bytes)",
                "Check that the path leads to the document's large array, in the right letter case, or raise the setting.",
                true);
    }

    static BadValueException tooLongToKeepWhole(String input, int maxRecordBytes) {
        return error(
                "the document is longer than max-record-size (" + maxRecordBytes
                        + " bytes), and the SELECT needs all of " + input + " at once",
                "Select only the elements and the fields beside them, or raise the setting.",
                true);
    }

    /** Searches backwards from a value to its key's opening quote, the first quote not preceded by a backslash. */
    static int keyOf(byte[] bytes, int value) {
        int at = closingQuoteOfKey(bytes, value) - 1;
        while (bytes[at] != '"' || bytes[at - 1] == '\\') {
            at--;
        }
        return at;
    }

    BadValueException tooLong() {
        String fix = bytes[start] == '['
                ? "Set STRIP_OUTER_ARRAY = TRUE to load each element as a row, or raise the setting."
                : "Split it, or raise the setting.";
        return error("the document is longer than max-record-size (" + options.maxRecordBytes() + " bytes)", fix, true);
    }

    BadValueException lineEndsEarly(int lineEnd) {
        return near(lineEnd, "the line ends before its document does", "It was cut short: complete it, or remove it.");
    }

    BadValueException of(JsonSyntaxException malformed) {
        int at = malformed.at;
        if (TokenScanner.afterWhitespace(bytes, at, chunk.end()) == chunk.end() || isTruncatedToken(at)) {
            return chunk.ending() == JsonChunk.Ending.END_OF_FILE
                    ? near(at, "the file ends before its document does", "It was cut short: upload it again.")
                    : near(at, "the document is not closed", "Add the missing comma or bracket.");
        }
        String document = textAt(start);
        if (UTF_16.matcher(document).lookingAt()) {
            String encoding = bytes[start] == 0 ? "UTF16BE" : "UTF16LE";
            return near(at, "every other byte is zero", "State ENCODING = '" + encoding + "'.");
        }
        for (Mistake mistake :
                malformed.kind == JsonSyntaxException.Kind.CLOSING_QUOTE ? List.<Mistake>of() : MISTAKES) {
            if (mistake.start().matcher(textAt(at)).lookingAt()) {
                return near(at, mistake.cause(), mistake.fix());
            }
        }
        Matcher other = OTHER_TYPE.matcher(document);
        if (other.lookingAt() && !followsCommaOrBracket()) {
            String type = List.of("PARQUET", "AVRO", "XML", "CSV").stream()
                    .filter(name -> other.group(name) != null)
                    .findFirst()
                    .orElseThrow();
            return near(at, "the text looks like " + type, "If it is, state TYPE = " + type + ".");
        }
        if (at == start && bytes[at] < ' ') {
            return near(
                    at,
                    "bytes that are not JSON",
                    "If the file is compressed with Brotli, state COMPRESSION = BROTLI.");
        }
        return ofKind(malformed.kind, at);
    }

    private BadValueException ofKind(JsonSyntaxException.Kind kind, int at) {
        return switch (kind) {
            case VALUE, KEY -> {
                if (Brackets.closes(bytes[at])
                        && (kind == JsonSyntaxException.Kind.KEY
                                || ((at > start || inArray) && byteBefore(at) == ','))) {
                    yield near(at, "a trailing comma", "Remove the comma before the closing bracket.");
                }
                yield kind == JsonSyntaxException.Kind.KEY
                        ? near(at, "a key is missing", "Put each key in double quotes.")
                        : near(at, "a value is missing", "Put text in double quotes, and write null for no value.");
            }
            case COLON -> near(at, "a colon is missing", "Put one between each key and its value.");
            case COMMA_OR_BRACE, COMMA_OR_BRACKET ->
                near(
                        at,
                        "a comma or " + (kind == JsonSyntaxException.Kind.COMMA_OR_BRACE ? "}" : "]") + " is missing",
                        "Add it, or write a quote inside a string as \\\".");
            case END_OF_DOCUMENT ->
                near(at, "text follows the document", "Remove it, or give each value its own line.");
            case CLOSING_QUOTE ->
                near(
                        at,
                        "a string holds a line break or another control character",
                        "Close the string, or escape the character, as in \\n and \\t.");
            case NUMBER -> near(at, "a number lacks a digit", "Write it as in -0.5 or 1e3, or put it in quotes.");
            case LEADING_ZERO ->
                near(
                        at,
                        "a number has a leading zero",
                        "Put a code in quotes. ENABLE_OCTAL = TRUE reads up to 64 digits from 0 to 7 as octal.");
            case TOO_DEEP ->
                near(at, "nesting is deeper than the limit of " + options.maxNesting(), "Flatten the document.");
            case TOO_MANY_KEYS ->
                near(
                        at,
                        "the document has over " + KeyTable.MAX_PER_RECORD + " different keys and nested values",
                        "Split it.");
            case TOO_LONG -> tooLong();
        };
    }

    /** Whether the text ends in the middle of a number or of true, false or null. */
    private boolean isTruncatedToken(int at) {
        return at > start
                && chunk.end() - at < CONTEXT_BYTES
                && textAt(at).matches("t(ru?)?|f(a(ls?)?)?|n(ul?)?|-|-?[0-9.]+([.eE]|[eE][-+])");
    }

    private boolean followsCommaOrBracket() {
        int lineStart = LineFeeds.start(bytes, chunk.from(), start);
        int end = TokenScanner.beforeWhitespace(bytes, lineStart, start);
        return inArray || (end > lineStart && (bytes[end - 1] == ',' || bytes[end - 1] == '['));
    }

    private int byteBefore(int at) {
        int end = TokenScanner.beforeWhitespace(bytes, chunk.from(), at);
        return end > chunk.from() ? bytes[end - 1] : chunk.startsInArray() ? ',' : 0;
    }

    private String textAt(int at) {
        int limit = Math.min(at + CONTEXT_BYTES, chunk.end());
        // Outside brackets, the next line may be in the next slice.
        int end = Brackets.opens(bytes[start]) ? limit : Math.min(limit, LineFeeds.end(bytes, at, limit) + 1);
        return new String(bytes, at, end - at, ISO_8859_1);
    }

    private BadValueException near(int at, String cause, String fix) {
        int last = TokenScanner.beforeWhitespace(bytes, start, Math.min(at + 1, chunk.end()));
        int from = LineFeeds.start(bytes, Math.max(start, last - CONTEXT_BYTES), last);
        int to = beforeNextRecord(last, LineFeeds.end(bytes, last, Math.min(chunk.end(), last + CONTEXT_BYTES)));
        while (from < to && (bytes[from] & 0xC0) == 0x80) {
            from++;
        }
        while (to >= last + CONTEXT_BYTES
                && to < Math.min(chunk.end(), last + 2 * CONTEXT_BYTES)
                && (bytes[to] & 0xC0) == 0x80) {
            to++;
        }
        from = TokenScanner.afterWhitespace(bytes, from, to);
        String context = from == to
                ? ""
                : ", near " + BadValueException.quote(bytes, from, TokenScanner.beforeWhitespace(bytes, from, to));
        return error(cause + context, fix, failsFile);
    }

    /** Ends quoted context before the next record, so that a message does not depend on where slices were split. */
    private int beforeNextRecord(int from, int limit) {
        int at = Brackets.opens(bytes[start]) ? Math.max(from, Brackets.afterContainer(bytes, start, limit)) : from;
        while (at < limit && !Brackets.opens(bytes[at]) && !(inArray && at > start && bytes[at - 1] == ',')) {
            at++;
        }
        return Math.min(at, limit);
    }

    private static String quoteKey(byte[] bytes, int value) {
        return BadValueException.quote(bytes, keyOf(bytes, value) + 1, closingQuoteOfKey(bytes, value));
    }

    private static int closingQuoteOfKey(byte[] bytes, int value) {
        int at = value - 1;
        while (bytes[at] != '"') {
            at--;
        }
        return at;
    }

    private static BadValueException rowError(String cause, String fix) {
        return error(cause, fix, false);
    }

    private static BadValueException error(String cause, String fix, boolean failsFile) {
        return new BadValueException("100069", "22P02", "Error parsing JSON: " + cause + ". " + fix, failsFile);
    }
}
