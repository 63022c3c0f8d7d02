package dev.penstock.cli.editing;

import java.util.List;
import org.jline.reader.CompletingParsedLine;

/** The word that ends at the cursor: a keyword, a name with its qualifiers, a stage, a command or a path. */
record TypedWord(String line, int start, int cursor) implements CompletingParsedLine {
    private static final String SEPARATORS = "(),;=<>+*|'";

    static TypedWord at(String line, int cursor) {
        int start = line.lastIndexOf('\n', cursor - 1) + 1;
        boolean quoted = false;
        for (int index = start; index < cursor; index++) {
            char character = line.charAt(index);
            quoted ^= character == '"';
            if (!quoted && (Character.isWhitespace(character) || SEPARATORS.indexOf(character) >= 0)) {
                start = index + 1;
            }
        }
        return new TypedWord(line, start, cursor);
    }

    @Override
    public String word() {
        return line.substring(start, cursor);
    }

    @Override
    public int wordCursor() {
        return cursor - start;
    }

    @Override
    public int wordIndex() {
        return 0;
    }

    @Override
    public List<String> words() {
        return List.of(word());
    }

    @Override
    public CharSequence escape(CharSequence candidate, boolean complete) {
        return candidate;
    }

    @Override
    public int rawWordCursor() {
        return wordCursor();
    }

    @Override
    public int rawWordLength() {
        return wordCursor();
    }
}
