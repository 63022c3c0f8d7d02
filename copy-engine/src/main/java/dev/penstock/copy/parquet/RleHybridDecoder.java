package dev.penstock.copy.parquet;

import dev.penstock.store.columns.Bytes;
import java.util.Arrays;

/** Decodes Parquet's RLE/bit-packing hybrid encoding, used for levels, dictionary codes and booleans. */
final class RleHybridDecoder {
    private static final int GROUP = 8;

    private final ByteCursor source;
    private final int width;
    private final long mask;
    private final int[] single = new int[1];
    private long left;
    private boolean packed;
    private int repeated;
    private long bit;

    RleHybridDecoder(ByteCursor source, int width) {
        ParquetReadException.check(width <= Integer.SIZE, "a page has codes of over 32 bits");
        this.source = source;
        this.width = width;
        this.mask = (1L << width) - 1;
    }

    int next() {
        read(single, 0, 1);
        return single[0];
    }

    void read(int[] target, int from, int to) {
        int at = from;
        while (at < to) {
            while (left == 0) {
                startRun();
            }
            int count = (int) Math.min(left, to - at);
            if (packed) {
                unpack(target, at, at + count);
            } else {
                Arrays.fill(target, at, at + count, repeated);
            }
            left -= count;
            at += count;
        }
    }

    private void unpack(int[] target, int from, int to) {
        byte[] bytes = source.bytes();
        long next = bit;
        for (int at = from; at < to; at++) {
            target[at] = (int) ((Bytes.getLong(bytes, (int) (next >>> 3)) >>> (next & 7)) & mask);
            next += width;
        }
        bit = next;
    }

    private void startRun() {
        long header = source.readVarint();
        long count = (header >>> 1) & Integer.MAX_VALUE;
        packed = (header & 1) == 1;
        if (packed) {
            // Some writers leave out the unused end of the last group.
            long length = Math.min(count * width, source.remaining());
            bit = (long) source.take(length) * Byte.SIZE;
            left = width == 0 ? count * GROUP : length * Byte.SIZE / width;
        } else {
            int length = (width + Byte.SIZE - 1) / Byte.SIZE;
            repeated = (int) (Bytes.getLong(source.bytes(), source.take(length)) & ((1L << (length * Byte.SIZE)) - 1));
            left = count;
        }
    }
}
