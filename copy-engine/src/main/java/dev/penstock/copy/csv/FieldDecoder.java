package dev.penstock.copy.csv;

import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.expressions.text.BadValue;
import dev.penstock.expressions.text.TextValues;
import dev.penstock.store.columns.Bytes;
import java.util.BitSet;
import java.util.function.ObjIntConsumer;

/** Turns the raw bounds of a field into values: strips quotes and blanks, finds NULLs, and removes escapes. */
final class FieldDecoder {
    private final Dialect dialect;
    private final FieldRules rules;
    private final ObjIntConsumer<BadValue> faults;
    private final ByteSearch escapes;
    private final TextValues values = new TextValues();
    private final BitSet escaped = new BitSet();
    private final BitSet enclosed = new BitSet();
    private byte[] unescaped = new byte[0];

    /** A value that cannot be decoded is NULL, and is reported with its row. */
    FieldDecoder(Dialect dialect, FieldRules rules, ObjIntConsumer<BadValue> faults) {
        this.faults = faults;
        this.dialect = dialect;
        this.rules = rules;
        this.escapes = new ByteSearch(dialect.quote(), dialect.escape(), dialect.bareEscape());
    }

    /** Decodes the field whose first bound is at {@code first}, and every {@code stride} bounds from there. */
    TextValues decode(
            byte[] bytes, RecordScanner scanner, int first, int stride, int rows, boolean ascii, boolean text) {
        // An octal or hexadecimal sequence may stand for any byte.
        values.reset(bytes, rows, ascii && rules.sequences() != EscapeSequences.DECODED);
        boolean mayHoldEscapes = scanner.escapedFields.get(first);
        boolean allNeedCare = rules.trimSpace() || (mayHoldEscapes && dialect.bareEscape() != Dialect.NONE);
        for (int row = 0; row < rows; row++) {
            row = allNeedCare ? row : takeBareRun(bytes, scanner, first, stride, row);
            row = allNeedCare || mayHoldEscapes ? row : takeQuotedRun(bytes, scanner, first, stride, row);
            if (row < rows) {
                int bound = first + row * stride;
                decodeWithCare(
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

    /** Takes fields as they stand, up to the first that needs care. With no call in it, the loop runs in registers. */
    private int takeBareRun(byte[] bytes, RecordScanner scanner, int first, int stride, int firstRow) {
        int[] bounds = scanner.bounds;
        boolean[] needsCare = rules.specialStarts();
        int rows = values.size();
        for (int row = firstRow, bound = first + firstRow * stride; row < rows; row++, bound += stride) {
            int start = bounds[bound] + scanner.gap;
            int end = bounds[bound + 1];
            if (start >= end || needsCare[bytes[start] & 0xFF]) {
                return row;
            }
            values.set(row, start, end);
        }
        return rows;
    }

    /** The same for fields that need only lose their quotes. */
    private int takeQuotedRun(byte[] bytes, RecordScanner scanner, int first, int stride, int firstRow) {
        int[] bounds = scanner.bounds;
        boolean[] needsCare = rules.specialStarts();
        int quote = dialect.quote();
        int rows = values.size();
        for (int row = firstRow, bound = first + firstRow * stride; row < rows; row++, bound += stride) {
            int start = bounds[bound] + scanner.gap + 1;
            int end = bounds[bound + 1] - 1;
            if (start >= end || bytes[start - 1] != quote || bytes[end] != quote || needsCare[bytes[start] & 0xFF]) {
                return row;
            }
            values.set(row, start, end);
        }
        return rows;
    }

    private void decodeWithCare(byte[] bytes, int row, int rawStart, int rawEnd, boolean text, boolean mayHoldEscapes) {
        if (rawStart > rawEnd) {
            values.setNull(row);
            return;
        }
        int start = Dialect.skipBlanks(bytes, rawStart, rawEnd);
        int end = Dialect.trimBlanks(bytes, start, rawEnd);
        boolean quoted = start < end && bytes[start] == dialect.quote();
        if (quoted) {
            start++;
            end--;
            if (!text) {
                start = Dialect.skipBlanks(bytes, start, end) == end ? end : start;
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

    /** If an escape stands here, the length of what it makes literal; otherwise 0. */
    private int literalAfter(byte[] bytes, int at, int end, boolean quoted) {
        if (!quoted) {
            return bytes[at] == dialect.bareEscape() ? dialect.escapableAt(bytes, at + 1, end) : 0;
        }
        if (dialect.escapesInQuotes(bytes, at, end)) {
            return 1;
        }
        return bytes[at] == dialect.escape() && rules.escapesDelimitersInQuotes()
                ? dialect.delimiterAt(bytes, at + 1, end)
                : 0;
    }

    private boolean startsSequence(byte[] bytes, int at, int end, boolean quoted) {
        return bytes[at] == (quoted ? dialect.escape() : dialect.bareEscape())
                && at + 1 < end
                && rules.sequences().appliesTo(bytes[at + 1]);
    }

    /** Copies the whole field to another array, since the slice must stay as it is and values share one array. */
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
                faults.accept(CsvFaults.undecidedSequence(bytes, start, end, at), row);
                values.setNull(row);
                break;
            }
        }
        return to;
    }
}
