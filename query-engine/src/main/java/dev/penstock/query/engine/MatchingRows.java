package dev.penstock.query.engine;

import static java.util.Objects.requireNonNull;

import dev.penstock.query.rows.Rows;
import dev.penstock.query.translation.MatchTranslator;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams the rows that a DELETE matches, one segment at a time, so that any number of them takes little memory. */
public final class MatchingRows implements AutoCloseable {
    /** The matching rows of one segment, by their position in it. */
    public record InSegment(long segmentId, BitSet rows) {}

    /** The result of the match query: a segment id, a word number, and a bit mask of the matching rows in that word. */
    private final Rows words;

    private @Nullable List<@Nullable Object> word;

    MatchingRows(Rows words) {
        this.words = words;
        this.word = words.next();
    }

    /** The next segment that has a match, or null after the last. */
    public @Nullable InSegment next() {
        if (word == null) {
            return null;
        }
        InSegment matches = new InSegment(number(0), new BitSet());
        for (; word != null && number(0) == matches.segmentId(); word = words.next()) {
            int firstRow = Math.toIntExact(number(1) * MatchTranslator.ROWS_PER_WORD);
            for (long bits = number(2); bits != 0; bits &= bits - 1) {
                matches.rows().set(firstRow + Long.numberOfTrailingZeros(bits));
            }
        }
        return matches;
    }

    @Override
    public void close() {
        words.close();
    }

    private long number(int column) {
        return (Long) requireNonNull(requireNonNull(word).get(column));
    }
}
