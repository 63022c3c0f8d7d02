package dev.penstock.copy.parquet;

import dev.penstock.store.columns.Bytes;

/** Decodes Parquet's DELTA_BINARY_PACKED: a first value, then blocks of deltas, in miniblocks of one bit width each. */
final class DeltaDecoder {
    private final ByteCursor source;
    private final int miniblocks;
    private final int miniblockSize;
    private long left;
    private long value;
    private boolean started;
    private long minDelta;
    private int widthsAt;
    private int miniblock;
    private int leftInMiniblock;
    private int width;
    private long bit;

    DeltaDecoder(ByteCursor source) {
        this.source = source;
        long blockSize = source.readVarint();
        long parts = source.readVarint();
        ParquetReadException.check(
                blockSize <= Integer.MAX_VALUE
                        && parts > 0
                        && parts <= blockSize
                        && blockSize % (parts * Byte.SIZE) == 0,
                "a page of differences has blocks of an impossible size");
        miniblocks = (int) parts;
        miniblockSize = (int) (blockSize / parts);
        miniblock = miniblocks;
        left = source.readVarint();
        value = source.readZigzag();
    }

    /** Returns a decoder for the values at the cursor, and advances the cursor past them. */
    static DeltaDecoder takeFrom(ByteCursor page) {
        DeltaDecoder decoder = new DeltaDecoder(page.copy());
        DeltaDecoder passing = new DeltaDecoder(page);
        for (passing.left--; passing.left > 0; passing.left -= passing.miniblockSize) {
            passing.startMiniblock();
        }
        return decoder;
    }

    /** The next value. Arithmetic wraps, so for a 32-bit column use only the low half. */
    long next() {
        ParquetReadException.check(left > 0, "a page ends before its values do");
        if (started) {
            if (leftInMiniblock == 0) {
                startMiniblock();
            }
            leftInMiniblock--;
            value += minDelta + nextBits();
        }
        started = true;
        left--;
        return value;
    }

    private long nextBits() {
        int at = (int) (bit >>> 3);
        int shift = (int) (bit & 7);
        bit += width;
        long bits = Bytes.getLong(source.bytes(), at) >>> shift;
        if (shift + width > Long.SIZE) {
            bits |= (long) source.bytes()[at + Long.BYTES] << (Long.SIZE - shift);
        }
        return width == Long.SIZE ? bits : bits & ((1L << width) - 1);
    }

    private void startMiniblock() {
        if (miniblock == miniblocks) {
            minDelta = source.readZigzag();
            widthsAt = source.take(miniblocks);
            miniblock = 0;
        }
        width = source.bytes()[widthsAt + miniblock++] & 0xFF;
        ParquetReadException.check(width <= Long.SIZE, "a page has differences of over 64 bits");
        // The last miniblock should be padded to full size, but a shorter one that holds its values is accepted.
        long needed = (Math.min(left, miniblockSize) * width + Byte.SIZE - 1) / Byte.SIZE;
        long full = (long) miniblockSize * width / Byte.SIZE;
        bit = (long) source.take(Math.max(needed, Math.min(full, source.remaining()))) * Byte.SIZE;
        leftInMiniblock = miniblockSize;
    }
}
