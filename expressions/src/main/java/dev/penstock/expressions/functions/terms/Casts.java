package dev.penstock.expressions.functions.terms;

import static dev.penstock.expressions.functions.terms.TypeRules.REAL;
import static dev.penstock.expressions.functions.terms.TypeRules.UNTYPED;
import static dev.penstock.expressions.functions.terms.TypeRules.VARCHAR;
import static dev.penstock.expressions.functions.terms.TypeRules.VARIANT;

import dev.penstock.expressions.convert.Converters;
import dev.penstock.expressions.text.DateTimeFormat;
import dev.penstock.expressions.text.JsonText;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Binary;
import dev.penstock.store.types.ColumnType.Bool;
import dev.penstock.store.types.ColumnType.Json;
import dev.penstock.store.types.ColumnType.Real;
import dev.penstock.store.types.ColumnType.Text;
import dev.penstock.store.types.ColumnType.Time;
import dev.penstock.store.types.ColumnType.Timestamp;
import dev.penstock.store.types.ColumnType.Whole;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;

/** CAST, by Snowflake's rules. */
public final class Casts {
    private Casts() {}

    public static Term cast(Term term, ColumnType target) {
        ColumnType source = term.type();
        if (source.equals(target)) {
            return term;
        }
        if (source.equals(UNTYPED)) {
            return term.sharedBy(ignored -> Term.nullOf(target));
        }
        if (target.equals(VARIANT)) {
            return toVariant(term);
        }
        if (source instanceof Json) {
            return fromJson(term, target);
        }
        if (target instanceof Text text) {
            Term spelt = spell(term);
            boolean fits = Math.min(((Text) spelt.type()).maxCharacters(), Text.VARCHAR.maxCharacters())
                    <= text.maxCharacters();
            return fits ? spelt.retyped(target) : parse(spelt, target, DateTimeFormat.AUTO);
        }
        if (source instanceof Text) {
            return parse(term, target, DateTimeFormat.AUTO);
        }
        if (TypeRules.isNumber(target) && (TypeRules.isNumber(source) || source instanceof Bool)) {
            return toNumber(term, target);
        }
        if (target instanceof Bool && TypeRules.isNumber(source)) {
            return Rowwise.of(
                    target,
                    List.of(toNumber(term, REAL)),
                    (row, result) -> ((BooleanColumn) result).append(row.real(0) != 0));
        }
        if (target instanceof Binary longest && source instanceof Binary binary) {
            return binary.maxBytes() <= longest.maxBytes() ? term.retyped(target) : cast(spell(term), target);
        }
        if (target instanceof Timestamp && TypeRules.isExact(source)) {
            return ofEpoch(term, 0, target);
        }
        if (TypeRules.isTemporal(source)
                && TypeRules.isTemporal(target)
                && (source instanceof Timestamp || (source instanceof Time) == (target instanceof Time))) {
            return betweenMoments(term, target);
        }
        throw SqlException.invalid("A value of type " + source + " cannot be converted to " + target + ".");
    }

    /** Reads text as a value. The format is that of a date, time or timestamp. */
    public static Term parse(Term text, ColumnType target, DateTimeFormat format) {
        return TextReader.convert(text, target, zone -> Converters.forTextCast(target, zone, format));
    }

    /** The timestamp of a number of seconds since 1970, or with a scale of 3, of milliseconds, and so on. */
    public static Term ofEpoch(Term number, int scale, ColumnType target) {
        return Rowwise.map(target, List.of(number), row -> {
            BigDecimal exact = row.decimal(0).movePointLeft(scale);
            BigDecimal seconds = exact.setScale(0, RoundingMode.FLOOR);
            return Instant.ofEpochSecond(
                            seconds.longValueExact(),
                            exact.subtract(seconds).movePointRight(9).longValue())
                    .atZone(ZoneOffset.UTC);
        });
    }

    /** A value of any type as text. JSON strings lose their quotes, and JSON's null is NULL. */
    public static Term spell(Term term) {
        ColumnType type = term.type();
        if (type instanceof Text) {
            return term;
        }
        if (type instanceof Json) {
            return Rowwise.of(
                    VARCHAR,
                    List.of(term),
                    (row, result) ->
                            JsonBytes.appendAsText(row.bytes(0), row.start(0), row.end(0), (TextColumn) result));
        }
        return type instanceof Whole
                ? Rowwise.of(
                        VARCHAR,
                        List.of(term),
                        (row, result) -> row.buffer().appendDigits(row.whole(0)).writeTo(result))
                : Rowwise.map(VARCHAR, List.of(term), row -> row.spelt(0));
    }

    private static Term fromJson(Term json, ColumnType target) {
        if (target instanceof Json container) {
            JsonText.Kind kind = JsonText.Kind.valueOf(container.kind().name());
            return Rowwise.of(target, List.of(json), (row, result) -> {
                if (row.bytes(0)[row.start(0)] == 'n') {
                    result.appendNull();
                } else {
                    JsonText.checkKind(row.bytes(0), row.start(0), row.end(0), kind);
                    row.copy(0, result);
                }
            });
        }
        return target instanceof Text
                ? cast(spell(json), target)
                : TextReader.convert(spell(json), target, zone -> Converters.forCast(target, zone));
    }

    private static Term toVariant(Term term) {
        ColumnType source = term.type();
        if (source instanceof Json) {
            return term.retyped(VARIANT);
        }
        if (TypeRules.isExact(source) || source instanceof Bool) {
            return spell(term).retyped(VARIANT);
        }
        // JSON has no number for NaN or infinity.
        return Rowwise.map(
                VARIANT,
                List.of(term),
                row -> source instanceof Real && Double.isFinite(row.real(0))
                        ? row.spelt(0)
                        : JsonBytes.quote(row.spelt(0)));
    }

    private static Term toNumber(Term term, ColumnType target) {
        ColumnType source = term.type();
        List<Term> operand = List.of(term);
        if (source instanceof Bool) {
            return toNumber(
                    Rowwise.of(
                            new Whole(1),
                            operand,
                            (row, result) -> ((FixedColumn) result).appendLong(row.bool(0) ? 1 : 0)),
                    target);
        }
        boolean widens = TypeRules.precision(source) <= TypeRules.precision(target);
        if (source.getClass() == target.getClass() && widens && TypeRules.scale(source) == TypeRules.scale(target)) {
            return term.retyped(target);
        }
        if (target instanceof Real && term.literal() instanceof BigDecimal literal) {
            return Term.constant(target, literal);
        }
        if (source instanceof Whole && target instanceof Real) {
            return Rowwise.of(
                    target, operand, (row, result) -> ((FixedColumn) result).appendDouble((double) row.whole(0)));
        }
        if (source instanceof Whole && widens && TypeRules.scale(target) == 0) {
            return Rowwise.of(
                    target,
                    operand,
                    (row, result) -> ((FixedColumn) result).appendUnscaled(row.whole(0), row.whole(0) >> 63));
        }
        return Rowwise.map(target, operand, row -> row.decimal(0));
    }

    private static Term betweenMoments(Term term, ColumnType target) {
        boolean gainsZone = TypeRules.isZoned(target) && !TypeRules.isZoned(term.type());
        return Rowwise.map(
                        target,
                        List.of(term),
                        row -> gainsZone ? row.moment(0).toLocalDateTime().atZone(row.zone()) : row.moment(0))
                .withZone(TypeRules.isZoned(target) ? term.shownIn() : null);
    }
}
