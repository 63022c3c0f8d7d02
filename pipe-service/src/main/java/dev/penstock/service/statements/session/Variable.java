package dev.penstock.service.statements.session;

import dev.penstock.query.rows.Rows;
import dev.penstock.sql.parser.SqlText;
import dev.penstock.store.types.ColumnType;
import java.math.BigDecimal;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * The value of a session variable.
 *
 * @param text the value as SHOW VARIABLES gives it, or null for NULL
 * @param sql a constant with the same value and type
 */
public record Variable(ColumnType type, @Nullable String text, String sql) {
    /** {@code value} has the class that {@link Rows} gives for the type. */
    public static Variable of(ColumnType type, @Nullable Object value) {
        if (value == null) {
            return new Variable(type, null, type instanceof ColumnType.Text ? "NULL" : "(NULL::" + type + ")");
        }
        String text = value instanceof byte[] bytes
                ? HexFormat.of().withUpperCase().formatHex(bytes)
                : value instanceof BigDecimal number ? number.toPlainString() : value.toString();
        return new Variable(type, text, constant(type, text));
    }

    private static String constant(ColumnType type, String text) {
        if (type instanceof ColumnType.Text) {
            return SqlText.literal(text);
        }
        if (type instanceof ColumnType.Json) {
            return "(PARSE_JSON(" + SqlText.literal(text) + ")::" + type + ")";
        }
        // A bare number or truth value can also stand in a LIMIT or an option.
        if (type instanceof ColumnType.Bool || type instanceof ColumnType.Whole || type instanceof ColumnType.Decimal) {
            return text.startsWith("-") ? "(" + text + ")" : text;
        }
        return "(" + SqlText.literal(text) + "::" + type + ")";
    }

    /** Omits the value, which may be a secret. */
    @Override
    public String toString() {
        return "Variable[" + type + "]";
    }
}
