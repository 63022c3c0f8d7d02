package dev.penstock.copy.parquet;

import dev.penstock.store.columns.Bytes;

/** DELTA_BINARY_PACKED: a first number, then blocks of differences, each in miniblocks of one bit width. */
final class DeltaDecoder {
    private final Cursor source;
    private final int miniblocks;
    private final int miniblockSize;
    private long left;
    private long value;
    private boolean started;
    private long leastDelta;
    private int widthsAt;
    private int miniblock;
    private int leftInMiniblock;
    private int width;
    private long bit;

    DeltaDecoder(Cursor source) {
        this.source = source;
        long blockSize = source.readVarint();
        long parts = source.readVarint();
        Unreadable.check(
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

    /** Decodes the numbers at a cursor, and moves the cursor on to what follows them. */
    static DeltaDecoder takeFrom(Cursor page) {
        DeltaDecoder decoder = new DeltaDecoder(page.copy());
        DeltaDecoder passing = new DeltaDecoder(page);
        for (passing.left--; passing.left > 0; passing.left -= passing.miniblockSize) {
            passing.startMiniblock();
        }
        return decoder;
    }

    /** The next number. Sums wrap, so that of a 32-bit column is in the low half. */
    long next() {
        Unreadable.check(left > 0, "a page ends before its values do");
        if (started) {
            if (leftInMiniblock == 0) {
                startMiniblock();
            }
            leftInMiniblock--;
            value += leastDelta + nextBits();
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
            leastDelta = source.readZigzag();
            widthsAt = source.take(miniblocks);
            miniblock = 0;
        }
        width = source.bytes()[widthsAt + miniblock++] & 0xFF;
        Unreadable.check(width <= Long.SIZE, "a page has differences of over 64 bits");
        // The last miniblock should be filled up, but need only hold its values.
        long needed = (Math.min(left, miniblockSize) * width + Byte.SIZE - 1) / Byte.SIZE;
        long full = (long) miniblockSize * width / Byte.SIZE;
        bit = (long) source.take(Math.max(needed, Math.min(full, source.remaining()))) * Byte.SIZE;
        leftInMiniblock = miniblockSize;
    }
}
