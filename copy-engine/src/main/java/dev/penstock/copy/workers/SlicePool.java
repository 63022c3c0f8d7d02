package dev.penstock.copy.workers;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.input.SliceBuffer;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;

/** Reuses the arrays of slices, which are too large to allocate and clear for each one. */
public final class SlicePool {
    /**
     * The memory to reserve for each byte of a slice: the byte itself, and as much again for the batches made from it.
     */
    private static final int COST_PER_BYTE = 2;
    /** One huge value is copied into a column, into the codec's scratch, and from there once more. */
    private static final int COST_PER_BYTE_OF_HUGE_RECORD = 4;

    private static final int MAX_SLICES_KEPT_AS_ONE = 8;

    private final int sliceBytes;

    private final ObjectPool<byte[]> spares;

    SlicePool(int sliceBytes, int maxSpare) {
        this.sliceBytes = sliceBytes;

        this.spares = new ObjectPool<>(maxSpare);
    }

    public int sliceBytes() {
        return sliceBytes;
    }

    /**
     * Buffers for a load, which each reserve their own memory.
     *
     * @param beforeWaiting runs if there is none free, and must release all that the caller holds, or it could deadlock
     */
    public SliceBuffer.Source forLoad(MemoryAccount account, IORunnable beforeWaiting) {
        return new Reserving(account, MemoryBudget.Use.SLICE, beforeWaiting);
    }

    /** Buffers for a reader that holds one for as long as its own caller takes, which no load must wait for. */
    public SliceBuffer.Source forScan(MemoryAccount account) {
        return new Reserving(account, MemoryBudget.Use.SCAN, () -> {});
    }

    /** A buffer for a caller that has reserved memory for it already. */
    public SliceBuffer takeReserved() {
        return new Pooled(null, 0, standardArray());
    }

    private byte[] standardArray() {
        int length = sliceBytes + SliceBuffer.PADDING;
        return spares.take(spare -> spare.length == length).orElseGet(() -> new byte[length]);
    }

    /** Allocates with a little slack, so that one array can be reused for many Parquet row groups of similar size. */
    private byte[] largerArray(int capacity) {
        int length = capacity + SliceBuffer.PADDING;
        int slack = isWorthKeeping(capacity) ? length / 16 : 0;
        return spares.take(spare -> spare.length >= length && spare.length <= length + 2 * slack)
                .orElseGet(() -> new byte[length + slack]);
    }

    private boolean isWorthKeeping(int capacity) {
        return capacity <= (long) MAX_SLICES_KEPT_AS_ONE * sliceBytes;
    }

    private final class Reserving implements SliceBuffer.Source {
        private final MemoryAccount account;
        private final MemoryBudget.Use use;
        private final IORunnable beforeWaiting;

        Reserving(MemoryAccount account, MemoryBudget.Use use, IORunnable beforeWaiting) {
            this.account = account;
            this.use = use;
            this.beforeWaiting = beforeWaiting;
        }

        @Override
        public SliceBuffer take() throws IOException {
            return allocate((long) COST_PER_BYTE * sliceBytes, SlicePool.this::standardArray);
        }

        @Override
        public SliceBuffer grow(SliceBuffer buffer, int capacity) throws IOException {
            return exchange((Pooled) buffer, capacity, (long) COST_PER_BYTE_OF_HUGE_RECORD * capacity);
        }

        @Override
        public SliceBuffer growToUnpack(SliceBuffer buffer, int capacity, long unpackedBytes) throws IOException {
            Pooled old = (Pooled) buffer;
            long cost = Math.max(capacity, sliceBytes) + unpackedBytes + sliceBytes;
            // The few small pages of an ordinary slice come out of the room that it has for batches.
            boolean fits = capacity <= old.capacity() && cost <= old.cost + sliceBytes;
            return fits ? old : exchange(old, capacity, cost);
        }

        private SliceBuffer exchange(Pooled old, int capacity, long cost) throws IOException {
            // To wait while holding a reservation could deadlock.
            requireNonNull(old.reservation).close();
            try {
                return allocate(cost, () -> capacity <= old.capacity() ? old.handOver() : copyOf(old.bytes, capacity));
            } finally {
                old.release();
            }
        }

        private byte[] copyOf(byte[] bytes, int capacity) {
            byte[] larger = largerArray(capacity);
            System.arraycopy(bytes, 0, larger, 0, bytes.length);
            return larger;
        }

        @Override
        public long maxSliceBytes() {
            return account.capacity(MemoryBudget.Use.SLICE);
        }

        private SliceBuffer allocate(long cost, Supplier<byte[]> array) throws IOException {
            Reservation memory = account.tryReserve(use, cost);
            if (memory == null) {
                beforeWaiting.run();
                memory = account.reserve(use, cost);
            }
            try {
                return new Pooled(memory, cost, array.get());
            } catch (OutOfMemoryError e) {
                memory.close();
                throw e;
            }
        }
    }

    private final class Pooled implements SliceBuffer {
        private final @Nullable Reservation reservation;
        private final long cost;
        private final byte[] bytes;
        private final AtomicBoolean released = new AtomicBoolean();

        Pooled(@Nullable Reservation reservation, long cost, byte[] bytes) {
            this.reservation = reservation;
            this.cost = cost;
            this.bytes = bytes;
        }

        /** Gives up the array without returning it to the pool. */
        byte[] handOver() {
            released.set(true);
            return bytes;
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
