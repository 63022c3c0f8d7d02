package dev.penstock.expressions.text;

/** One step of a stated date or time format. */
record FormatElement(Kind kind, int fewestDigits, int maxDigits, int literal) {
    /** The first year that two digits stand for. */
    private static final int CENTURY_START = 1970;

    /** The same for Oracle's RR. */
    private static final int ORACLE_CENTURY_START = 1950;

    enum Kind {
        LITERAL("literal"),
        YEAR("year"),
        TWO_DIGIT_YEAR("year"),
        ORACLE_YEAR("year"),
        UNPADDED_YEAR("year"),
        MONTH("month"),
        MONTH_NAME("month"),
        DAY("day"),
        WEEKDAY("weekday"),
        HOUR("hour"),
        HOUR_OF_HALF_DAY("hour"),
        HALF_DAY("half of the day"),
        HALF_DAY_LETTER("half of the day"),
        MINUTE("minute"),
        SECOND("second"),
        FRACTION("fraction"),
        OFFSET_HOURS("offset"),
        OFFSET("offset"),
        OFFSET_WITH_COLON("offset");

        /** What it states, which a format may do only once. */
        final String field;

        Kind(String field) {
            this.field = field;
        }
    }

    static FormatElement of(Kind kind) {
        return new FormatElement(kind, 0, 0, 0);
    }

    static FormatElement digits(Kind kind, int fewest, int most) {
        return new FormatElement(kind, fewest, most, 0);
    }

    static FormatElement literalByte(byte value) {
        return new FormatElement(Kind.LITERAL, 0, 0, value & 0xFF);
    }

    boolean isNumber() {
        return maxDigits > 0;
    }

    FormatElement atFullWidth() {
        return digits(kind, maxDigits, maxDigits);
    }

    boolean read(DateTimeCursor text) {
        return switch (kind) {
            case LITERAL -> text.take(literal);
            case YEAR -> text.readYear();
            case TWO_DIGIT_YEAR, ORACLE_YEAR, UNPADDED_YEAR -> readShortYear(text);
            case MONTH -> text.readMonth(fewestDigits);
            case MONTH_NAME -> text.readMonthName();
            case DAY -> text.readDay(fewestDigits);
            case WEEKDAY -> text.readWeekday();
            case HOUR, HOUR_OF_HALF_DAY -> text.readHour(fewestDigits);
            case HALF_DAY -> text.readHalfDay("AM", "PM");
            case HALF_DAY_LETTER -> text.readHalfDay("AM", "PM") || text.readHalfDay("A", "P");
            case MINUTE -> text.readMinute(fewestDigits);
            case SECOND -> text.readSecond(fewestDigits);
            case FRACTION -> text.readFraction(maxDigits) || maxDigits == 0;
            case OFFSET_HOURS -> text.readUtc() || text.setOffset(text.sign(), text.number(1, 2), 0);
            case OFFSET -> text.readUtc() || text.setOffset(text.sign(), text.number(2, 2), text.number(2, 2));
            case OFFSET_WITH_COLON ->
                text.readUtc()
                        || text.setOffset(
                                text.sign(),
                                text.number(1, 2),
                                text.take(':') ? text.number(2, 2) : DateTimeCursor.ABSENT);
        };
    }

    private boolean readShortYear(DateTimeCursor text) {
        int year = text.number(fewestDigits, maxDigits);
        int start = kind == Kind.ORACLE_YEAR ? ORACLE_CENTURY_START : CENTURY_START;
        text.year = kind == Kind.UNPADDED_YEAR ? year : start + Math.floorMod(year - start, 100);
        return year != DateTimeCursor.ABSENT;
    }
}
