package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.BOOLEAN;
import static dev.penstock.expressions.types.TypeRules.INT;
import static dev.penstock.expressions.types.TypeRules.REAL;
import static dev.penstock.expressions.types.TypeRules.TIMESTAMP;
import static dev.penstock.expressions.types.TypeRules.UNTYPED;
import static dev.penstock.expressions.types.TypeRules.VARCHAR;
import static dev.penstock.expressions.types.TypeRules.VARIANT;

import dev.penstock.expressions.text.DateTimeFormat;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Json;
import dev.penstock.store.types.ColumnType.Real;
import dev.penstock.store.types.ColumnType.Text;
import dev.penstock.store.types.ColumnType.TimestampTz;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Pattern;

/** The conversions that happen without a cast. */
public final class Coercions {
    private static final Pattern NUMERAL = Pattern.compile("[+-]?[0-9]{1,38}([.][0-9]{1,37})?");

    /**
     * The decimals that text keeps on its way to a number, and that a VARIANT keeps anywhere. It is the most that a product
     * or a quotient keeps. JSON is full of printed doubles, such as 0.30000000000000004, so more must not be an error.
     */
    private static final int OPERAND_SCALE = 12;

    private Coercions() {}

    /** Converts the terms to their common type. Text that would lose decimals by that is an error. */
    public static List<Term> unify(List<Term> terms, ZoneId zone) {
        return unifyBranches(terms, zone, Destination.NONE);
    }

    /** Converts the results of a conditional to their common type, in which text keeps what the destination can hold. */
    static List<Term> unifyBranches(List<Term> branches, ZoneId zone, Destination destination) {
        List<Term> terms = readNumerals(branches);
        ColumnType common = commonType(terms);
        if (!TypeRules.isExact(common) || terms.stream().noneMatch(Coercions::isTextual)) {
            return castAll(terms, common, zone);
        }
        ColumnType target = destination.type();
        ColumnType type = TypeRules.isNumber(target) ? TypeRules.common(common, target) : common;
        if (type instanceof Real || (destination.isDirect() && TypeRules.scale(type) == TypeRules.scale(target))) {
            return castAll(terms, type, zone);
        }
        if (!TypeRules.isNumber(target) && terms.stream().noneMatch(term -> term.type() instanceof Json)) {
            return terms.stream().map(term -> implicit(term, type, zone)).toList();
        }
        ColumnType kept =
                destination.isDirect() ? type : TypeRules.decimal(Math.max(OPERAND_SCALE, TypeRules.scale(type)));
        return terms.stream()
                .map(term -> isTextual(term) ? TextAsNumber.keepingOrder(term, kept) : Casts.cast(term, kept, zone))
                .toList();
    }

    /** Converts the terms to a type in which they compare as their exact values do. */
    public static List<Term> unifyForComparison(List<Term> operands, ZoneId zone) {
        List<Term> terms = readNumerals(operands);
        ColumnType common = commonType(terms);
        if (common instanceof TimestampTz timestamp) {
            return castAll(terms, timestamp.instantType(), zone);
        }
        if (!TypeRules.isExact(common) || terms.stream().noneMatch(Coercions::isTextual)) {
            return castAll(terms, common, zone);
        }
        int numberScale = terms.stream()
                .mapToInt(term -> TypeRules.scale(term.type()))
                .max()
                .orElse(0);
        ColumnType type = TypeRules.decimal(Math.max(TypeRules.scale(common), numberScale + 1));
        return terms.stream()
                .map(term -> isTextual(term) ? TextAsNumber.keepingOrder(term, type) : Casts.cast(term, type))
                .toList();
    }

    /** Converts a term to a common type. Unlike a cast, this refuses to round text. */
    public static Term implicit(Term term, ColumnType type, ZoneId zone) {
        return isTextual(term) && TypeRules.isExact(type)
                ? TextAsNumber.exactly(term, type)
                : Casts.cast(term, type, zone);
    }

    static Term number(Term term) {
        Term read = readNumeral(term);
        if (TypeRules.isNumber(read.type())) {
            return read;
        }
        return read.type().equals(UNTYPED) ? Casts.cast(read, INT) : Casts.cast(requireTextual(read, "a number"), REAL);
    }

    static Term real(Term term) {
        return Casts.cast(number(term), REAL);
    }

    public static Term whole(Term term) {
        return Casts.cast(TypeRules.isNumber(term.type()) ? term : requireTextual(term, "a number"), INT);
    }

    public static Term text(Term term, ZoneId zone) {
        return term.type().equals(UNTYPED) ? Casts.cast(term, VARCHAR) : Casts.toText(term, zone);
    }

    public static Term condition(Term term) {
        return Casts.cast(term, BOOLEAN);
    }

    static Term temporal(Term term) {
        return TypeRules.isTemporal(term.type())
                ? term
                : Casts.cast(requireTextual(term, "a date, time or timestamp"), TIMESTAMP);
    }

    /** JSON to look into. Text is parsed, so that a path works on a field of a CSV file. */
    static Term document(Term term) {
        return term.type() instanceof Text
                ? Casts.parse(term, VARIANT, DateTimeFormat.AUTO, ZoneOffset.UTC)
                : requireTextual(term, "a VARIANT");
    }

    private static ColumnType commonType(List<Term> terms) {
        return terms.stream().map(Term::type).reduce(UNTYPED, TypeRules::common);
    }

    private static List<Term> castAll(List<Term> terms, ColumnType type, ZoneId zone) {
        return terms.stream().map(term -> Casts.cast(term, type, zone)).toList();
    }

    private static boolean isTextual(Term term) {
        return (term.type() instanceof Text && !term.type().equals(UNTYPED)) || term.type() instanceof Json;
    }

    private static Term requireTextual(Term term, String wanted) {
        if (term.type() instanceof Text || term.type() instanceof Json) {
            return term;
        }
        throw SqlException.invalid("Expected " + wanted + " but found a value of type " + term.type() + ".");
    }

    private static List<Term> readNumerals(List<Term> terms) {
        return terms.stream().anyMatch(term -> TypeRules.isNumber(term.type()))
                ? terms.stream().map(Coercions::readNumeral).toList()
                : terms;
    }

    /** Turns a quoted number into a number literal, so that it keeps all its digits. */
    private static Term readNumeral(Term term) {
        return term.literal() instanceof String literal
                        && NUMERAL.matcher(literal).matches()
                ? Term.number(new BigDecimal(literal))
                : term;
    }
}
