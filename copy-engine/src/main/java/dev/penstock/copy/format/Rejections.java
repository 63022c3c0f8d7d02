package dev.penstock.copy.format;

import dev.penstock.expressions.text.BadValueException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rejected rows of one window of records, each with the first error found in it. */
public final class Rejections {
    /** The field index for an error in a record's structure rather than in one field. */
    public static final int WHOLE_RECORD = -1;

    public record Rejection(
            int row,
            int field,
            BadValueException error,
            @Nullable String column) {}

    private final BitSet rows = new BitSet();
    private final List<Rejection> rejections = new ArrayList<>();

    private @Nullable String column;

    public void reject(int row, int field, BadValueException error) {
        // An error that fails the whole file is kept even if its row is already rejected.
        if (!rows.get(row) || error.failsFile()) {
            rows.set(row);
            rejections.add(new Rejection(row, field, error, column));
        }
    }

    /** Sets the column to blame for later errors, for an expression that is not tied to one field. */
    public void inColumn(@Nullable String label) {
        column = label;
    }

    public BitSet rows() {
        return rows;
    }

    public List<Rejection> inRowOrder() {
        rejections.sort(Comparator.comparingInt(Rejection::row));
        return rejections;
    }

    /** Takes back the rejections of the window's first rows. */
    public void forgetFirst(int count) {
        rows.clear(0, count);
        rejections.removeIf(rejection -> rejection.row() < count);
    }

    public void clear() {
        rows.clear();
        column = null;
        rejections.clear();
    }
}
