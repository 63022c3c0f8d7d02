package dev.penstock.copy.csv;

import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.text.TextValues;
import dev.penstock.store.columns.Bytes;
import java.util.BitSet;
import java.util.function.ObjIntConsumer;

/** Turns one column's raw CSV fields into values: strips quotes and white space, finds NULLs, and removes escapes. */
final class CsvFieldDecoder {
    private final CsvDialect dialect;
    private final FieldRules rules;
    private final ObjIntConsumer<BadValueException> errors;
    private final ByteSearch escapes;
    private final TextValues values = new TextValues();
    private final BitSet escaped = new BitSet();
    private final BitSet enclosed = new BitSet();
    private byte[] unescaped = new byte[0];

    /** A value that cannot be decoded becomes NULL, and is reported to {@code errors} with its row. */
    CsvFieldDecoder(CsvDialect dialect, FieldRules rules, ObjIntConsumer<BadValueException> errors) {
        this.errors = errors;
        this.dialect = dialect;
        this.rules = rules;
        this.escapes = new ByteSearch(dialect.quote(), dialect.escape(), dialect.unenclosedEscape());
    }

    /** Decodes the field whose first bound is at {@code first}, and every {@code stride} bounds from there. */
    TextValues decode(
            byte[] bytes, RecordScanner scanner, int first, int stride, int rows, boolean ascii, boolean text) {
        // An octal or hexadecimal sequence may stand for any byte.
        values.reset(bytes, rows, ascii && rules.sequences() != EscapeSequences.DECODED);
        boolean mayHoldEscapes = scanner.escapedFields.get(first);
        boolean allSlow = rules.trimSpace() || (mayHoldEscapes && dialect.unenclosedEscape() != CsvDialect.NONE);
        for (int row = 0; row < rows; row++) {
            row = allSlow ? row : takeUnquotedRun(bytes, scanner, first, stride, row);
            row = allSlow || mayHoldEscapes ? row : takeQuotedRun(bytes, scanner, first, stride, row);
            if (row < rows) {
                int bound = first + row * stride;
                decodeSlowly(
                        bytes,
                        row,
                        scanner.bounds[bound] + scanner.gap,
                        scanner.bounds[bound + 1],
                        text,
                        mayHoldEscapes);
            }
        }
        if (!escaped.isEmpty()) {
            unescapeAll(bytes);
        }
        return values;
    }

    TextValues allNull(byte[] bytes, int rows) {
        values.reset(bytes, rows, true);
        for (int row = 0; row < rows; row++) {
            values.setNull(row);
        }
        return values;
    }

    /** The fast path for unquoted fields. Returns the first row that needs more work. Keep calls out of this loop. */
    private int takeUnquotedRun(byte[] bytes, RecordScanner scanner, int first, int stride, int firstRow) {
        int[] bounds = scanner.bounds;
        boolean[] needsSlowPath = rules.specialStarts();
        int rows = values.size();
        for (int row = firstRow, bound = first + firstRow * stride; row < rows; row++, bound += stride) {
            int start = bounds[bound] + scanner.gap;
            int end = bounds[bound + 1];
            if (start >= end || needsSlowPath[bytes[start] & 0xFF]) {
                return row;
            }
            values.set(row, start, end);
        }
        return rows;
    }

    /** The fast path for fields that need only their quotes removed. Returns the first row that needs more work. */
    private int takeQuotedRun(byte[] bytes, RecordScanner scanner, int first, int stride, int firstRow) {
        int[] bounds = scanner.bounds;
        boolean[] needsSlowPath = rules.specialStarts();
        int quote = dialect.quote();
        int rows = values.size();
        for (int row = firstRow, bound = first + firstRow * stride; row < rows; row++, bound += stride) {
            int start = bounds[bound] + scanner.gap + 1;
            int end = bounds[bound + 1] - 1;
            if (start >= end
                    || bytes[start - 1] != quote
                    || bytes[end] != quote
                    || needsSlowPath[bytes[start] & 0xFF]) {
                return row;
            }
            values.set(row, start, end);
        }
        return rows;
    }

    private void decodeSlowly(byte[] bytes, int row, int rawStart, int rawEnd, boolean text, boolean mayHoldEscapes) {
        if (rawStart > rawEnd) {
            values.setNull(row);
            return;
        }
        int start = CsvDialect.skipBlanks(bytes, rawStart, rawEnd);
        int end = CsvDialect.trimBlanks(bytes, start, rawEnd);
        boolean quoted = start < end && bytes[start] == dialect.quote();
        if (quoted) {
            start++;
            end--;
            if (!text) {
                start = CsvDialect.skipBlanks(bytes, start, end) == end ? end : start;
            }
        } else if (text && !rules.trimSpace()) {
            start = rawStart;
            end = rawEnd;
        }
        if (rules.isNull(bytes, start, end, quoted, text)) {
            values.setNull(row);
            return;
        }
        values.set(row, start, end);
        if (mayHoldEscapes && holdsEscape(bytes, start, end, quoted)) {
            escaped.set(row);
            enclosed.set(row, quoted);
        }
    }

    private boolean holdsEscape(byte[] bytes, int start, int end, boolean quoted) {
        for (int at = escapes.next(bytes, start, end); at < end; at = escapes.next(bytes, at + 1, end)) {
            if (literalAfter(bytes, at, end, quoted) > 0 || startsSequence(bytes, at, end, quoted)) {
                return true;
            }
        }
        return false;
    }

    /** If there is an escape here, the length of the token that it escapes; otherwise 0. */
    private int literalAfter(byte[] bytes, int at, int end, boolean quoted) {
        if (!quoted) {
            return bytes[at] == dialect.unenclosedEscape() ? dialect.escapableAt(bytes, at + 1, end) : 0;
        }
        if (dialect.escapesInQuotes(bytes, at, end)) {
            return 1;
        }
        return bytes[at] == dialect.escape() && rules.escapesDelimitersInQuotes()
                ? dialect.delimiterAt(bytes, at + 1, end)
                : 0;
    }

    private boolean startsSequence(byte[] bytes, int at, int end, boolean quoted) {
        return bytes[at] == (quoted ? dialect.escape() : dialect.unenclosedEscape())
                && at + 1 < end
                && rules.sequences().appliesTo(bytes[at + 1]);
    }

    /** Copies the whole column to a new array, unescaping, since the slice is read-only and values share one array. */
    private void unescapeAll(byte[] bytes) {
        int used = 0;
        for (int row = 0; row < values.size(); row++) {
            if (values.isNull(row)) {
                continue;
            }
            int start = values.start(row);
            int end = values.end(row);
            unescaped = Bytes.withCapacity(unescaped, used + end - start + SliceBuffer.PADDING);
            int copiedEnd = used + end - start;
            if (escaped.get(row)) {
                copiedEnd = unescape(bytes, start, end, row, used);
            } else {
                System.arraycopy(bytes, start, unescaped, used, end - start);
            }
            values.set(row, used, copiedEnd);
            used = copiedEnd;
        }
        values.moveTo(unescaped);
        escaped.clear();
    }

    private int unescape(byte[] bytes, int start, int end, int row, int target) {
        boolean quoted = enclosed.get(row);
        int to = target;
        for (int at = start; at < end; ) {
            if (literalAfter(bytes, at, end, quoted) > 0) {
                unescaped[to++] = bytes[at + 1];
                at += 2;
            } else if (!startsSequence(bytes, at, end, quoted)) {
                unescaped[to++] = bytes[at++];
            } else if (rules.sequences() == EscapeSequences.DECODED) {
                at = EscapeSequences.decode(bytes, at + 1, end, unescaped, to++);
            } else {
                errors.accept(CsvErrors.ambiguousSequence(bytes, start, end, at), row);
                values.setNull(row);
                break;
            }
        }
        return to;
    }
}
