package dev.penstock.copy.csv;

import dev.penstock.copy.input.Slicer;

/**
 * Finds where to cut a buffer without scanning it from the top, although a line break may stand inside quotes.
 *
 * <p>Two facts allow that. An even run of quotes leaves a reader inside or outside quotes, as it was. An odd run after
 * an ordinary byte leaves it outside: either it closes the field, or it is data in a bare one. So looking back finds a
 * byte that is surely outside quotes, and from there the scanner finds the same record ends as it would from the top.
 */
record LastRecordStart(Dialect dialect) implements Slicer.Boundaries {
    private static final int FIRST_LOOK_BACK = 1 << 12;

    @Override
    public int find(byte[] bytes, int from, int end) {
        int start = end;
        for (long lookBack = FIRST_LOOK_BACK; start > from; lookBack *= 16) {
            start = outsideQuotes(bytes, from, (int) Math.max(from, start - lookBack));
            int last = from;
            RecordScanner scanner = new RecordScanner(dialect, bytes, start, end);
            while (scanner.next() && scanner.position < end) {
                last = scanner.position;
                scanner.used = 0;
            }
            if (last > from) {
                return last;
            }
        }
        return from;
    }

    /** The top of the buffer, or an ordinary byte at or before the limit from which scanning may start. */
    private int outsideQuotes(byte[] bytes, int from, int limit) {
        int candidate = limit;
        while (candidate > from && !dialect.isOrdinary(bytes[candidate])) {
            candidate--;
        }
        if (dialect.quote() == Dialect.NONE) {
            return candidate;
        }
        boolean inDoubt = false;
        int runEnd = ByteSearch.last(bytes, from, candidate, dialect.quote());
        while (runEnd >= from) {
            int before = runEnd;
            while (before >= from && bytes[before] == dialect.quote()) {
                before--;
            }
            boolean odd = (runEnd - before) % 2 == 1;
            if (odd && before >= from && dialect.isOrdinary(bytes[before])) {
                return inDoubt ? before : candidate;
            }
            inDoubt |= odd
                    || (before >= from && (bytes[before] == dialect.escape() || bytes[before] == dialect.bareEscape()));
            runEnd = ByteSearch.last(bytes, from, before + 1, dialect.quote());
        }
        return inDoubt ? from : candidate;
    }
}
