package dev.penstock.query.codegen;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.expressions.evaluation.KernelCompiler;
import dev.penstock.expressions.tree.Call;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.DuckDbTypes;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.types.ColumnType.Real;
import java.math.BigDecimal;
import java.time.ZonedDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;

/** Writes literals, names and lists in DuckDB's SQL. Users' text enters generated SQL only through this class. */
public final class DuckDbSql {
    /** An alias is written out at each use, so a chain of aliases can make the SQL grow exponentially. */
    private static final int MAX_CHARACTERS = 16 << 20;

    private DuckDbSql() {}

    public static String text(String value) {
        // DuckDB's parser stops at a NUL.
        return value.indexOf('\0') < 0
                ? "'" + value.replace("'", "''") + "'::VARCHAR"
                : "decode(unhex('" + HexFormat.of().formatHex(value.getBytes(UTF_8)) + "'))";
    }

    public static String name(String name) {
        return '"' + name.replace("\"", "\"\"").replace('\0', ' ') + '"';
    }

    /** Joins pieces of SQL, and refuses a result that is too long. */
    public static String join(String separator, List<String> parts) {
        StringJoiner joined = new StringJoiner(separator);
        for (String part : parts) {
            checkSize(joined.add(part).length());
        }
        return joined.toString();
    }

    public static void checkSize(int characters) {
        if (characters > MAX_CHARACTERS) {
            throw Call.tooComplex();
        }
    }

    static String literal(Term.Literal literal) {
        Object value = literal.value();
        String cast = "::" + DuckDbTypes.name(literal.type());
        if (value instanceof String text) {
            return text(text);
        }
        if (value instanceof BigDecimal number) {
            return "'"
                    + (literal.type() instanceof Real ? String.valueOf(number.doubleValue()) : number.toPlainString())
                    + "'" + cast;
        }
        if (value instanceof ZonedDateTime) {
            return "'" + ((FixedColumn) KernelCompiler.evaluateConstant(literal)).getLong(0) + "'" + cast;
        }
        return value + cast;
    }
}
