package dev.penstock.expressions.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/**
 * An error in one value, such as text that is not a valid date. It has no stack trace, since a file may have millions.
 */
public final class BadValueException extends RuntimeException {
    /** The advice for an empty value, whatever its type. */
    static final String EMPTY = "It is empty; list it in NULL_IF to load it as NULL.";

    private static final String NOT_RECOGNIZED = " is not recognized. ";
    private static final int QUOTED_CHARACTERS = 100;

    private final String code;
    private final String sqlState;
    private final boolean failsFile;

    public BadValueException(String code, String sqlState, String message) {
        this(code, sqlState, message, false);
    }

    public BadValueException(String code, String sqlState, String message, boolean failsFile) {
        super(message, null, false, false);
        this.code = code;
        this.sqlState = sqlState;
        this.failsFile = failsFile;
    }

    public String code() {
        return code;
    }

    public String sqlState() {
        return sqlState;
    }

    /** Whether the error casts doubt on the file's other rows too, so that the whole file must fail. */
    public boolean failsFile() {
        return failsFile;
    }

    /** A copy with different advice after "is not recognized." Any other message is left as it is. */
    public BadValueException withAdvice(String advice) {
        String message = String.valueOf(getMessage());
        int verdict = message.lastIndexOf(NOT_RECOGNIZED);
        return verdict < 0
                ? this
                : new BadValueException(
                        code, sqlState, message.substring(0, verdict) + NOT_RECOGNIZED + advice, failsFile);
    }

    /** Quotes a value for a message: truncated, with control characters and invalid bytes shown as {@code \xNN}. */
    public static String quote(byte[] bytes, int from, int to) {
        StringBuilder quoted = new StringBuilder("'");
        int at = from;
        for (int shown = 0; at < to && shown < QUOTED_CHARACTERS; shown++) {
            int length = Utf8.sequenceLength(bytes, at, to);
            if (length == 0 || Character.isISOControl(bytes[at])) {
                quoted.append("\\x").append(HexFormat.of().withUpperCase().toHexDigits(bytes[at++]));
            } else {
                quoted.append(new String(bytes, at, length, UTF_8));
                at += length;
            }
        }
        return quoted.append(at < to ? "...'" : "'").toString();
    }

    public static String quoteText(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return quote(bytes, 0, bytes.length);
    }

    /** The advice for a value in quotes that the file format does not strip. */
    public static String enclosureAdvice(char quote) {
        return "If values are in " + (quote == '"' ? "double" : "single")
                + " quotes, state FIELD_OPTIONALLY_ENCLOSED_BY = " + (quote == '"' ? "'\"'." : "''''.");
    }
}
