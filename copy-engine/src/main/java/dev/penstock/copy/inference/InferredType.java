package dev.penstock.copy.inference;

import dev.penstock.expressions.text.DateTimeShape;
import dev.penstock.store.types.ColumnType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The narrowest type that holds a column's values so far. It errs on the wide side: a type that is too wide costs
 * some space, and one that is too narrow fails the next file or silently rounds it.
 *
 * @param fraction the finest fraction of a second so far
 * @param beyondNanos whether any date was outside the range of 64-bit nanoseconds
 */
record InferredType(Kind kind, Fraction fraction, boolean beyondNanos) {
    enum Fraction {
        MICROSECONDS,
        /** More than six digits were written, but the further ones were zeros. */
        PADDED,
        NANOSECONDS
    }

    enum Kind {
        NOTHING,
        BOOLEAN,
        /** NaN or Infinity: a float if the column has other numbers, otherwise text. */
        NON_FINITE,
        WHOLE,
        /** Whole, but with more digits than a float keeps. */
        LONG_WHOLE,
        REAL,
        DATE,
        TIME,
        TIMESTAMP,
        ZONED,
        TEXT,
        NESTED
    }

    static final InferredType NOTHING = new InferredType(Kind.NOTHING);
    static final InferredType TEXT = new InferredType(Kind.TEXT);
    static final InferredType NESTED = new InferredType(Kind.NESTED);

    private static final int EXACT_IN_FLOAT = 15;
    private static final int PRINTED_BY_FLOAT = 17;
    /** A number with no leading zero or plus sign, either of which suggests a code or a phone number. */
    private static final Pattern NUMBER =
            Pattern.compile("-?(0|[1-9][0-9]{0,37}|(?=\\.))(\\.[0-9]{1,40})?([eE][+-]?[0-9]{1,2})?");

    private static final Pattern NON_FINITE = Pattern.compile("NaN|-?Infinity");
    private static final Pattern TIME = Pattern.compile("([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9](\\.[0-9]{1,9})?)?");

    /** Only ISO dates and those with a month name are inferred, since other forms depend on the locale. */
    private static final Pattern DATE = Pattern.compile(
            "(?i)[0-9]{4}-[0-9]{2}-[0-9]{2}([T ].{1,40})?|.{0,16}(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).{1,50}");

    private static final Pattern FRACTION = Pattern.compile("[0-9]{2}[.,][0-9]{6}([0-9]+)");
    private static final Pattern EDGE_BLANKS = Pattern.compile("^[ \\t]++|(?<![ \\t])[ \\t]++\\z");

    private InferredType(Kind kind) {
        this(kind, Fraction.MICROSECONDS, false);
    }

    /** The type of a CSV field, which may be a number or a boolean as well as text. */
    static InferredType ofField(String field, boolean emptyIsNull) {
        String text = field.strip().length() == field.length()
                ? field
                : EDGE_BLANKS.matcher(field).replaceAll("");
        if (text.isEmpty()) {
            return emptyIsNull ? NOTHING : TEXT;
        }
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            return new InferredType(Kind.BOOLEAN);
        }
        Matcher number = NUMBER.matcher(text);
        if (!number.matches()) {
            return ofString(text);
        }
        if (number.group(2) == null && number.group(3) == null) {
            return new InferredType(number.group(1).length() > EXACT_IN_FLOAT ? Kind.LONG_WHOLE : Kind.WHOLE);
        }
        return survivesAsFloat(new BigDecimal(text).stripTrailingZeros()) ? new InferredType(Kind.REAL) : TEXT;
    }

    /** The type of a JSON string, which may be a date or time but is never a number. */
    static InferredType ofString(String text) {
        if (NON_FINITE.matcher(text).matches()) {
            return new InferredType(Kind.NON_FINITE);
        }
        if (TIME.matcher(text).matches()) {
            return withFraction(Kind.TIME, text, false);
        }
        Optional<DateTimeShape> form = DATE.matcher(text).matches() ? DateTimeShape.of(text) : Optional.empty();
        return form.map(found -> withFraction(
                        found.hasOffset() ? Kind.ZONED : found.hasTime() ? Kind.TIMESTAMP : Kind.DATE,
                        text,
                        !found.fitsNanoseconds()))
                .orElse(TEXT);
    }

    boolean isWidest() {
        return kind == Kind.TEXT || kind == Kind.NESTED;
    }

    InferredType widen(InferredType other) {
        Kind lower = kind.compareTo(other.kind) <= 0 ? kind : other.kind;
        Kind higher = lower == kind ? other.kind : kind;
        if (lower == Kind.NON_FINITE && (higher == Kind.WHOLE || higher == Kind.REAL)) {
            return new InferredType(Kind.REAL);
        }
        boolean holds = lower == higher
                || lower == Kind.NOTHING
                || higher == Kind.NESTED
                || (lower == Kind.WHOLE && (higher == Kind.LONG_WHOLE || higher == Kind.REAL))
                || ((lower == Kind.DATE || lower == Kind.TIMESTAMP)
                        && (higher == Kind.TIMESTAMP || higher == Kind.ZONED));
        return holds
                ? new InferredType(
                        higher,
                        fraction.compareTo(other.fraction) >= 0 ? fraction : other.fraction,
                        beyondNanos || other.beyondNanos)
                : TEXT;
    }

    ColumnType type() {
        if (fraction == Fraction.NANOSECONDS && beyondNanos && kind != Kind.NESTED) {
            // No timestamp type has both this range and this precision, and text loses nothing.
            return ColumnType.Text.VARCHAR;
        }
        int precision = fraction == Fraction.MICROSECONDS || beyondNanos ? ColumnType.MICROSECONDS : 9;
        return switch (kind) {
            case NOTHING, NON_FINITE, TEXT -> ColumnType.Text.VARCHAR;
            case BOOLEAN -> new ColumnType.Bool();
            case WHOLE, LONG_WHOLE -> new ColumnType.Decimal(38, 0);
            case REAL -> new ColumnType.Real();
            case DATE -> new ColumnType.Date();
            case TIME -> new ColumnType.Time(precision);
            case TIMESTAMP, ZONED -> new ColumnType.Timestamp(precision, kind == Kind.ZONED);
            case NESTED -> new ColumnType.Json(ColumnType.Json.Kind.VARIANT);
        };
    }

    private static boolean survivesAsFloat(BigDecimal number) {
        return number.precision() <= EXACT_IN_FLOAT
                || (number.precision() <= PRINTED_BY_FLOAT
                        && new BigDecimal(number.doubleValue())
                                        .round(new MathContext(number.precision(), RoundingMode.HALF_EVEN))
                                        .compareTo(number)
                                == 0);
    }

    private static InferredType withFraction(Kind kind, String text, boolean beyondNanos) {
        Matcher beyondMicroseconds = FRACTION.matcher(text);
        if (!beyondMicroseconds.find()) {
            return new InferredType(kind, Fraction.MICROSECONDS, beyondNanos);
        }
        String digits = beyondMicroseconds.group(1);
        return digits.matches("0+")
                ? new InferredType(kind, Fraction.PADDED, beyondNanos)
                : digits.matches("[0-9]{1,3}0*") ? new InferredType(kind, Fraction.NANOSECONDS, beyondNanos) : TEXT;
    }
}
