package dev.penstock.store.history;

/** How the records of a file fared. */
public record RowCounts(long parsed, long loaded, long rejected) {
    public static final RowCounts NONE = new RowCounts(0, 0, 0);
}
