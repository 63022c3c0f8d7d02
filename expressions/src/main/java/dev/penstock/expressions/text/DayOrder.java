package dev.penstock.expressions.text;

/** Which of the two numbers in a date such as {@code 01/02/2024} is the day. */
public enum DayOrder {
    DAY_FIRST,
    MONTH_FIRST,
    UNKNOWN;

    /** What one value proves: an order, if it has an {@code nn/nn/yyyy} date that exists in only that order. */
    public static DayOrder provenBy(byte[] bytes, int from, int to) {
        DateTimeCursor text = new DateTimeCursor();
        text.reset(bytes, from, to);
        boolean slashed = new AutoGrammar(text).readTimestamp() && text.atEnd() && text.slashed;
        return slashed ? provenBy(text.day, text.month, text.year) : UNKNOWN;
    }

    static DayOrder provenBy(int first, int second, int year) {
        boolean dayFirst = Months.epochDay(year, second, first) != Months.NO_SUCH_DAY;
        boolean monthFirst = Months.epochDay(year, first, second) != Months.NO_SUCH_DAY;
        if (dayFirst == monthFirst) {
            return UNKNOWN;
        }
        return dayFirst ? DAY_FIRST : MONTH_FIRST;
    }
}
