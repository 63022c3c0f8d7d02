package dev.penstock.copy.format;

import dev.penstock.expressions.text.BadValue;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one window that will not load, each with the first fault found in it. */
public final class Rejections {
    /** In place of a field, for a fault in a record's structure. */
    public static final int WHOLE_RECORD = -1;

    public record Rejection(
            int row, int field, BadValue fault, @Nullable String column) {}

    private final BitSet rows = new BitSet();
    private final List<Rejection> rejections = new ArrayList<>();

    private @Nullable String column;

    public void reject(int row, int field, BadValue fault) {
        // A fault that puts the whole file in doubt counts even in a row that is lost already.
        if (!rows.get(row) || fault.failsFile()) {
            rows.set(row);
            rejections.add(new Rejection(row, field, fault, column));
        }
    }

    /** Names the column that later faults are in, which for an expression is no one field's. */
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

    public void clear() {
        rows.clear();
        column = null;
        rejections.clear();
    }
}
