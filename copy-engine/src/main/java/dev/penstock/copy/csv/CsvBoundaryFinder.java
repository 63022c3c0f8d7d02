package dev.penstock.copy.csv;

import dev.penstock.copy.input.Slicer;

/**
 * Finds the start of the last record in a CSV buffer without scanning from the top, although line breaks may be inside
 * quotes.
 *
 * <p>An even run of quotes does not change whether a parser is inside quotes. An odd run after an ordinary byte leaves
 * it outside: it either closes the field or is data in an unquoted one. So searching backwards finds a byte that is
 * certainly outside quotes, and scanning from there finds the same record ends as scanning from the top.
 */
record CsvBoundaryFinder(CsvDialect dialect) implements Slicer.Boundaries {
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

    /** A position at or before the limit that is certainly outside quotes; at worst, the start of the buffer. */
    private int outsideQuotes(byte[] bytes, int from, int limit) {
        int candidate = limit;
        while (candidate > from && !dialect.isOrdinary(bytes[candidate])) {
            candidate--;
        }
        if (dialect.quote() == CsvDialect.NONE) {
            return candidate;
        }
        boolean ambiguous = false;
        int runEnd = ByteSearch.last(bytes, from, candidate, dialect.quote());
        while (runEnd >= from) {
            int before = runEnd;
            while (before >= from && bytes[before] == dialect.quote()) {
                before--;
            }
            boolean odd = (runEnd - before) % 2 == 1;
            if (odd && before >= from && dialect.isOrdinary(bytes[before])) {
                return ambiguous ? before : candidate;
            }
            ambiguous |= odd
                    || (before >= from
                            && (bytes[before] == dialect.escape() || bytes[before] == dialect.unenclosedEscape()));
            runEnd = ByteSearch.last(bytes, from, before + 1, dialect.quote());
        }
        return ambiguous ? from : candidate;
    }
}
