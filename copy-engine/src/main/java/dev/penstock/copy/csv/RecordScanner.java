package dev.penstock.copy.csv;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the field boundaries of CSV records, one record at a time. No other code decides where a record or field ends.
 *
 * <p>It builds a bitmask of the structural bytes, 64 at a time, and visits only those. Nearly all are separators, whose
 * positions it records: field {@code i} runs from {@code bounds[first + i] + gap} to {@code bounds[first + i + 1]},
 * including its quotes.
 */
final class RecordScanner {
    enum QuoteError {
        NONE,
        TEXT_AFTER_QUOTE,
        UNCLOSED_QUOTE
    }

    /** No table has more columns, so further fields are only counted. */
    private static final int MAX_FIELDS_KEPT = 10_001;

    /** The length of the separator. */
    final int gap;

    int[] bounds = new int[4 * ByteSearch.BLOCK];
    /** The number of entries of {@code bounds} in use. The next record's are appended after them. */
    int used;

    /** Where the next record starts. */
    int position;

    int lineBreaks;
    /** The field indexes at which any record has had an escape. The caller clears it. */
    final BitSet escapedFields = new BitSet();

    // These describe the last record scanned.
    int fields;
    int recordEnd;
    QuoteError error = QuoteError.NONE;
    /** The position of the opening quote of the field that has the error. */
    int errorAt;

    boolean spansLines;

    private final CsvDialect dialect;
    private final byte[] bytes;
    private final int end;
    private final int oneByteSeparator;

    /** The quote character for the fast path, or NONE if the dialect has an escape, which could precede a quote. */
    private final int simpleQuote;

    private final ByteSearch structure;

    private final ByteSearch insideQuotes;
    private boolean sawEscape;
    private int block;
    private long marks;

    RecordScanner(CsvDialect dialect, byte[] bytes, int from, int end) {
        this.dialect = dialect;
        this.bytes = bytes;
        this.end = end;
        this.position = from;
        this.block = from - ByteSearch.BLOCK;
        // With no separator the gap is still 1, so that a missing field can end before it starts.
        this.gap = Math.max(dialect.separator().length, 1);
        this.oneByteSeparator = dialect.separator().length == 1 ? dialect.separator()[0] : CsvDialect.NONE;
        this.simpleQuote = dialect.escape() == CsvDialect.NONE ? dialect.quote() : CsvDialect.NONE;
        this.structure = new ByteSearch(
                dialect.quote(),
                firstByte(dialect.separator()),
                firstByte(dialect.terminator()),
                dialect.unenclosedEscape());
        this.insideQuotes = new ByteSearch(dialect.quote(), dialect.escape());
    }

    /** Scans one record, or returns false if there are no more. */
    boolean next() {
        if (position >= end) {
            return false;
        }
        fields = 0;
        error = QuoteError.NONE;
        spansLines = false;
        int first = used;
        int count = makeRoom(first, first);
        int[] found = bounds;
        found[count++] = position - gap;
        int base = block;
        long pending = marks;
        while (true) {
            while (pending == 0) {
                base += ByteSearch.BLOCK;
                if (base >= end) {
                    return finish(first, count, end, end);
                }
                pending = marksAt(base);
                count = makeRoom(first, count);
                found = bounds;
            }
            int at = base + Long.numberOfTrailingZeros(pending);
            pending &= pending - 1;
            if (bytes[at] == oneByteSeparator) {
                found[count++] = at;
                continue;
            }

            if (bytes[at] == simpleQuote && at == found[count - 1] + gap && closesField(base, pending)) {
                pending &= pending - 1;
                continue;
            }

            int terminator = dialect.terminatorAt(bytes, at, end);
            int resume;
            if (terminator > 0) {
                resume = at + terminator;
            } else if (gap > 1 && dialect.separatorAt(bytes, at, end) > 0) {
                found[count++] = at;
                resume = at + gap;
            } else {
                resume = skipWithinField(found[count - 1] + gap, at);
                if (sawEscape) {
                    escapedFields.set(count - 1 - first);
                    sawEscape = false;
                }
            }
            if (resume - base < ByteSearch.BLOCK) {
                pending &= -1L << (resume - base);
            } else {
                base = resume - ByteSearch.BLOCK;
                pending = 0;
            }
            if (terminator > 0) {
                block = base;
                marks = pending;
                lineBreaks += dialect.terminator() == null ? 1 : countLineBreaks(bytes, at, resume);
                return finish(first, count, at, resume);
            }
        }
    }

    /** Pads or trims the last record to {@code width} fields. A missing field ends before it starts. */
    void resize(int first, int kept, int width) {
        if (first + width >= bounds.length) {
            bounds = Arrays.copyOf(bounds, 2 * (first + width));
        }
        Arrays.fill(bounds, first + kept + 1, first + width + 1, bounds[first + kept]);
        used = first + width + 1;
    }

    /** How many of the last record's fields have bounds. */
    int fieldsKept() {
        return Math.min(fields, MAX_FIELDS_KEPT);
    }

    boolean lastFieldIsBlank() {
        return CsvDialect.skipBlanks(bytes, bounds[used - 2] + gap, recordEnd) == recordEnd;
    }

    /** Counts line breaks. A CRLF is counted at its LF, even if the range ends between the two. */
    static int countLineBreaks(byte[] bytes, int from, int end) {
        int count = 0;
        for (int at = from; at < end; at++) {
            count += CsvDialect.lineBreakAt(bytes, at, Math.min(end + 1, bytes.length)) == 1 ? 1 : 0;
        }
        return count;
    }

    /** The fast path for a quoted field: whether the next structural byte is a quote followed by a separator. */
    private boolean closesField(int base, long pending) {
        int next = base + Long.numberOfTrailingZeros(pending);
        return pending != 0 && bytes[next] == simpleQuote && bytes[next + 1] == oneByteSeparator;
    }

    private long marksAt(int at) {
        long found = structure.marks(bytes, at);

        return end - at < ByteSearch.BLOCK ? found & ~(-1L << (end - at)) : found;
    }

    /** Ensures room for a block that is all separators, and returns the new count of bounds. */
    private int makeRoom(int first, int count) {
        if (count + ByteSearch.BLOCK + 2 <= bounds.length) {
            return count;
        }
        int kept = Math.min(count, first + MAX_FIELDS_KEPT + 2);
        if (kept < count) {
            fields += count - kept;
            bounds[kept - 1] = bounds[count - 1];
        }
        if (kept + 2 * ByteSearch.BLOCK > bounds.length) {
            bounds = Arrays.copyOf(bounds, 2 * bounds.length);
        }
        return kept;
    }

    private boolean finish(int first, int count, int lastFieldEnd, int nextRecord) {
        bounds[count] = lastFieldEnd;
        used = count + 1;
        fields += count - first;
        recordEnd = lastFieldEnd;
        position = nextRecord;
        return true;
    }

    /** Skips a structural byte that ends neither field nor record, with whatever it quotes or escapes. */
    private int skipWithinField(int fieldStart, int at) {
        if (bytes[at] == dialect.quote() && CsvDialect.trimBlanks(bytes, fieldStart, at) == fieldStart) {
            return skipQuoted(at);
        }
        int next = at + 1;
        if (bytes[at] == dialect.unenclosedEscape()) {
            next += dialect.escapableAt(bytes, next, end);
            sawEscape = true;
            lineBreaks += countLineBreaks(bytes, at, next);
        } else if (CsvDialect.lineBreakAt(bytes, at, end) == 1) {
            lineBreaks++;
        }
        return next;
    }

    private int skipQuoted(int opening) {
        int at = insideQuotes.next(bytes, opening + 1, end);
        for (; at < end; at = insideQuotes.next(bytes, at + 1, end)) {
            if (dialect.escapesInQuotes(bytes, at, end)) {
                sawEscape = true;
                at++;
            } else if (bytes[at] == dialect.quote()) {
                if (bytes[at + 1] != oneByteSeparator && !endsField(at + 1)) {
                    noteQuoteError(QuoteError.TEXT_AFTER_QUOTE, opening);
                }
                return at + 1;
            } else if (CsvDialect.lineBreakAt(bytes, at, end) == 1) {
                lineBreaks++;
                spansLines = true;
            } else if (bytes[at] == dialect.escape()) {
                sawEscape = true;
            }
        }
        noteQuoteError(QuoteError.UNCLOSED_QUOTE, opening);
        return end;
    }

    /** Whether there is only white space between here and the end of the field. */
    private boolean endsField(int from) {
        int at = from;
        while (at < end && dialect.terminatorAt(bytes, at, end) == 0 && dialect.separatorAt(bytes, at, end) == 0) {
            if (!CsvDialect.isBlank(bytes[at++])) {
                return false;
            }
        }
        return true;
    }

    private void noteQuoteError(QuoteError found, int opening) {
        if (found.compareTo(error) > 0) {
            error = found;
            errorAt = opening;
        }
    }

    private static int firstByte(byte @Nullable [] token) {
        return token == null || token.length == 0 ? CsvDialect.NONE : token[0];
    }
}
