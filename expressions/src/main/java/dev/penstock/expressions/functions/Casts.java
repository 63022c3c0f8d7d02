package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.INT;
import static dev.penstock.expressions.types.TypeRules.REAL;
import static dev.penstock.expressions.types.TypeRules.UNTYPED;
import static dev.penstock.expressions.types.TypeRules.VARCHAR;
import static dev.penstock.expressions.types.TypeRules.VARIANT;

import dev.penstock.expressions.convert.Converters;
import dev.penstock.expressions.kernels.JsonBytes;
import dev.penstock.expressions.kernels.TemporalFormat;
import dev.penstock.expressions.text.DateTimeFormat;
import dev.penstock.expressions.text.JsonText;
import dev.penstock.expressions.tree.Call;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.DuckDbTypes;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Binary;
import dev.penstock.store.types.ColumnType.Bool;
import dev.penstock.store.types.ColumnType.Decimal;
import dev.penstock.store.types.ColumnType.Json;
import dev.penstock.store.types.ColumnType.Real;
import dev.penstock.store.types.ColumnType.Text;
import dev.penstock.store.types.ColumnType.Time;
import dev.penstock.store.types.ColumnType.Whole;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;

/** CAST, by Snowflake's rules. */
public final class Casts {
    /** A double holds every whole number of this many digits exactly. */
    private static final int DIGITS_IN_DOUBLE = 15;

    /** The highest power of ten that a double holds exactly. */
    private static final int MAX_EXACT_POWER = 22;

    private Casts() {}

    /** A cast in which the session's time zone plays no part, such as one to a number. */
    static Term cast(Term term, ColumnType target) {
        boolean readsClock = target instanceof Text || target instanceof Json || TypeRules.isTemporal(target);
        if (TypeRules.isZoned(target) || (readsClock && TypeRules.isInSessionZone(term.type()))) {
            throw new IllegalArgumentException("A cast from " + term.type() + " to " + target + " needs a time zone.");
        }
        return cast(term, target, ZoneOffset.UTC);
    }

    /** The zone is the session's. A TIMESTAMP_LTZ is read in it, and a value with no offset is taken to be in it. */
    public static Term cast(Term term, ColumnType target, ZoneId zone) {
        ColumnType source = term.type();
        if (source.equals(target)) {
            return term;
        }
        if (source.equals(UNTYPED)) {
            return nullAs(term, target);
        }
        if (target.equals(VARIANT)) {
            return toVariant(term, zone);
        }
        if (source instanceof Json) {
            return fromJson(term, target, zone);
        }
        if (target instanceof Text text) {
            return withinLength(toText(term, zone), text);
        }
        if (source instanceof Text) {
            return parse(term, target, DateTimeFormat.AUTO, zone);
        }
        if (TypeRules.isNumber(target) && (TypeRules.isNumber(source) || source instanceof Bool)) {
            return toNumber(term, target);
        }
        if (target instanceof Bool && TypeRules.isNumber(source)) {
            return Logic.not(Comparisons.equal(term, Term.number(0), zone));
        }
        if (target instanceof Binary longest && source instanceof Binary binary) {
            return binary.maxBytes() <= longest.maxBytes()
                    ? Calls.retyped(term, target)
                    : cast(toText(term, zone), target);
        }
        if (TypeRules.isTimestamp(target) && TypeRules.isExact(source)) {
            return ofEpoch(term, 0, target, zone);
        }
        if (TypeRules.isTemporal(source)
                && TypeRules.isTemporal(target)
                && (TypeRules.isTimestamp(source) || (source instanceof Time) == (target instanceof Time))) {
            return TemporalCasts.convert(term, target, zone);
        }
        throw SqlException.invalid("A value of type " + source + " cannot be converted to " + target + ".");
    }

    /** Reads text as a value. The format is that of a date, time or timestamp. */
    static Term parse(Term text, ColumnType target, DateTimeFormat format, ZoneId zone) {
        return Calls.converting(text, target, () -> Converters.forTextCast(target, zone, format));
    }

    /** Reads the text of a JSON scalar as a value. Unlike in other text, true and false are numbers here. */
    static Term parseJsonScalar(Term text, ColumnType target, ZoneId zone) {
        return Calls.converting(text, target, () -> Converters.forCast(target, zone));
    }

    /** The timestamp of a number of seconds since 1970, or with a scale of 3, of milliseconds, and so on. */
    static Term ofEpoch(Term number, int scale, ColumnType target, ZoneId zone) {
        return Calls.map(target, List.of(number), row -> {
            BigDecimal exact = row.decimal(0).movePointLeft(scale);
            BigDecimal seconds = exact.setScale(0, RoundingMode.FLOOR);
            return Instant.ofEpochSecond(
                            seconds.longValueExact(),
                            exact.subtract(seconds).movePointRight(9).longValue())
                    .atZone(TypeRules.isZoned(target) ? zone : ZoneOffset.UTC);
        });
    }

    /** A value of any type as text. JSON strings lose their quotes, and JSON's null becomes NULL. */
    public static Term toText(Term term, ZoneId zone) {
        ColumnType type = term.type();
        List<Term> operand = List.of(term);
        if (type instanceof Text) {
            return term;
        }
        if (type instanceof Json) {
            return Calls.of(
                            VARCHAR,
                            operand,
                            (row, result) ->
                                    JsonBytes.appendAsText(row.bytes(0), row.start(0), row.end(0), (TextColumn) result))
                    .neverFailing();
        }
        if (type instanceof Whole) {
            return Calls.of(
                            VARCHAR,
                            operand,
                            (row, result) ->
                                    row.buffer().appendDigits(row.whole(0)).writeTo(result))
                    .withSql("{0}::VARCHAR")
                    .neverFailing();
        }
        if (TypeRules.isTemporal(type)) {
            DateTimeFormatter format = TemporalFormat.defaultFor(type);
            return Calls.map(VARCHAR, operand, row -> format.format(row.dateTime(0, zone)));
        }
        Call text = Calls.map(VARCHAR, operand, row -> row.asText(0));
        // The type is widened because DuckDB leaves out the zero before the point if the type has no room for one.
        return type instanceof Bool || (type instanceof Decimal && TypeRules.scale(type) < TypeRules.MAX_PRECISION)
                ? text.withSql("{0}::" + DuckDbTypes.name(TypeRules.widest(type)) + "::VARCHAR")
                        .neverFailing()
                : text;
    }

    /** A term of the type of a bare NULL is always NULL, but evaluating it may still raise an error. */
    private static Term nullAs(Term term, ColumnType target) {
        if (term instanceof Term.Literal) {
            return new Term.Literal(target, null);
        }
        return Calls.map(target, List.of(term), row -> null)
                .withSql("{0}::" + DuckDbTypes.name(target))
                .neverFailing();
    }

    private static Term withinLength(Term text, Text target) {
        int longest = text.literal() instanceof String literal
                ? literal.length()
                : Math.min(((Text) text.type()).maxCharacters(), Text.VARCHAR.maxCharacters());
        if (longest <= target.maxCharacters()) {
            return text.type().equals(target) ? text : Calls.retyped(text, target);
        }
        return Calls.converting(text, target, () -> Converters.forTextCast(target, ZoneOffset.UTC, DateTimeFormat.AUTO))
                .withSql(Templates.unless("{0}", "length({0}) > " + target.maxCharacters()));
    }

    private static Term fromJson(Term json, ColumnType target, ZoneId zone) {
        if (target instanceof Json container) {
            JsonText.Kind kind = JsonText.Kind.valueOf(container.kind().name());
            return Calls.of(target, List.of(json), (row, result) -> {
                if (row.bytes(0)[row.start(0)] == 'n') {
                    result.appendNull();
                } else {
                    JsonText.checkKind(row.bytes(0), row.start(0), row.end(0), kind);
                    row.copy(0, result);
                }
            });
        }
        return target instanceof Text
                ? cast(toText(json, zone), target)
                : parseJsonScalar(toText(json, zone), target, zone);
    }

    private static Term toVariant(Term term, ZoneId zone) {
        ColumnType source = term.type();
        if (source instanceof Json) {
            return Calls.retyped(term, VARIANT);
        }
        if (TypeRules.isExact(source) || source instanceof Bool) {
            return Calls.retyped(toText(term, zone), VARIANT);
        }
        if (TypeRules.isTemporal(source)) {
            DateTimeFormatter format = TemporalFormat.losslessFor(source);
            return Calls.map(VARIANT, List.of(term), row -> JsonBytes.quote(format.format(row.dateTime(0, zone))));
        }
        // JSON has no number for NaN or infinity, so those become strings.
        return Calls.map(
                VARIANT,
                List.of(term),
                row -> source instanceof Real && Double.isFinite(row.real(0))
                        ? row.asText(0)
                        : JsonBytes.quote(row.asText(0)));
    }

    private static Term toNumber(Term term, ColumnType target) {
        ColumnType source = term.type();
        if (source instanceof Bool) {
            return cast(
                    Calls.ofLong(new Whole(1), List.of(term), row -> row.bool(0) ? 1 : 0)
                            .withSql("{0}::BIGINT")
                            .neverFailing(),
                    target);
        }
        if (target instanceof Real) {
            return exactToFloat(term);
        }
        if (source instanceof Real) {
            Call rounded = Calls.map(target, List.of(term), row -> row.decimal(0));
            int digits = Math.min(TypeRules.precision(target) - 1, DIGITS_IN_DOUBLE);
            return target instanceof Whole
                    ? rounded.withSql(Templates.unless("round({0})::BIGINT", "abs({0}) >= 1e" + digits))
                    : rounded;
        }
        return betweenExactTypes(term, target);
    }

    private static Term exactToFloat(Term term) {
        List<Term> operand = List.of(term);
        if (term.literal() instanceof BigDecimal literal) {
            return new Term.Literal(REAL, literal);
        }
        if (term.type() instanceof Whole) {
            return Calls.ofDouble(operand, row -> (double) row.whole(0))
                    .withSql("{0}::DOUBLE")
                    .neverFailing();
        }
        // DuckDB divides the digits by a power of ten, which rounds correctly only while a double holds both exactly.
        int scale = TypeRules.scale(term.type());
        return Calls.ofDouble(operand, row -> row.decimal(0).doubleValue())
                .withSql(
                        scale > MAX_EXACT_POWER
                                ? null
                                : Templates.unless(
                                        "{0}::DOUBLE", Templates.hasMoreDigits(operand, 0, DIGITS_IN_DOUBLE - scale)))
                .neverFailing();
    }

    private static Term betweenExactTypes(Term term, ColumnType target) {
        ColumnType source = term.type();
        List<Term> operand = List.of(term);
        int addedScale = TypeRules.scale(target) - TypeRules.scale(source);
        boolean widens = addedScale >= 0
                && TypeRules.precision(source) + addedScale <= TypeRules.precision(target)
                && !(source instanceof Decimal
                        && target.equals(INT)
                        && TypeRules.precision(source) == TypeRules.precision(INT));
        String sql = "{0}::" + DuckDbTypes.name(target);
        if (!widens) {
            // The cast to a decimal checks the number of digits, and rounds a half away from zero.
            return Calls.map(target, operand, row -> row.decimal(0))
                    .withSql(Templates.unless(
                            sql,
                            Templates.hasMoreDigits(
                                    operand,
                                    0,
                                    Math.min(
                                                    TypeRules.precision(target),
                                                    target instanceof Whole ? 18 : TypeRules.MAX_PRECISION)
                                            - TypeRules.scale(target)
                                            - 1)));
        }
        if (term.literal() instanceof BigDecimal literal) {
            return new Term.Literal(target, literal);
        }
        if (source.getClass() == target.getClass() && addedScale == 0) {
            return Calls.retyped(term, target);
        }
        if (source instanceof Whole && addedScale <= 18) {
            long factor = BigInteger.TEN.pow(addedScale).longValueExact();
            return Calls.of(
                            target,
                            operand,
                            (row, result) -> ((FixedColumn) result)
                                    .appendUnscaled(row.whole(0) * factor, Math.multiplyHigh(row.whole(0), factor)))
                    .withSql(sql)
                    .neverFailing();
        }
        return Calls.map(target, operand, row -> row.decimal(0)).withSql(sql).neverFailing();
    }
}
