package dev.penstock.copy.workers;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.input.SliceBuffer;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Reuses the arrays of slices, which are too large to allocate and clear for each one. */
public final class SlicePool {
    /** A slice's bytes, and as much again for the batches made of them. */
    private static final int COST_PER_BYTE = 2;
    /** One huge value is copied into a column, into the codec's scratch, and from there once more. */
    private static final int COST_PER_BYTE_OF_HUGE_RECORD = 4;

    private static final int MOST_SLICES_KEPT_AS_ONE = 8;

    private final int sliceBytes;
    private final MemoryBudget budget;
    private final Spares<byte[]> spares;

    SlicePool(int sliceBytes, MemoryBudget budget, int mostSpare) {
        this.sliceBytes = sliceBytes;
        this.budget = budget;
        this.spares = new Spares<>(mostSpare);
    }

    public int sliceBytes() {
        return sliceBytes;
    }

    /** Buffers that each reserve their own memory, waiting if they must. */
    public SliceBuffer.Source reserving() {
        return new SliceBuffer.Source() {
            @Override
            public SliceBuffer take() {
                return new Pooled(budget.reserveForParse((long) COST_PER_BYTE * sliceBytes), standardArray());
            }

            @Override
            public SliceBuffer grow(SliceBuffer buffer, int capacity) {
                Pooled old = (Pooled) buffer;
                // To wait while holding a reservation could deadlock.
                requireNonNull(old.reservation).close();
                MemoryBudget.Reservation larger =
                        budget.reserveForParse((long) COST_PER_BYTE_OF_HUGE_RECORD * capacity);
                try {
                    byte[] bytes = largerArray(capacity);
                    System.arraycopy(old.bytes, 0, bytes, 0, old.bytes.length);
                    return new Pooled(larger, bytes);
                } catch (OutOfMemoryError e) {
                    larger.close();
                    throw e;
                } finally {
                    old.release();
                }
            }
        };
    }

    /** Buffers outside the budget, for a reader that holds one while it waits: loads must never wait for that. */
    public SliceBuffer.Source unreserved() {
        return new SliceBuffer.Source() {
            @Override
            public SliceBuffer take() {
                return takeReserved();
            }

            @Override
            public SliceBuffer grow(SliceBuffer buffer, int capacity) {
                SliceBuffer larger = new Pooled(null, Arrays.copyOf(buffer.bytes(), capacity + SliceBuffer.PADDING));
                buffer.release();
                return larger;
            }
        };
    }

    /** A buffer for a caller that has reserved memory for it already. */
    public SliceBuffer takeReserved() {
        return new Pooled(null, standardArray());
    }

    private byte[] standardArray() {
        int length = sliceBytes + SliceBuffer.PADDING;
        return spares.take(spare -> spare.length == length).orElseGet(() -> new byte[length]);
    }

    /** Row groups of Parquet are much alike in size, so with a little to spare one array serves many. */
    private byte[] largerArray(int capacity) {
        int length = capacity + SliceBuffer.PADDING;
        int slack = isWorthKeeping(capacity) ? length / 16 : 0;
        return spares.take(spare -> spare.length >= length && spare.length <= length + 2 * slack)
                .orElseGet(() -> new byte[length + slack]);
    }

    private boolean isWorthKeeping(int capacity) {
        return capacity <= (long) MOST_SLICES_KEPT_AS_ONE * sliceBytes;
    }

    private final class Pooled implements SliceBuffer {
        private final MemoryBudget.@Nullable Reservation reservation;
        private final byte[] bytes;
        private final AtomicBoolean released = new AtomicBoolean();

        Pooled(MemoryBudget.@Nullable Reservation reservation, byte[] bytes) {
            this.reservation = reservation;
            this.bytes = bytes;
        }

        @Override
        public byte[] bytes() {
            return bytes;
        }

        @Override
        public void release() {
            if (released.getAndSet(true)) {
                return;
            }
            if (isWorthKeeping(capacity())) {
                spares.put(bytes);
            }
            if (reservation != null) {
                reservation.close();
            }
        }
    }
}
