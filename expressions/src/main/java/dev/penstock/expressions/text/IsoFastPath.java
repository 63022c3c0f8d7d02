package dev.penstock.expressions.text;

/**
 * The fast path for ISO 8601 text, {@code 2024-01-31[ 10:00:00[.123][Z|+01:00]]} or the time alone, parsed eight bytes
 * at a time. It returns false for anything else, invalid values included, and leaves those to the full grammar.
 *
 * <p>A word is XORed with a template such as {@code 00:00:00}, which leaves each digit's value and a zero for each
 * separator. Adding each byte's headroom then sets the high bit of any byte that is too large for its position.
 */
final class IsoFastPath {
    static final int DATE_LENGTH = 10;
    static final int TIME_LENGTH = 8;

    private static final long YEAR_MONTH = Swar.of("0000-00-");
    private static final long YEAR_MONTH_HEADROOM = headroom(YEAR_MONTH, "9999-19-");
    private static final long MONTH_DAY = Swar.of("00-00-00");
    private static final long MONTH_DAY_HEADROOM = headroom(MONTH_DAY, "99-19-39");
    private static final long CLOCK = Swar.of("00:00:00");
    private static final long CLOCK_HEADROOM = headroom(CLOCK, "29:59:59");
    private static final int OFFSET_LENGTH = "+01:00".length();

    private IsoFastPath() {}

    static boolean readTimestamp(byte[] bytes, int from, int to, ParsedDateTime parsed) {
        long head = Swar.read(bytes, from) ^ YEAR_MONTH;
        long tail = Swar.read(bytes, from + 2) ^ MONTH_DAY;
        boolean sameDay = head == parsed.isoHead && tail == parsed.isoTail;
        if (to - from < DATE_LENGTH || !(sameDay || readDate(head, tail, parsed))) {
            return false;
        }
        parsed.epochDay = parsed.isoDay;
        int dateEnd = from + DATE_LENGTH;
        if (dateEnd == to) {
            setClock(parsed, 0);
            return true;
        }
        return (bytes[dateEnd] == ' ' || bytes[dateEnd] == 'T') && readTime(bytes, dateEnd + 1, to, parsed);
    }

    private static boolean readDate(long head, long tail, ParsedDateTime parsed) {
        if ((excess(head, YEAR_MONTH_HEADROOM) | excess(tail, MONTH_DAY_HEADROOM)) != 0) {
            return false;
        }
        int epochDay = EpochDays.epochDay(pair(head, 0) * 100 + pair(head, 2), pair(head, 5), pair(tail, 6));
        if (epochDay == EpochDays.NO_SUCH_DAY) {
            return false;
        }
        parsed.isoHead = head;
        parsed.isoTail = tail;
        parsed.isoDay = epochDay;
        return true;
    }

    static boolean readTime(byte[] bytes, int from, int to, ParsedDateTime parsed) {
        long clock = Swar.read(bytes, from) ^ CLOCK;
        int hour = pair(clock, 0);
        if (to - from < TIME_LENGTH || excess(clock, CLOCK_HEADROOM) != 0 || hour > 23) {
            return false;
        }
        setClock(parsed, hour * 3600 + pair(clock, 3) * 60 + pair(clock, 6));
        return to - from == TIME_LENGTH || readFractionAndOffset(bytes, from + TIME_LENGTH, to, parsed);
    }

    private static boolean readFractionAndOffset(byte[] bytes, int from, int to, ParsedDateTime parsed) {
        int at = from;
        if (bytes[at] == '.') {
            int count = Digits.count(bytes, at + 1, to);
            if (count == 0) {
                return false;
            }
            parsed.nanosecond = Digits.nanoseconds(bytes, at + 1, count);
            at += 1 + count;
        }
        if (to - at == 1 && bytes[at] == 'Z') {
            parsed.offsetSeconds = 0;
            return true;
        }
        return at == to || (to - at == OFFSET_LENGTH && readOffset(bytes, at, parsed));
    }

    private static boolean readOffset(byte[] bytes, int at, ParsedDateTime parsed) {
        long clock = Swar.first(Swar.read(bytes, at + 1) ^ CLOCK, OFFSET_LENGTH - 1);
        int seconds = pair(clock, 0) * 3600 + pair(clock, 3) * 60;
        parsed.offsetSeconds = bytes[at] == '-' ? -seconds : seconds;
        return (bytes[at] == '+' || bytes[at] == '-')
                && excess(clock, CLOCK_HEADROOM) == 0
                && seconds <= DateTimeCursor.MAX_OFFSET_SECONDS;
    }

    private static void setClock(ParsedDateTime parsed, int secondOfDay) {
        parsed.secondOfDay = secondOfDay;
        parsed.nanosecond = 0;
        parsed.offsetSeconds = ParsedDateTime.NO_OFFSET;
    }

    /** The two-digit number at a byte index. The JIT shares the multiplication among all pairs of a word. */
    private static int pair(long digits, int index) {
        return (int) ((digits * 10 + (digits >>> 8)) >>> (index * Byte.SIZE)) & 0xFF;
    }

    private static long excess(long digits, long headroom) {
        return ((digits + headroom) | digits) & Swar.HIGH_BITS;
    }

    private static long headroom(long layout, String largest) {
        return ~Swar.HIGH_BITS - (Swar.of(largest) ^ layout);
    }
}
