package dev.penstock.copy.json;

/** A fault after which the parser cannot tell where the document ends. {@link JsonFaults} words it. */
final class Malformed extends RuntimeException {
    /** What should have stood there, or what was wrong with what did. */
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

    Malformed(Kind kind, int at) {
        super(null, null, false, false);
        this.kind = kind;
        this.at = at;
    }
}
