package dev.penstock.query.transfer;

import dev.penstock.query.driver.DriverInternals;
import dev.penstock.store.columns.ByteStrings;
import dev.penstock.store.columns.Bytes;
import dev.penstock.store.columns.TextColumn;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * Writes text into DuckDB's vectors with one call of the driver for a whole chunk, where its own way takes one for each
 * value. For one thread at a time.
 *
 * <p>DuckDB's string is two words. The first has its length and its first 4 bytes. The second has the next 8, padded with
 * zeros, if that is all; otherwise it points to the text. So the chunk's text is handed over as one long string, which
 * DuckDB copies and owns, and each longer value points into that copy.
 */
final class StringVectorWriter {
    private static final int MAX_INLINE_BYTES = 12;
    /** A larger dictionary costs more to copy for each chunk than the chunk's own values do. */
    private static final int MAX_DICTIONARY_BYTES = 64 << 10;

    private long[] words = new long[0];
    private @Nullable ByteStrings dictionary;
    private long[] dictionaryWords = new long[0];
    private byte[] dictionaryText = new byte[0];

    /** Writes the rows, which must be in ascending order. What it writes for a NULL is an empty string. */
    void write(TextColumn column, int[] rows, DuckDBWritableVector vector) {
        words = words.length < 2 * rows.length ? new long[2 * rows.length] : words;
        byte[] text;
        if (!column.isCoded()) {
            text = encodePlain(column.strings(), rows);
        } else if (column.strings().dataBytes() <= MAX_DICTIONARY_BYTES) {
            text = encodeCoded(column, rows);
        } else {
            text = encodeGathered(column, rows);
        }
        BitSet nulls = column.nulls();
        for (int slot = 0; !nulls.isEmpty() && slot < rows.length; slot++) {
            if (nulls.get(rows[slot])) {
                Arrays.fill(words, 2 * slot, 2 * slot + 2, 0);
            }
        }
        ByteBuffer values = DriverInternals.values(vector);
        if (text.length > 0) {
            pointInto(handOver(text, vector, values), rows.length);
        }
        values.duplicate().order(values.order()).clear().asLongBuffer().put(words, 0, 2 * rows.length);
    }

    /** Each of these three fills {@link #words}, and returns the text that their offsets count from, if any needs it. */
    private byte[] encodePlain(ByteStrings strings, int[] rows) {
        int base = strings.start(rows[0]);
        int longest = 0;
        for (int slot = 0; slot < rows.length; slot++) {
            longest = Math.max(longest, encode(strings, rows[slot], base, words, slot));
        }
        return textIfNeeded(strings, base, strings.end(rows[rows.length - 1]), longest);
    }

    private byte[] encodeCoded(TextColumn column, int[] rows) {
        ByteStrings strings = column.strings();
        if (!strings.equals(dictionary)) {
            dictionary = strings;
            // A NULL has the code -1 or 0, even if the dictionary is empty, so there is a spare pair at each end.
            dictionaryWords = new long[2 * (strings.size() + 2)];
            int longest = 0;
            for (int entry = 0; entry < strings.size(); entry++) {
                longest = Math.max(longest, encode(strings, entry, 0, dictionaryWords, entry + 1));
            }
            dictionaryText = textIfNeeded(strings, 0, strings.dataBytes(), longest);
        }
        for (int slot = 0; slot < rows.length; slot++) {
            int pair = 2 * (column.entry(rows[slot]) + 1);
            words[2 * slot] = dictionaryWords[pair];
            words[2 * slot + 1] = dictionaryWords[pair + 1];
        }
        return dictionaryText;
    }

    private byte[] encodeGathered(TextColumn column, int[] rows) {
        ByteStrings gathered = new ByteStrings();
        for (int row : rows) {
            boolean isNull = column.isNull(row);
            gathered.append(column.bytes(), isNull ? 0 : column.start(row), isNull ? 0 : column.end(row));
        }
        return encodePlain(gathered, IntStream.range(0, rows.length).toArray());
    }

    /** Writes a string's two words, with an offset from {@code base} in place of a pointer, and returns its length. */
    private static int encode(ByteStrings strings, int index, int base, long[] target, int slot) {
        int start = strings.start(index);
        int length = strings.end(index) - start;
        byte[] bytes = strings.data();
        int at = start;
        if (start + MAX_INLINE_BYTES > bytes.length) {
            bytes = Arrays.copyOfRange(bytes, start, start + MAX_INLINE_BYTES);
            at = 0;
        }
        target[2 * slot] = length | firstBytes(Bytes.getInt(bytes, at), Math.min(length, 4)) << Integer.SIZE;
        target[2 * slot + 1] = length > MAX_INLINE_BYTES
                ? start - base
                : firstBytes(Bytes.getLong(bytes, at + 4), Math.max(length - 4, 0));
        return length;
    }

    /** Shifts in two halves, since Java takes a shift by 64 as none. */
    private static long firstBytes(long word, int count) {
        return word & ~(-1L << (4 * count) << (4 * count));
    }

    private static byte[] textIfNeeded(ByteStrings strings, int from, int to, int longest) {
        return longest > MAX_INLINE_BYTES ? Arrays.copyOfRange(strings.data(), from, to) : new byte[0];
    }

    /** Stores the text as the vector's first string, and returns the address of DuckDB's copy. */
    private static long handOver(byte[] text, DuckDBWritableVector vector, ByteBuffer values) {
        values.putLong(0, 0);
        vector.setStringUtf8Batch(0, new byte[][] {text});
        if (values.getInt(0) != text.length) {
            throw new IllegalStateException("DuckDB did not take a chunk's text, which must be valid UTF-8.");
        }
        return values.getLong(Long.BYTES);
    }

    private void pointInto(long address, int rows) {
        for (int slot = 0; slot < rows; slot++) {
            int isLong = (MAX_INLINE_BYTES - (int) words[2 * slot]) >> 31;
            words[2 * slot + 1] += address & isLong;
        }
    }
}
