package dev.penstock.query.terms;

import dev.penstock.query.kernels.TextKernel;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Binary;
import dev.penstock.store.types.ColumnType.Bool;
import dev.penstock.store.types.ColumnType.Json;
import dev.penstock.store.types.ColumnType.Real;
import dev.penstock.store.types.ColumnType.Text;
import dev.penstock.store.types.ColumnType.Time;
import dev.penstock.store.types.ColumnType.Timestamp;
import dev.penstock.store.types.ColumnType.Whole;

/** CAST and TRY_CAST, by Snowflake's rules. */
public enum Casts {
    STRICT("CAST"),
    /** Gives NULL for a value that does not convert. */
    LENIENT("TRY_CAST");

    private static final Term AUTO = Term.text("AUTO");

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
        if (target instanceof Json json && json.kind() == Json.Kind.VARIANT) {
            return toVariant(term, target);
        }
        if (source instanceof Json && !(target instanceof Json)) {
            return convert(
                    Term.of(
                            Text.VARCHAR,
                            "CASE WHEN starts_with(%1$s, '\"') THEN json_extract_string(%1$s, '$') ELSE nullif(%1$s, 'null') END",
                            term),
                    target);
        }
        if (target instanceof Text text) {
            return toText(term, text);
        }
        if (source instanceof Text && (TypeRules.isTemporal(target) || target instanceof Bool)) {
            return parse(term, target, AUTO);
        }
        if (TypeRules.isNumber(target)
                && (TypeRules.isNumber(source) || source instanceof Text || source instanceof Bool)) {
            return toNumber(term, target);
        }
        if (target instanceof Bool && TypeRules.isNumber(source)) {
            return Term.of(target, "%s <> 0", term);
        }
        if (target instanceof Binary binary && (source instanceof Binary || source instanceof Text)) {
            return toBinary(term, binary);
        }
        if (target instanceof Timestamp timestamp && TypeRules.isExact(source)) {
            return Moments.ofEpochSeconds(term, timestamp);
        }
        if (TypeRules.isTemporal(source)
                && TypeRules.isTemporal(target)
                && (source instanceof Timestamp || (source instanceof Time) == (target instanceof Time))) {
            return Moments.convert(term, target);
        }
        throw SqlException.invalid("A value of type " + source + " cannot be converted to " + target + ".");
    }

    /** Reads text as a date, time, timestamp or boolean, just as a load would. The format is a text literal. */
    public Term parse(Term text, ColumnType target, Term format) {
        Term count = Term.of(
                target,
                "%s(%s, %s, %d, %b)",
                TextKernel.of(target).functionName(),
                text,
                format,
                Moments.precision(target),
                this == LENIENT);
        return target instanceof Bool ? Term.of(target, "%s <> 0", count) : count;
    }

    private Term byDuckDb(Term term, ColumnType target) {
        return Term.of(target, "%s(%s AS %s)", keyword, term, TypeRules.carrier(target));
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
        Term text = spell(term);
        int longest = Math.min(((Text) text.type()).maxCharacters(), Text.VARCHAR.maxCharacters());
        return longest <= target.maxCharacters()
                ? text.retyped(target)
                : checked(
                        text,
                        target,
                        Term.of(TypeRules.BOOLEAN, "length(%s) > %d", text, target.maxCharacters()),
                        "String is too long for " + target + ".");
    }

    private Term toBinary(Term term, Binary target) {
        Term bytes = term;
        if (term.type() instanceof Text) {
            Term malformed = Term.of(TypeRules.BOOLEAN, "NOT regexp_full_match(%s, '([0-9a-fA-F]{2})*')", term);
            bytes = Term.of(
                    Binary.BINARY,
                    "unhex(%s)",
                    checked(term, term.type(), malformed, "Text becomes BINARY only as pairs of hexadecimal digits."));
        }
        return ((Binary) bytes.type()).maxBytes() <= target.maxBytes()
                ? bytes.retyped(target)
                : checked(
                        bytes,
                        target,
                        Term.of(TypeRules.BOOLEAN, "octet_length(%s) > %d", bytes, target.maxBytes()),
                        "Binary value is too long for " + target + ".");
    }

    private Term checked(Term value, ColumnType type, Term failure, String message) {
        String failed = this == LENIENT ? "NULL" : "error(" + Term.text(message) + ")";
        return Term.of(type, "CASE WHEN %s THEN %s ELSE %s END", failure, failed, value);
    }

    private static Term toVariant(Term term, ColumnType target) {
        ColumnType source = term.type();
        if (source instanceof Json) {
            return term.retyped(target);
        }
        if (TypeRules.isExact(source) || source instanceof Bool) {
            return spell(term).retyped(target);
        }
        return Term.of(target, "to_json(%s)::VARCHAR", source instanceof Real ? term : spell(term));
    }

    private static Term spell(Term term) {
        ColumnType type = term.type();
        if (type instanceof Text) {
            return term;
        }
        if (TypeRules.isTemporal(type)) {
            return MomentText.spell(term);
        }
        if (type instanceof Real) {
            return Term.of(Text.VARCHAR, "regexp_replace(%s::VARCHAR, '[.]0$', '')", term);
        }
        // DuckDB leaves out the zero before the point where the type has no room for one.
        return Term.of(
                Text.VARCHAR, type instanceof Binary ? "hex(%s)" : "%s::VARCHAR", cast(term, TypeRules.widest(type)));
    }
}
