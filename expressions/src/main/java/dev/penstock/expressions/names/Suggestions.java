package dev.penstock.expressions.names;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.function.ToLongFunction;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Suggests the nearest known name for a misspelt one. */
public final class Suggestions {
    private Suggestions() {}

    /** " Did you mean X?" for the nearest candidate, or an empty string if none is near. */
    public static String didYouMean(String word, Collection<String> candidates) {
        LevenshteinDistance distance = new LevenshteinDistance(Math.max(2, word.length() / 4));
        ToLongFunction<String> edits =
                candidate -> distance.apply(word.toUpperCase(Locale.ROOT), candidate.toUpperCase(Locale.ROOT));
        return candidates.stream()
                .filter(candidate -> edits.applyAsLong(candidate) >= 0)
                .min(Comparator.comparingLong(edits))
                .map(nearest -> " Did you mean " + nearest + "?")
                .orElse("");
    }
}
