package dev.penstock.copy.gzip;

import java.util.Arrays;
import java.util.zip.ZipException;

/**
 * A lookup table for one of DEFLATE's canonical Huffman codes. It is indexed by the next bits of input. A code longer
 * than the index goes on in a subtable.
 *
 * <p>An entry is one int, laid out so that the decoder can shift by it without masking:
 *
 * <pre>
 * bit 31      LITERAL
 * bits 16-30  the literal, the base of a length or distance, or where a subtable starts
 * bit 15      SUBTABLE
 * bit 14      SPECIAL: a subtable, the end of the block, or an invalid code
 * bits 8-11   the bits of the code
 * bits 0-5    the bits of the code and its extra bits together
 * </pre>
 */
final class HuffmanTable {
    static final int MAX_CODE_BITS = 15;
    static final int LITERAL = 1 << 31;
    static final int SUBTABLE = 1 << 15;
    static final int SPECIAL = 1 << 14;
    static final int END_OF_BLOCK = SPECIAL | 1 << 16;
    static final int INVALID = SPECIAL;

    final int[] entries;
    private final int indexBits;
    private final int[] meanings;

    /** @param meanings each symbol's entry, without the bits of its code */
    HuffmanTable(int indexBits, int maxCodeBits, int[] meanings) {
        this.indexBits = indexBits;
        this.meanings = meanings;
        int subtables = maxCodeBits > indexBits ? meanings.length << (maxCodeBits - indexBits) : 0;
        this.entries = new int[(1 << indexBits) + subtables];
    }

    /** The meaning of a symbol whose value is a base plus the extra bits that follow its code. */
    static int meaning(int base, int extraBits) {
        return base << 16 | extraBits;
    }

    /** The value that an entry stands for, given the input that starts with its code. */
    static int valueOf(int entry, long bits) {
        return (entry >>> 16) + (int) ((bits & ~(-1L << entry)) >>> (entry >>> Byte.SIZE));
    }

    /** Fills the table from the code length of each symbol. A length of 0 leaves the symbol out. */
    void build(byte[] lengths, int from, int symbols) throws ZipException {
        int[] nextCodes = firstCodes(lengths, from, symbols);
        int indexes = 1 << indexBits;
        int subtableEntries = 1 << (MAX_CODE_BITS - indexBits);
        int used = indexes;
        Arrays.fill(entries, 0, indexes, INVALID);
        for (int symbol = 0; symbol < symbols; symbol++) {
            int length = lengths[from + symbol];
            if (length == 0) {
                continue;
            }
            // Codes are packed from their highest bit, and everything else from its lowest.
            int code = Integer.reverse(nextCodes[length]++) >>> (Integer.SIZE - length);
            if (length <= indexBits) {
                fill(0, indexes, code, length, meanings[symbol]);
                continue;
            }
            int index = code & (indexes - 1);
            if (entries[index] == INVALID) {
                entries[index] = used << 16 | SUBTABLE | SPECIAL;
                used += subtableEntries;
            }
            fill(entries[index] >>> 16, subtableEntries, code >>> indexBits, length - indexBits, meanings[symbol]);
        }
    }

    /** Sets every entry of a table whose index starts with the code. */
    private void fill(int table, int size, int code, int length, int meaning) {
        int entry = meaning + (length << Byte.SIZE) + length;
        for (int index = code; index < size; index += 1 << length) {
            entries[table + index] = entry;
        }
    }

    /** The first code of each length. As in zlib, the lengths must make a complete code, or at most one code of 1 bit. */
    private static int[] firstCodes(byte[] lengths, int from, int symbols) throws ZipException {
        int[] counts = new int[MAX_CODE_BITS + 1];
        for (int symbol = 0; symbol < symbols; symbol++) {
            counts[lengths[from + symbol]]++;
        }
        int[] firstCodes = new int[MAX_CODE_BITS + 1];
        int code = 0;
        for (int length = 1; length <= MAX_CODE_BITS; length++) {
            firstCodes[length] = code << 1;
            code = firstCodes[length] + counts[length];
        }
        int codes = symbols - counts[0];
        if (code != 1 << MAX_CODE_BITS && (codes > 1 || codes != counts[1])) {
            throw new ZipException("a block has impossible code lengths");
        }
        return firstCodes;
    }
}
