package dev.penstock.store.segments;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * Chooses the buffers of a table's batches that are stored without compression. LZ4 is at its slowest on data that it
 * barely shrinks, such as random ids. So now and then a batch is compressed in full, and in the batches after it, the
 * buffers that shrank least are skipped for as long as that makes the batch at most 2% larger.
 */
final class CompressionSkipper {
    private static final int BATCHES_PER_MEASUREMENT = 16;
    private static final double MAX_GROWTH = 0.02;
    /** A buffer that shrinks to less than this share is quicker to compress than to write whole. */
    private static final double MIN_RATIO = 0.6;

    private final long[] plainBytes;
    private final long[] packedBytes;
    private final BitSet skipped = new BitSet();
    private int batchesLeft;
    private int measuredRows;

    /** The caller numbers a batch's buffers from 0. */
    CompressionSkipper(int buffers) {
        plainBytes = new long[buffers];
        packedBytes = new long[buffers];
    }

    void startBatch(int rows) {
        // A few rows say little about how many will compress.
        if (batchesLeft == 0 || rows > 2 * measuredRows) {
            batchesLeft = BATCHES_PER_MEASUREMENT;
            measuredRows = rows;
            skipped.clear();
            Arrays.fill(plainBytes, 0);
            Arrays.fill(packedBytes, 0);
        } else if (batchesLeft-- == BATCHES_PER_MEASUREMENT) {
            choose();
        }
    }

    boolean skips(int buffer) {
        return skipped.get(buffer);
    }

    void record(int buffer, int plain, int packed) {
        plainBytes[buffer] = plain;
        packedBytes[buffer] = packed;
    }

    private void choose() {
        double room = MAX_GROWTH * Arrays.stream(packedBytes).sum();
        for (int buffer : IntStream.range(0, plainBytes.length)
                .filter(index -> ratio(index) >= MIN_RATIO)
                .boxed()
                .sorted(Comparator.comparingDouble(this::ratio).reversed())
                .toList()) {
            long growth = plainBytes[buffer] - packedBytes[buffer];
            if (growth <= room) {
                room -= growth;
                skipped.set(buffer);
            }
        }
    }

    private double ratio(int buffer) {
        return (double) packedBytes[buffer] / Math.max(1, plainBytes[buffer]);
    }
}
