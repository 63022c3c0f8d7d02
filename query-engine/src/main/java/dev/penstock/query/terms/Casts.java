package dev.penstock.query.terms;

import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Bool;
import dev.penstock.store.types.ColumnType.Json;
import dev.penstock.store.types.ColumnType.Text;
import dev.penstock.store.types.ColumnType.Time;
import dev.penstock.store.types.ColumnType.Timestamp;
import dev.penstock.store.types.ColumnType.Whole;

/** CAST and TRY_CAST, by Snowflake's rules. Those that DuckDB would do differently run COPY's kernel. */
public enum Casts {
    STRICT("CAST"),
    /** Gives NULL for a value that does not convert. */
    LENIENT("TRY_CAST");

    private final String keyword;

    Casts(String keyword) {
        this.keyword = keyword;
    }

    public static Term cast(Term term, ColumnType target) {
        return STRICT.convert(term, target);
    }

    public Term convert(Term term, ColumnType target) {
        ColumnType source = term.type();
        if (source.equals(target)) {
            return term;
        }
        if (source.equals(TypeRules.UNTYPED)) {
            return byDuckDb(term, target);
        }
        if (source instanceof Json && target.equals(TypeRules.VARIANT)) {
            return term.retyped(target);
        }
        boolean countable = TypeRules.isExact(source) || source instanceof Bool;
        if (target instanceof Text text && (countable || source instanceof Text)) {
            return toText(term, text);
        }
        if (TypeRules.isNumber(target) && countable) {
            return toNumber(term, target);
        }
        if (target instanceof Bool && TypeRules.isNumber(source)) {
            return Term.of(target, "%s <> 0", term);
        }
        if (TypeRules.isTemporal(source)
                && TypeRules.isTemporal(target)
                && (source instanceof Timestamp || (source instanceof Time) == (target instanceof Time))) {
            return Moments.convert(term, target);
        }
        return KernelCall.cast(keyword, term, target);
    }

    private Term byDuckDb(Term term, ColumnType target) {
        return Term.of(target, "%s(%s AS %s)", keyword, term, Term.carrier(target));
    }

    private Term toNumber(Term term, ColumnType target) {
        if (!(target instanceof Whole whole)) {
            return byDuckDb(term, target);
        }
        if (term.type() instanceof Whole source && source.precision() <= whole.precision()) {
            return term.retyped(target);
        }
        // The decimal checks the digits, and rounds a half away from zero.
        return byDuckDb(byDuckDb(term, new ColumnType.Decimal(whole.precision(), 0)), target);
    }

    private Term toText(Term term, Text target) {
        // DuckDB leaves out the zero before the point where the type has no room for one.
        Term text = term.type() instanceof Text
                ? term
                : Term.of(Text.VARCHAR, "%s::VARCHAR", cast(term, TypeRules.widest(term.type())));
        int longest = Math.min(((Text) text.type()).maxCharacters(), Text.VARCHAR.maxCharacters());
        String literal = text.literal();
        boolean fits = (literal == null ? longest : literal.length()) <= target.maxCharacters();
        return fits ? text.retyped(target) : KernelCall.cast(keyword, text, target);
    }
}
