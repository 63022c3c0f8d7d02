package dev.penstock.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An OVER clause. */
public record Window(
        List<Expression> partitionBy,
        List<SortKey> orderBy,
        @Nullable Frame frame) {
    public record Frame(Unit unit, Bound start, Bound end) {}

    public enum Unit {
        ROWS,
        RANGE
    }

    /** A frame bound. PRECEDING or FOLLOWING with no distance means UNBOUNDED. */
    public record Bound(Side side, @Nullable Expression distance) {}

    public enum Side {
        PRECEDING,
        CURRENT_ROW,
        FOLLOWING
    }
}
