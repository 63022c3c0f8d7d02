package dev.penstock.expressions.text;

import java.time.DayOfWeek;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.Arrays;

/**
 * A position in date or time text, and the fields read so far. Each method that reads answers whether its piece
 * stood there. Whether the fields make a real date is left to {@link DateTimeScanner}.
 */
final class DateTimeCursor {
    static final int ABSENT = -1;
    static final int MAX_OFFSET_SECONDS = ZoneOffset.MAX.getTotalSeconds();

    /** Why text was refused, where more can be said than that it has another shape. */
    enum Mistake {
        SHAPE,
        TWO_DIGIT_YEAR,
        SPREADSHEET_SERIAL,
        EPOCH_UNIT
    }

    private static final String[] MONTHS = names(Month.values());
    private static final String[] WEEKDAYS = names(DayOfWeek.values());

    private byte[] bytes = {};
    private int at;
    private int end;

    int year;
    int month;
    int day;
    int weekday;
    int hour;
    int minute;
    int second;
    int nanosecond;
    int offsetSeconds;

    /** 0 after AM, 12 after PM. */
    int halfDay;

    /** The day and the month stood around slashes, and are held in the order in which they were written. */
    boolean slashed;

    Mistake mistake = Mistake.SHAPE;

    /** Starts on a value, less the blanks around it. */
    void reset(byte[] text, int from, int to) {
        bytes = text;
        at = Blanks.start(text, from, to);
        end = Blanks.end(text, at, to);
        year = weekday = hour = halfDay = ABSENT;

        month = day = 1;
        minute = second = nanosecond = 0;
        offsetSeconds = Moment.NO_OFFSET;
        slashed = false;
        mistake = Mistake.SHAPE;
    }

    boolean atEnd() {
        return at == end;
    }

    /** The byte so many places ahead, or -1 past the end. */
    int peek(int ahead) {
        return ahead < end - at ? bytes[at + ahead] & 0xFF : -1;
    }

    int digitsAhead() {
        return Digits.count(bytes, at, end);
    }

    boolean refuse(Mistake why) {
        mistake = why;
        return false;
    }

    boolean take(int expected) {
        boolean found = at < end && (bytes[at] & 0xFF) == expected;
        if (found) {
            at++;
        }
        return found;
    }

    /** Takes a word, given in capitals, in any case. */
    boolean takeWord(String word) {
        boolean found = matching(word) == word.length();
        if (found) {
            at += word.length();
        }
        return found;
    }

    /** Takes blanks. Narrow no-break spaces count, since recent locale data puts one before AM and PM. */
    boolean takeBlanks() {
        int start = at;
        at = Blanks.start(bytes, at, end);
        if (peek(0) == 0xE2 && peek(1) == 0x80 && peek(2) == 0xAF) {
            at += 3;
        }
        return at > start;
    }

    /** Takes as many digits as stand here, up to {@code most}; gives ABSENT if those are under {@code fewest}. */
    int number(int fewest, int most) {
        int start = at;
        int limit = Math.min(end, start + most);
        int position = start;
        int value = 0;
        while (position < limit && Digits.isDigit(bytes[position])) {
            value = value * 10 + bytes[position++] - '0';
        }
        at = position;
        return position - start >= fewest ? value : ABSENT;
    }

    boolean readYear() {
        int start = at;
        year = number(4, 4);
        return year != ABSENT || refuse(at - start == 2 ? Mistake.TWO_DIGIT_YEAR : Mistake.SHAPE);
    }

    boolean readMonth(int fewestDigits) {
        month = number(fewestDigits, 2);
        return month != ABSENT;
    }

    boolean readDay(int fewestDigits) {
        day = number(fewestDigits, 2);
        return day != ABSENT;
    }

    boolean readHour(int fewestDigits) {
        hour = number(fewestDigits, 2);
        return hour != ABSENT;
    }

    boolean readMinute(int fewestDigits) {
        minute = number(fewestDigits, 2);
        return minute != ABSENT;
    }

    boolean readSecond(int fewestDigits) {
        second = number(fewestDigits, 2);
        return second != ABSENT;
    }

    boolean readFraction(int maxDigits) {
        int count = Math.min(digitsAhead(), maxDigits);
        nanosecond = Digits.nanoseconds(bytes, at, count);
        at += count;
        return count > 0;
    }

    boolean readMonthName() {
        month = name(MONTHS);
        return month != ABSENT;
    }

    boolean readWeekday() {
        weekday = name(WEEKDAYS);
        return weekday != ABSENT;
    }

    boolean readHalfDay(String morning, String afternoon) {
        halfDay = takeWord(morning) ? 0 : takeWord(afternoon) ? 12 : ABSENT;
        return halfDay != ABSENT;
    }

    boolean readUtc() {
        boolean found = takeWord("Z") || takeWord("UTC") || takeWord("GMT") || takeWord("UT");
        if (found) {
            offsetSeconds = 0;
        }
        return found;
    }

    /** Takes a sign, giving 1 or -1, or gives 0. */
    int sign() {
        return take('+') ? 1 : take('-') ? -1 : 0;
    }

    boolean setOffset(int sign, int hours, int minutes) {
        int seconds = hours * 3600 + minutes * 60;
        offsetSeconds = sign * seconds;
        return sign != 0 && hours != ABSENT && minutes != ABSENT && minutes < 60 && seconds <= MAX_OFFSET_SECONDS;
    }

    /** Takes the seconds of an offset, if it has them, as PostgreSQL writes for the local mean time of old dates. */
    boolean readOffsetSeconds(int sign) {
        int seconds = take(':') ? number(2, 2) : 0;
        offsetSeconds += sign * seconds;
        return seconds != ABSENT && seconds < 60 && Math.abs(offsetSeconds) <= MAX_OFFSET_SECONDS;
    }

    /** Takes an English name, whole or as its first three letters, and gives its number from 1. */
    private int name(String[] names) {
        for (int index = 0; index < names.length; index++) {
            int length = matching(names[index]);
            if (length >= 3) {
                at += length == names[index].length() ? length : 3;
                return index + 1;
            }
        }
        return ABSENT;
    }

    private int matching(String word) {
        int length = 0;
        while (length < word.length() && (peek(length) & ~0x20) == word.charAt(length)) {
            length++;
        }
        return length;
    }

    private static String[] names(Enum<?>[] constants) {
        return Arrays.stream(constants).map(Enum::name).toArray(String[]::new);
    }
}
