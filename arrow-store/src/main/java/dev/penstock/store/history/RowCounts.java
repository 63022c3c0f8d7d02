package dev.penstock.store.history;

/** How many records of a file were parsed, loaded and rejected. */
public record RowCounts(long parsed, long loaded, long rejected) {
    public static final RowCounts NONE = new RowCounts(0, 0, 0);
}
