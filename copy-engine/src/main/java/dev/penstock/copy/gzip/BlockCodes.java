package dev.penstock.copy.gzip;

import static dev.penstock.copy.gzip.HuffmanTable.MAX_CODE_BITS;

import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.zip.ZipException;

/** The two Huffman codes of a DEFLATE block: one for literals and lengths, and one for distances. */
final class BlockCodes {
    static final int LITERAL_INDEX_BITS = 11;
    static final int DISTANCE_INDEX_BITS = 8;
    static final int MAX_MATCH = 258;

    private static final int END_SYMBOL = 256;
    private static final int LITERAL_SYMBOLS = 286;
    private static final int DISTANCE_SYMBOLS = 30;
    /** The fixed codes each have two more symbols, which never occur. */
    private static final int UNUSED_SYMBOLS = 2;

    private static final int LENGTH_CODE_BITS = 7;
    private static final int REPEAT_LAST = 16;
    /** The order in which a header gives the code lengths of the code for code lengths. */
    private static final int[] HEADER_ORDER = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};

    private static final int[] LITERAL_MEANINGS = IntStream.range(0, LITERAL_SYMBOLS + UNUSED_SYMBOLS)
            .map(BlockCodes::literalOrLength)
            .toArray();
    private static final int[] DISTANCE_MEANINGS = IntStream.range(0, DISTANCE_SYMBOLS + UNUSED_SYMBOLS)
            .map(BlockCodes::distance)
            .toArray();
    private static final int[] CODE_LENGTH_MEANINGS = IntStream.range(0, HEADER_ORDER.length)
            .map(symbol -> HuffmanTable.meaning(symbol, 0))
            .toArray();

    final HuffmanTable literals = new HuffmanTable(LITERAL_INDEX_BITS, MAX_CODE_BITS, LITERAL_MEANINGS);
    final HuffmanTable distances = new HuffmanTable(DISTANCE_INDEX_BITS, MAX_CODE_BITS, DISTANCE_MEANINGS);
    private final HuffmanTable codeLengths = new HuffmanTable(LENGTH_CODE_BITS, LENGTH_CODE_BITS, CODE_LENGTH_MEANINGS);
    private final byte[] lengths = new byte[LITERAL_MEANINGS.length + DISTANCE_MEANINGS.length];
    private boolean areFixed;

    /** Takes the codes that the format itself defines. */
    void useFixed() throws ZipException {
        if (!areFixed) {
            Arrays.fill(lengths, (byte) 5);
            Arrays.fill(lengths, 0, LITERAL_MEANINGS.length, (byte) 8);
            Arrays.fill(lengths, 144, 256, (byte) 9);
            Arrays.fill(lengths, 256, 280, (byte) 7);
            build(LITERAL_MEANINGS.length, DISTANCE_MEANINGS.length);
        }
        areFixed = true;
    }

    /** Reads the codes from a block's header, where their lengths are themselves Huffman-coded. */
    void readDynamic(BitInput input) throws IOException {
        areFixed = false;
        int literalCount = 257 + (int) input.take(5);
        int distanceCount = 1 + (int) input.take(5);
        int headerCount = 4 + (int) input.take(4);
        require(literalCount <= LITERAL_SYMBOLS && distanceCount <= DISTANCE_SYMBOLS);
        for (int i = 0; i < HEADER_ORDER.length; i++) {
            lengths[HEADER_ORDER[i]] = i < headerCount ? (byte) input.take(3) : 0;
        }
        codeLengths.build(lengths, 0, HEADER_ORDER.length);
        readLengths(input, literalCount + distanceCount);
        require(lengths[END_SYMBOL] > 0);
        build(literalCount, distanceCount);
    }

    private void readLengths(BitInput input, int count) throws IOException {
        for (int at = 0; at < count; ) {
            int entry = codeLengths.entries[(int) input.peek() & ~(-1 << LENGTH_CODE_BITS)];
            require(entry != HuffmanTable.INVALID);
            input.position += entry & 0xFF;
            int symbol = entry >>> 16;
            int repeats = switch (symbol) {
                case REPEAT_LAST -> 3 + (int) input.take(2);
                case 17 -> 3 + (int) input.take(3);
                case 18 -> 11 + (int) input.take(7);
                default -> 1;
            };
            require(at + repeats <= count && (symbol != REPEAT_LAST || at > 0));
            int length = symbol < REPEAT_LAST ? symbol : symbol == REPEAT_LAST ? lengths[at - 1] : 0;
            Arrays.fill(lengths, at, at + repeats, (byte) length);
            at += repeats;
        }
    }

    private void build(int literalCount, int distanceCount) throws ZipException {
        literals.build(lengths, 0, literalCount);
        distances.build(lengths, literalCount, distanceCount);
    }

    private static void require(boolean valid) throws ZipException {
        if (!valid) {
            throw new ZipException("a block has an invalid header");
        }
    }

    /** Lengths start at 3, and from the ninth on, each four symbols have one more extra bit. */
    private static int literalOrLength(int symbol) {
        if (symbol <= END_SYMBOL) {
            return symbol == END_SYMBOL ? HuffmanTable.END_OF_BLOCK : HuffmanTable.LITERAL | symbol << 16;
        }
        if (symbol >= LITERAL_SYMBOLS - 1) {
            return symbol < LITERAL_SYMBOLS ? HuffmanTable.meaning(MAX_MATCH, 0) : HuffmanTable.INVALID;
        }
        int index = symbol - END_SYMBOL - 1;
        int extraBits = Math.max(0, index / 4 - 1);
        return HuffmanTable.meaning(3 + (index < 4 ? index : (4 + index % 4) << extraBits), extraBits);
    }

    /** Distances start at 1, and from the fifth on, each two symbols have one more extra bit. */
    private static int distance(int symbol) {
        int extraBits = Math.max(0, symbol / 2 - 1);
        return symbol >= DISTANCE_SYMBOLS
                ? HuffmanTable.INVALID
                : HuffmanTable.meaning(1 + (symbol < 2 ? symbol : (2 + symbol % 2) << extraBits), extraBits);
    }
}
