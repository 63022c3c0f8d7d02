package dev.penstock.query.terms;

import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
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
        ColumnType common = read.stream().map(Term::type).reduce(TypeRules.UNTYPED, TypeRules::common);
        return read.stream().map(term -> Casts.cast(term, common)).toList();
    }

    public static Term number(Term term) {
        Term read = readNumeral(term);
        ColumnType type = read.type();
        if (TypeRules.isNumber(type)) {
            return read;
        }
        if (type.equals(TypeRules.UNTYPED)) {
            return Casts.cast(read, ColumnType.Whole.INT);
        }
        return Casts.cast(textual(read, "a number"), TypeRules.REAL);
    }

    public static Term whole(Term term) {
        return Casts.cast(number(term), ColumnType.Whole.INT);
    }

    public static Term real(Term term) {
        return Casts.cast(number(term), TypeRules.REAL);
    }

    public static Term text(Term term) {
        return term.type() instanceof ColumnType.Text && !term.type().equals(TypeRules.UNTYPED)
                ? term
                : Casts.cast(term, ColumnType.Text.VARCHAR);
    }

    public static Term condition(Term term) {
        return Casts.cast(term, TypeRules.BOOLEAN);
    }

    public static Term temporal(Term term) {
        return TypeRules.isTemporal(term.type())
                ? term
                : Casts.cast(textual(term, "a date, time or timestamp"), TypeRules.TIMESTAMP);
    }

    private static Term textual(Term term, String wanted) {
        if (term.type() instanceof ColumnType.Text || term.type() instanceof ColumnType.Json) {
            return term;
        }
        throw SqlException.invalid("Expected " + wanted + " but found a value of type " + term.type() + ".");
    }

    /** A quoted number keeps all its digits. */
    private static Term readNumeral(Term term) {
        String literal = term.literal();
        return literal != null && NUMERAL.matcher(literal).matches() ? Term.number(new BigDecimal(literal)) : term;
    }
}
