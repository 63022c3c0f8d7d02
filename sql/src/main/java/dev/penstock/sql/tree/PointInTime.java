package dev.penstock.sql.tree;

/** The AT or BEFORE clause after a table's name. */
public record PointInTime(boolean before, Kind kind, Expression value, Position position) {
    public enum Kind {
        /** Seconds from now. */
        OFFSET,
        TIMESTAMP,
        /** A query id. */
        STATEMENT
    }
}
