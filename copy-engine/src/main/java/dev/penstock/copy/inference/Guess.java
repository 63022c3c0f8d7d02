package dev.penstock.copy.inference;

import dev.penstock.store.types.ColumnType;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a column's values so far allow it to be. It errs on the wide side: a type that is too wide costs some space,
 * and one that is too narrow fails the next file or silently rounds it.
 *
 * @param nanoseconds whether a time had more than six digits of fraction
 */
record Guess(Kind kind, boolean nanoseconds) {
    enum Kind {
        NOTHING,
        BOOLEAN,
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

    static final Guess NOTHING = new Guess(Kind.NOTHING, false);
    static final Guess TEXT = new Guess(Kind.TEXT, false);
    static final Guess NESTED = new Guess(Kind.NESTED, false);

    private static final int EXACT_IN_FLOAT = 15;
    private static final int PRINTED_BY_FLOAT = 17;
    /** No leading zero or plus, which mark a code or a phone number. */
    private static final Pattern NUMBER =
            Pattern.compile("-?(0|[1-9][0-9]{0,37}|(?=\\.))(\\.[0-9]{1,40})?([eE][+-]?[0-9]{1,2})?");

    private static final String CLOCK = "([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9](?<fraction>\\.[0-9]{1,9})?)?";
    private static final Pattern TIME = Pattern.compile(CLOCK);
    private static final Pattern MOMENT = Pattern.compile("(?<date>[0-9]{4}-[0-9]{2}-[0-9]{2})(?<time>[T ]" + CLOCK
            + "(?<offset> ?(Z|UTC|[+-][0-9]{2}(:?[0-9]{2})?))?)?");

    /** A field of a delimited file, in which anything may be spelt as text. */
    static Guess ofField(String field) {
        String text = field.strip();
        if (text.isEmpty()) {
            return NOTHING;
        }
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            return new Guess(Kind.BOOLEAN, false);
        }
        Matcher number = NUMBER.matcher(text);
        if (!number.matches()) {
            return ofString(text);
        }
        if (number.group(2) == null && number.group(3) == null) {
            return new Guess(number.group(1).length() > EXACT_IN_FLOAT ? Kind.LONG_WHOLE : Kind.WHOLE, false);
        }
        return new BigDecimal(text).stripTrailingZeros().precision() > PRINTED_BY_FLOAT
                ? TEXT
                : new Guess(Kind.REAL, false);
    }

    /** A JSON string, which would not be quoted if it were a number. Only ISO dates mean the same everywhere. */
    static Guess ofString(String text) {
        Matcher moment = MOMENT.matcher(text);
        if (moment.matches() && isDate(moment.group("date"))) {
            Kind kind = moment.group("time") == null
                    ? Kind.DATE
                    : moment.group("offset") == null ? Kind.TIMESTAMP : Kind.ZONED;
            return new Guess(kind, isFine(moment));
        }
        Matcher time = TIME.matcher(text);
        // Without seconds, 12:30 may be a duration or a score.
        return time.matches() && text.length() >= "00:00:00".length() ? new Guess(Kind.TIME, isFine(time)) : TEXT;
    }

    boolean isSettled() {
        return kind == Kind.TEXT || kind == Kind.NESTED;
    }

    Guess widen(Guess other) {
        Kind lower = kind.compareTo(other.kind) <= 0 ? kind : other.kind;
        Kind higher = lower == kind ? other.kind : kind;
        boolean holds = lower == higher
                || lower == Kind.NOTHING
                || higher == Kind.NESTED
                || (lower == Kind.WHOLE && (higher == Kind.LONG_WHOLE || higher == Kind.REAL))
                || ((lower == Kind.DATE || lower == Kind.TIMESTAMP)
                        && (higher == Kind.TIMESTAMP || higher == Kind.ZONED));
        return holds ? new Guess(higher, nanoseconds || other.nanoseconds) : TEXT;
    }

    ColumnType type() {
        int precision = nanoseconds ? 9 : ColumnType.MICROSECONDS;
        return switch (kind) {
            case NOTHING, TEXT -> ColumnType.Text.VARCHAR;
            case BOOLEAN -> new ColumnType.Bool();
            case WHOLE, LONG_WHOLE -> new ColumnType.Decimal(38, 0);
            case REAL -> new ColumnType.Real();
            case DATE -> new ColumnType.Date();
            case TIME -> new ColumnType.Time(precision);
            case TIMESTAMP, ZONED -> new ColumnType.Timestamp(precision, kind == Kind.ZONED);
            case NESTED -> new ColumnType.Json(ColumnType.Json.Kind.VARIANT);
        };
    }

    private static boolean isFine(Matcher clock) {
        return clock.group("fraction") != null && clock.group("fraction").length() > 1 + ColumnType.MICROSECONDS;
    }

    private static boolean isDate(String text) {
        try {
            return LocalDate.parse(text).getYear() > 0;
        } catch (DateTimeException e) {
            return false;
        }
    }
}
