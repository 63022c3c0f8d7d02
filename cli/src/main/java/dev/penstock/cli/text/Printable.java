package dev.penstock.cli.text;

import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Escapes control characters, so that text from files and tables cannot send commands to a terminal. */
public final class Printable {
    private Printable() {}

    public static boolean isPrintable(String text) {
        return text.chars().noneMatch(Printable::needsEscape);
    }

    public static String text(String text) {
        return escape(text, character -> switch (character) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> String.format(character <= 0xFF ? "\\x%02X" : "\\u%04X", character);
        });
    }

    /**
     * Escapes JSON text without changing its value. Characters below a space can only be layout there, and are kept.
     */
    public static String json(String json) {
        return escape(
                json,
                character -> character < ' ' ? Character.toString(character) : String.format("\\u%04X", character));
    }

    /** The control characters, and the marks that break a line or reverse the text after them. */
    private static boolean needsEscape(int character) {
        return Character.isISOControl(character)
                || (character >= 0x2028 && character <= 0x202E)
                || (character >= 0x2066 && character <= 0x2069);
    }

    private static String escape(String text, IntFunction<String> escape) {
        return isPrintable(text)
                ? text
                : text.codePoints()
                        .mapToObj(character ->
                                needsEscape(character) ? escape.apply(character) : Character.toString(character))
                        .collect(Collectors.joining());
    }
}
