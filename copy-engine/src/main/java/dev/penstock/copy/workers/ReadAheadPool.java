package dev.penstock.copy.workers;

import dev.penstock.objectstore.transfer.ReadAheadMemory;
import org.jspecify.annotations.Nullable;

/** Lends the buffers that remote files are read ahead into, out of the memory budget, and reuses their arrays. */
final class ReadAheadPool {
    private static final int MAX_SPARE_ARRAYS = 32;

    private final int partBytes;
    private final ObjectPool<byte[]> spares = new ObjectPool<>(MAX_SPARE_ARRAYS);

    ReadAheadPool(int partBytes) {
        this.partBytes = partBytes;
    }

    ReadAheadMemory lendTo(MemoryAccount account) {
        return new ReadAheadMemory() {
            @Override
            public int partBytes() {
                return partBytes;
            }

            @Override
            public @Nullable Buffer tryTake(int length) {
                boolean pooled = length > partBytes / 4 * 3;
                Reservation memory = account.tryReserve(MemoryBudget.Use.READ_AHEAD, pooled ? partBytes : length);
                if (memory == null) {
                    return null;
                }
                try {
                    return new Lent(memory, pooled ? standardArray() : new byte[length]);
                } catch (OutOfMemoryError e) {
                    memory.close();
                    throw e;
                }
            }

            @Override
            public boolean isAvailable() {
                return !account.rate().isSlow();
            }
        };
    }

    private byte[] standardArray() {
        return spares.take(any -> true).orElseGet(() -> new byte[partBytes]);
    }

    private final class Lent implements ReadAheadMemory.Buffer {
        private final Reservation memory;
        private final byte[] bytes;

        Lent(Reservation memory, byte[] bytes) {
            this.memory = memory;
            this.bytes = bytes;
        }

        @Override
        public byte[] bytes() {
            return bytes;
        }

        @Override
        public void release(boolean reusable) {
            if (reusable && bytes.length == partBytes) {
                spares.put(bytes);
            }
            memory.close();
        }
    }
}
