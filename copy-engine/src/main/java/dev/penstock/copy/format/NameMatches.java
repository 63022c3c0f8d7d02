package dev.penstock.copy.format;

import dev.penstock.expressions.text.BadValueException;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * In a load by name, tracks which fields the file's names matched, and the first names that matched none. Not
 * thread-safe.
 */
public final class NameMatches {
    /** How many names a note lists. One more is kept, to show that the list goes on. */
    public static final int MAX_LISTED = 10;

    private final BitSet matchedFields = new BitSet();
    private final Set<String> otherNames = new LinkedHashSet<>();
    private @Nullable String blankName;

    public void addMatch(int field) {
        matchedFields.set(field);
    }

    public void addOther(String name) {
        if (otherNames.size() <= MAX_LISTED) {
            otherNames.add(BadValueException.quoteText(name));
        }
        if (blankName == null && RecordShape.isBlank(name)) {
            blankName = BadValueException.quoteText(name);
        }
    }

    /** Merges in the matches of later records. */
    public void addAll(NameMatches later) {
        matchedFields.or(later.matchedFields);
        for (String name : later.otherNames) {
            if (otherNames.size() <= MAX_LISTED) {
                otherNames.add(name);
            }
        }
        blankName = blankName == null ? later.blankName : blankName;
    }

    public boolean matched(int field) {
        return matchedFields.get(field);
    }

    public boolean matchedAny() {
        return !matchedFields.isEmpty();
    }

    public boolean sawOthers() {
        return !otherNames.isEmpty();
    }

    /** The unmatched names, quoted for a message, in order of appearance. */
    public List<String> otherNames() {
        return List.copyOf(otherNames);
    }

    /** The first name that is empty or only blanks, quoted for a message. */
    public @Nullable String blankName() {
        return blankName;
    }
}
