package dev.penstock.expressions.text;

/**
 * Reads the common shapes, {@code 2024-01-31[ 10:00:00[.123][Z|+01:00]]} and the time alone, a word at a time. It
 * answers false to all else, mistakes included, and leaves those to the full grammar.
 *
 * <p>A word is XORed with a layout such as {@code 00:00:00}, which leaves each digit's value and a zero for each
 * separator. Adding every byte's headroom then sets the high bit of any byte that is larger than its place allows.
 */
final class IsoText {
    static final int DATE_LENGTH = 10;
    static final int TIME_LENGTH = 8;

    private static final long YEAR_MONTH = Words.of("0000-00-");
    private static final long YEAR_MONTH_HEADROOM = headroom(YEAR_MONTH, "9999-19-");
    private static final long MONTH_DAY = Words.of("00-00-00");
    private static final long MONTH_DAY_HEADROOM = headroom(MONTH_DAY, "99-19-39");
    private static final long CLOCK = Words.of("00:00:00");
    private static final long CLOCK_HEADROOM = headroom(CLOCK, "29:59:59");
    private static final int OFFSET_LENGTH = "+01:00".length();

    private IsoText() {}

    static boolean readTimestamp(byte[] bytes, int from, int to, Moment moment) {
        long head = Words.read(bytes, from) ^ YEAR_MONTH;
        long tail = Words.read(bytes, from + 2) ^ MONTH_DAY;
        boolean sameDay = head == moment.isoHead && tail == moment.isoTail;
        if (to - from < DATE_LENGTH || !(sameDay || readDate(head, tail, moment))) {
            return false;
        }
        moment.epochDay = moment.isoDay;
        int dateEnd = from + DATE_LENGTH;
        if (dateEnd == to) {
            setClock(moment, 0);
            return true;
        }
        return (bytes[dateEnd] == ' ' || bytes[dateEnd] == 'T') && readTime(bytes, dateEnd + 1, to, moment);
    }

    private static boolean readDate(long head, long tail, Moment moment) {
        if ((excess(head, YEAR_MONTH_HEADROOM) | excess(tail, MONTH_DAY_HEADROOM)) != 0) {
            return false;
        }
        int epochDay = Months.epochDay(pair(head, 0) * 100 + pair(head, 2), pair(head, 5), pair(tail, 6));
        if (epochDay == Months.NO_SUCH_DAY) {
            return false;
        }
        moment.isoHead = head;
        moment.isoTail = tail;
        moment.isoDay = epochDay;
        return true;
    }

    static boolean readTime(byte[] bytes, int from, int to, Moment moment) {
        long clock = Words.read(bytes, from) ^ CLOCK;
        int hour = pair(clock, 0);
        if (to - from < TIME_LENGTH || excess(clock, CLOCK_HEADROOM) != 0 || hour > 23) {
            return false;
        }
        setClock(moment, hour * 3600 + pair(clock, 3) * 60 + pair(clock, 6));
        return to - from == TIME_LENGTH || readFractionAndOffset(bytes, from + TIME_LENGTH, to, moment);
    }

    private static boolean readFractionAndOffset(byte[] bytes, int from, int to, Moment moment) {
        int at = from;
        if (bytes[at] == '.') {
            int count = Digits.count(bytes, at + 1, to);
            if (count == 0) {
                return false;
            }
            moment.nanosecond = Digits.nanoseconds(bytes, at + 1, count);
            at += 1 + count;
        }
        if (to - at == 1 && bytes[at] == 'Z') {
            moment.offsetSeconds = 0;
            return true;
        }
        return at == to || (to - at == OFFSET_LENGTH && readOffset(bytes, at, moment));
    }

    private static boolean readOffset(byte[] bytes, int at, Moment moment) {
        long clock = Words.first(Words.read(bytes, at + 1) ^ CLOCK, OFFSET_LENGTH - 1);
        int seconds = pair(clock, 0) * 3600 + pair(clock, 3) * 60;
        moment.offsetSeconds = bytes[at] == '-' ? -seconds : seconds;
        return (bytes[at] == '+' || bytes[at] == '-')
                && excess(clock, CLOCK_HEADROOM) == 0
                && seconds <= DateTimeCursor.MAX_OFFSET_SECONDS;
    }

    private static void setClock(Moment moment, int secondOfDay) {
        moment.secondOfDay = secondOfDay;
        moment.nanosecond = 0;
        moment.offsetSeconds = Moment.NO_OFFSET;
    }

    /** The two-digit number at a byte. All pairs of a word come from one multiplication, which the JIT shares. */
    private static int pair(long digits, int index) {
        return (int) ((digits * 10 + (digits >>> 8)) >>> (index * Byte.SIZE)) & 0xFF;
    }

    private static long excess(long digits, long headroom) {
        return ((digits + headroom) | digits) & Words.HIGH_BITS;
    }

    private static long headroom(long layout, String largest) {
        return ~Words.HIGH_BITS - (Words.of(largest) ^ layout);
    }
}
