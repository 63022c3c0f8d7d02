package dev.penstock.query.terms;

import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * An expression in DuckDB's SQL, which can stand as an operand without parentheses, and its type in ours. Users' text
 * enters generated SQL only through {@link #text} and {@link #quoteName}.
 *
 * @param literal the text itself, if this is a text literal
 * @param numeral the number itself, if this is a number literal
 */
public record Term(
        String sql,
        ColumnType type,
        @Nullable String literal,
        @Nullable BigDecimal numeral) {
    public static final Term NULL = new Term("NULL", TypeRules.UNTYPED);

    /** Some functions repeat their arguments, so nesting them makes the SQL grow exponentially. */
    private static final int MAX_SQL_CHARACTERS = 16 << 20;

    public Term {
        checkSize(sql.length());
    }

    public Term(String sql, ColumnType type) {
        this(sql, type, null, null);
    }

    /** Fills a template of {@link String#format} with terms and numbers. */
    public static Term of(ColumnType type, String template, Object... parts) {
        return new Term("(" + String.format(Locale.ROOT, template, parts) + ")", type);
    }

    public static Term text(String value) {
        String quoted = "'" + value.replace("'", "''") + "'";
        // DuckDB's SQL ends at a NUL.
        String sql = value.indexOf('\0') < 0
                ? quoted + "::VARCHAR"
                : "decode(unhex('" + HexFormat.of().formatHex(value.getBytes(StandardCharsets.UTF_8)) + "'))";
        return new Term(sql, ColumnType.Text.VARCHAR, value, null);
    }

    /** The number in the narrowest exact type, or as a float if none holds it. */
    public static Term number(BigDecimal value) {
        int scale = Math.max(value.scale(), 0);
        int precision = Math.max(value.precision() - value.scale(), 0) + scale;
        if (precision > TypeRules.MAX_PRECISION) {
            return of(TypeRules.REAL, "'%s'::DOUBLE", value.doubleValue());
        }
        boolean whole = scale == 0 && value.toBigInteger().bitLength() < Long.SIZE;
        ColumnType type = whole ? new ColumnType.Whole(precision) : new ColumnType.Decimal(precision, scale);
        return new Term("'" + value.toPlainString() + "'::" + carrier(type), type, null, value);
    }

    /**
     * DuckDB's type for one of ours. Dates and times are carried as the counts that the store holds, since DuckDB's own
     * types round nanoseconds away.
     */
    public static String carrier(ColumnType type) {
        if (type instanceof ColumnType.Whole || TypeRules.isTemporal(type)) {
            return "BIGINT";
        }
        if (type instanceof ColumnType.Decimal decimal) {
            return "DECIMAL(" + decimal.precision() + "," + decimal.scale() + ")";
        }
        if (type instanceof ColumnType.Real) {
            return "DOUBLE";
        }
        if (type instanceof ColumnType.Bool) {
            return "BOOLEAN";
        }
        return type instanceof ColumnType.Binary ? "BLOB" : "VARCHAR";
    }

    public static String quoteName(String name) {
        return '"' + name.replace("\"", "\"\"").replace('\0', ' ') + '"';
    }

    public static String join(String separator, List<?> parts) {
        StringJoiner joined = new StringJoiner(separator);
        for (Object part : parts) {
            checkSize(joined.add(part.toString()).length());
        }
        return joined.toString();
    }

    /** The same value under a type that DuckDB holds in the same way. */
    public Term retyped(ColumnType other) {
        return new Term(sql, other);
    }

    @Override
    public String toString() {
        return sql;
    }

    public static void checkSize(int characters) {
        if (characters > MAX_SQL_CHARACTERS) {
            throw tooComplex();
        }
    }

    public static SqlException tooComplex() {
        return SqlException.invalid("The query is too complex. Move some of its nested expressions into a subquery.");
    }
}
