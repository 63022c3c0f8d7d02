package dev.penstock.copy.json;

/** A syntax error after which the parser cannot find the document's end. {@link JsonErrors} turns it into a message. */
final class JsonSyntaxException extends RuntimeException {
    /** The token that was expected, or the rule that was broken. */
    enum Kind {
        VALUE,
        KEY,
        COLON,
        COMMA_OR_BRACE,
        COMMA_OR_BRACKET,
        END_OF_DOCUMENT,
        CLOSING_QUOTE,
        NUMBER,
        LEADING_ZERO,
        TOO_DEEP,
        TOO_MANY_KEYS,
        TOO_LONG
    }

    final Kind kind;
    final int at;

    JsonSyntaxException(Kind kind, int at) {
        super(null, null, false, false);
        this.kind = kind;
        this.at = at;
    }
}
