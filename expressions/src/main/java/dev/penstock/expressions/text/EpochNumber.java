package dev.penstock.expressions.text;

/** A bare number that may be an epoch. One instance is reused for every value. */
final class EpochNumber {

    private static final int MAX_DIGITS = 19;
    private static final int DATE_DIGITS = "20240131".length();
    private static final int DATE_TIME_DIGITS = "20240131100000".length();

    /** The whole part, clamped to the largest long (nanoseconds overflow it in the year 2262). */
    long value;

    int digits;
    boolean negative;

    private long unsignedMagnitude;

    /** The fraction of one unit, in billionths. */
    private int fraction;

    /**
     * Parses {@code [-]digits[.digits]}. Returns false for other text, or a zero-padded number that is a date or code.
     */
    boolean read(byte[] bytes, int from, int to) {
        int start = Whitespace.start(bytes, from, to);
        int end = Whitespace.end(bytes, start, to);
        negative = start < end && bytes[start] == '-';
        start += negative ? 1 : 0;
        digits = Digits.count(bytes, start, end);
        int point = start + digits;
        int fractionDigits = point < end ? end - point - 1 : 0;
        if (digits == 0 || digits > MAX_DIGITS) {
            return false;
        }
        if (point < end
                && !(fractionDigits > 0
                        && (bytes[point] == '.' || (bytes[point] == ',' && !isShort()))
                        && Digits.count(bytes, point + 1, end) == fractionDigits)) {
            return false;
        }
        if (bytes[start] == '0' && digits > 1 && (isShort() || hasDateLength())) {
            return false;
        }
        fraction = Digits.nanoseconds(bytes, point + 1, fractionDigits);
        // Nineteen digits fit an unsigned long, so an overflow shows in the sign.
        unsignedMagnitude = Digits.value(bytes, start, digits - 1) * 10 + (bytes[point - 1] - '0');
        long magnitude = unsignedMagnitude < 0 ? Long.MAX_VALUE : unsignedMagnitude;
        value = negative ? -magnitude : magnitude;
        return true;
    }

    /** Whether the number has too few digits for its size to show a unit. */
    boolean isShort() {
        return digits <= DATE_DIGITS;
    }

    /** Whether it is as long as {@code 20240131} or {@code 20240131100000}, which are read as dates. */
    boolean hasDateLength() {
        return !negative && (digits == DATE_DIGITS || digits == DATE_TIME_DIGITS);
    }

    /** Whether its first eight digits are a date of the years 1900 to 2199. */
    boolean startsWithDate() {
        if (negative || digits < DATE_DIGITS) {
            return false;
        }
        int date = (int) (value / Digits.powerOfTen(digits - DATE_DIGITS));
        int year = date / 10_000;
        return year >= 1900
                && year < 2200
                && EpochDays.epochDay(year, date / 100 % 100, date % 100) != EpochDays.NO_SUCH_DAY;
    }

    void writeTo(ParsedDateTime parsed, EpochUnit unit) {
        int sign = negative ? -1 : 1;
        long nanoseconds = sign
                * (Long.remainderUnsigned(unsignedMagnitude, unit.perSecond)
                                * (TimePrecision.NANOSECONDS_PER_SECOND / unit.perSecond)
                        + fraction / unit.perSecond);
        long seconds = sign * Long.divideUnsigned(unsignedMagnitude, unit.perSecond)
                + Math.floorDiv(nanoseconds, TimePrecision.NANOSECONDS_PER_SECOND);
        parsed.epochDay = (int) Math.floorDiv(seconds, ParsedDateTime.SECONDS_PER_DAY);
        parsed.secondOfDay = Math.floorMod(seconds, ParsedDateTime.SECONDS_PER_DAY);
        parsed.nanosecond = (int) Math.floorMod(nanoseconds, TimePrecision.NANOSECONDS_PER_SECOND);
        parsed.offsetSeconds = 0;
    }
}
