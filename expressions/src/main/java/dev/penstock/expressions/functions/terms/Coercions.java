package dev.penstock.expressions.functions.terms;

import static dev.penstock.expressions.functions.terms.TypeRules.BOOLEAN;
import static dev.penstock.expressions.functions.terms.TypeRules.INT;
import static dev.penstock.expressions.functions.terms.TypeRules.REAL;
import static dev.penstock.expressions.functions.terms.TypeRules.TIMESTAMP;
import static dev.penstock.expressions.functions.terms.TypeRules.UNTYPED;
import static dev.penstock.expressions.functions.terms.TypeRules.VARCHAR;
import static dev.penstock.expressions.functions.terms.TypeRules.VARIANT;

import dev.penstock.expressions.text.DateTimeFormat;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Json;
import dev.penstock.store.types.ColumnType.Text;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;

/** The conversions that happen without a cast. */
public final class Coercions {
    private static final Pattern NUMERAL = Pattern.compile("[+-]?[0-9]{1,38}([.][0-9]{1,37})?");

    private Coercions() {}

    /** The terms, each converted to the type that they meet in. */
    public static List<Term> unify(List<Term> terms) {
        boolean numeric = terms.stream().anyMatch(term -> TypeRules.isNumber(term.type()));
        List<Term> read = numeric ? terms.stream().map(Coercions::readNumeral).toList() : terms;
        ColumnType common = read.stream().map(Term::type).reduce(UNTYPED, TypeRules::common);
        return read.stream().map(term -> Casts.cast(term, common)).toList();
    }

    /**
     * Widens the exact numbers among the branches of a choice, if text stands beside them, so that the text keeps every
     * digit that the column can hold. It would otherwise be rounded to five decimals on its way there.
     */
    public static List<Term> widenForColumn(List<Term> branches, ColumnType column) {
        boolean hasText = branches.stream()
                .map(Coercions::readNumeral)
                .map(Term::type)
                .anyMatch(type -> (type instanceof Text && !type.equals(UNTYPED)) || type instanceof Json);
        if (!hasText || !(column.equals(REAL) || TypeRules.scale(column) > 0)) {
            return branches;
        }
        return branches.stream()
                .map(term ->
                        TypeRules.isExact(term.type()) ? Casts.cast(term, TypeRules.common(term.type(), column)) : term)
                .toList();
    }

    public static Term number(Term term) {
        Term read = readNumeral(term);
        if (TypeRules.isNumber(read.type())) {
            return read;
        }
        return read.type().equals(UNTYPED) ? Casts.cast(read, INT) : Casts.cast(textual(read, "a number"), REAL);
    }

    public static Term whole(Term term) {
        return Casts.cast(TypeRules.isNumber(term.type()) ? term : textual(term, "a number"), INT);
    }

    public static Term text(Term term) {
        return term.type().equals(UNTYPED) ? term.retyped(VARCHAR) : Casts.spell(term);
    }

    public static Term condition(Term term) {
        return Casts.cast(term, BOOLEAN);
    }

    public static Term temporal(Term term) {
        return TypeRules.isTemporal(term.type())
                ? term
                : Casts.cast(textual(term, "a date, time or timestamp"), TIMESTAMP);
    }

    /** JSON to look into. Text is parsed, so that a path works on a field of a CSV file. */
    public static Term document(Term term) {
        return term.type() instanceof Text
                ? Casts.parse(term, VARIANT, DateTimeFormat.AUTO)
                : textual(term, "a VARIANT");
    }

    private static Term textual(Term term, String wanted) {
        if (term.type() instanceof Text || term.type() instanceof Json) {
            return term;
        }
        throw SqlException.invalid("Expected " + wanted + " but found a value of type " + term.type() + ".");
    }

    /** A quoted number keeps all its digits. */
    private static Term readNumeral(Term term) {
        return term.literal() instanceof String literal
                        && NUMERAL.matcher(literal).matches()
                ? Term.number(new BigDecimal(literal))
                : term;
    }
}
