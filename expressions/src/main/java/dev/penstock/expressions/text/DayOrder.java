package dev.penstock.expressions.text;

/** Which of the two numbers in a date such as {@code 01/02/2024} is the day. */
public enum DayOrder {
    DAY_FIRST,
    MONTH_FIRST,
    UNKNOWN;

    /** The order that one value proves: UNKNOWN unless it is an {@code nn/nn/yyyy} date valid in only one order. */
    public static DayOrder provenBy(byte[] bytes, int from, int to) {
        DateTimeCursor text = new DateTimeCursor();
        text.reset(bytes, from, to);
        boolean slashSeparated = new AutoFormatGrammar(text).readTimestamp() && text.atEnd() && text.slashSeparated;
        return slashSeparated ? provenBy(text.day, text.month, text.year) : UNKNOWN;
    }

    static DayOrder provenBy(int first, int second, int year) {
        boolean dayFirst = EpochDays.epochDay(year, second, first) != EpochDays.NO_SUCH_DAY;
        boolean monthFirst = EpochDays.epochDay(year, first, second) != EpochDays.NO_SUCH_DAY;
        if (dayFirst == monthFirst) {
            return UNKNOWN;
        }
        return dayFirst ? DAY_FIRST : MONTH_FIRST;
    }
}
