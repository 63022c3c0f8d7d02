package dev.penstock.copy.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which fields are NULL, and whether blanks around text are kept. */
final class FieldRules {
    private final byte[][] nullTexts;
    private final boolean nullTextsMayBeQuoted;
    private final boolean emptyIsNull;
    private final boolean trimSpace;
    private final boolean[] specialStarts = new boolean[256];

    /** Without a stated NULL_IF, only a bare {@code \N} is NULL. */
    FieldRules(@Nullable List<String> nullIf, boolean emptyIsNull, boolean trimSpace, int quote) {
        this.nullTexts = (nullIf == null ? List.of("\\N") : nullIf)
                .stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
        this.nullTextsMayBeQuoted = nullIf != null;
        this.emptyIsNull = emptyIsNull;
        this.trimSpace = trimSpace;
        specialStarts[' '] = true;
        specialStarts['\t'] = true;
        specialStarts[quote & 0xFF] = true;
        Stream.of(nullTexts).filter(text -> text.length > 0).forEach(text -> specialStarts[text[0] & 0xFF] = true);
    }

    boolean trimSpace() {
        return trimSpace;
    }

    /** By first byte, whether a field may be quoted or NULL. One lookup thus clears the usual value. */
    boolean[] specialStarts() {
        return specialStarts;
    }

    boolean isNull(byte[] bytes, int start, int end, boolean quoted, boolean text) {
        if (start == end && emptyIsNull && !(quoted && text)) {
            return true;
        }
        if (quoted && !nullTextsMayBeQuoted) {
            return false;
        }
        for (byte[] nullText : nullTexts) {
            if (nullText.length == end - start && Arrays.equals(nullText, 0, nullText.length, bytes, start, end)) {
                return true;
            }
        }
        return false;
    }
}
