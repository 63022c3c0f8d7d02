package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.UNTYPED;

import dev.penstock.expressions.types.TypeRules;
import dev.penstock.store.types.ColumnType;

/**
 * The type that a result is headed for: that of the column it is stored in, or of an enclosing cast. It decides how many
 * decimals text keeps when it stands beside an exact number, as in {@code COALESCE($1, 0)}.
 *
 * @param isDirect whether the result is converted to that type as it is, with no further computation
 */
public record Destination(ColumnType type, boolean isDirect) {
    public static final Destination NONE = new Destination(UNTYPED, false);

    public static Destination of(ColumnType type) {
        return TypeRules.isNumber(type) ? new Destination(type, true) : NONE;
    }

    /** The destination of an operand of the result. */
    public Destination indirect() {
        return new Destination(type, false);
    }
}
