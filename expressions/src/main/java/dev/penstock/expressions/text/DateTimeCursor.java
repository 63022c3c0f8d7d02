package dev.penstock.expressions.text;

import java.time.DayOfWeek;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.Arrays;

/**
 * A cursor over date or time text, with the fields parsed so far. Each {@code read} or {@code take} method consumes its
 * piece and returns whether it was there. {@link DateTimeScanner} checks that the fields make a real date.
 */
final class DateTimeCursor {
    static final int ABSENT = -1;
    static final int MAX_OFFSET_SECONDS = ZoneOffset.MAX.getTotalSeconds();

    /** Why the text did not parse. SHAPE is the default; the others get more specific advice. */
    enum Problem {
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
    int amPmHours;

    /**
     * Whether the date was {@code nn/nn/yyyy}. If so, {@code day} has the first number and {@code month} the second.
     */
    boolean slashSeparated;

    Problem problem = Problem.SHAPE;

    /** Starts on a new value, with its surrounding white space trimmed. */
    void reset(byte[] text, int from, int to) {
        bytes = text;
        at = Whitespace.start(text, from, to);
        end = Whitespace.end(text, at, to);
        year = weekday = hour = amPmHours = ABSENT;

        month = day = 1;
        minute = second = nanosecond = 0;
        offsetSeconds = ParsedDateTime.NO_OFFSET;
        slashSeparated = false;
        problem = Problem.SHAPE;
    }

    boolean atEnd() {
        return at == end;
    }

    /** The byte at this offset from the cursor, or -1 past the end. */
    int peek(int ahead) {
        return ahead < end - at ? bytes[at + ahead] & 0xFF : -1;
    }

    int digitsAhead() {
        return Digits.count(bytes, at, end);
    }

    boolean refuse(Problem why) {
        problem = why;
        return false;
    }

    boolean take(int expected) {
        boolean found = at < end && (bytes[at] & 0xFF) == expected;
        if (found) {
            at++;
        }
        return found;
    }

    /** Consumes a word, case-insensitively. The argument must be in upper case. */
    boolean takeWord(String word) {
        boolean found = matching(word) == word.length();
        if (found) {
            at += word.length();
        }
        return found;
    }

    /** Consumes white space, including the narrow no-break space that recent locale data puts before AM and PM. */
    boolean takeWhitespace() {
        int start = at;
        at = Whitespace.start(bytes, at, end);
        if (peek(0) == 0xE2 && peek(1) == 0x80 && peek(2) == 0xAF) {
            at += 3;
        }
        return at > start;
    }

    /** Consumes up to {@code max} digits and returns their value, or ABSENT if there are fewer than {@code min}. */
    int number(int min, int max) {
        int start = at;
        int limit = Math.min(end, start + max);
        int position = start;
        int value = 0;
        while (position < limit && Digits.isDigit(bytes[position])) {
            value = value * 10 + bytes[position++] - '0';
        }
        at = position;
        return position - start >= min ? value : ABSENT;
    }

    boolean readYear() {
        int start = at;
        year = number(4, 4);
        return year != ABSENT || refuse(at - start == 2 ? Problem.TWO_DIGIT_YEAR : Problem.SHAPE);
    }

    boolean readMonth(int minDigits) {
        month = number(minDigits, 2);
        return month != ABSENT;
    }

    boolean readDay(int minDigits) {
        day = number(minDigits, 2);
        return day != ABSENT;
    }

    boolean readHour(int minDigits) {
        hour = number(minDigits, 2);
        return hour != ABSENT;
    }

    boolean readMinute(int minDigits) {
        minute = number(minDigits, 2);
        return minute != ABSENT;
    }

    boolean readSecond(int minDigits) {
        second = number(minDigits, 2);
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

    boolean readAmPm(String morning, String afternoon) {
        amPmHours = takeWord(morning) ? 0 : takeWord(afternoon) ? 12 : ABSENT;
        return amPmHours != ABSENT;
    }

    boolean readUtc() {
        boolean found = takeWord("Z") || takeWord("UTC") || takeWord("GMT") || takeWord("UT");
        if (found) {
            offsetSeconds = 0;
        }
        return found;
    }

    /** Consumes a sign and returns 1 or -1, or returns 0 if there is none. */
    int sign() {
        return take('+') ? 1 : take('-') ? -1 : 0;
    }

    boolean setOffset(int sign, int hours, int minutes) {
        int seconds = hours * 3600 + minutes * 60;
        offsetSeconds = sign * seconds;
        return sign != 0 && hours != ABSENT && minutes != ABSENT && minutes < 60 && seconds <= MAX_OFFSET_SECONDS;
    }

    /** Consumes an offset's optional seconds, which PostgreSQL writes for old dates in local mean time. */
    boolean readOffsetSeconds(int sign) {
        int seconds = take(':') ? number(2, 2) : 0;
        offsetSeconds += sign * seconds;
        return seconds != ABSENT && seconds < 60 && Math.abs(offsetSeconds) <= MAX_OFFSET_SECONDS;
    }

    /** Consumes an English name, in full or as three letters, and returns its 1-based number. */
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
