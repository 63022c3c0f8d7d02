package dev.penstock.objectstore.transfer;

import org.jspecify.annotations.Nullable;

/** Lends a {@link RangeReader} the buffers that it reads ahead into. Nobody ever waits for one. */
public interface ReadAheadMemory {
    /** No memory, so that each range is read in one request when its turn comes. */
    ReadAheadMemory NONE = new Unpooled(Integer.MAX_VALUE, false);

    interface Buffer {
        byte[] bytes();

        /** Gives the memory back. The array is not reusable if a cancelled request may still write to it. */
        void release(boolean reusable);
    }

    /** The most bytes that one request reads ahead. */
    int partBytes();

    /** A buffer of at least this length, or null if there is no memory to spare. */
    @Nullable
    Buffer tryTake(int length);

    /** False while the reader should hold no buffers, because its store is too slow to fill them. */
    boolean isAvailable();

    /** Plain arrays, for a caller whose ranges are small enough to need no budget. */
    record Unpooled(int partBytes, boolean isAvailable) implements ReadAheadMemory {
        @Override
        public Buffer tryTake(int length) {
            byte[] bytes = new byte[length];
            return new Buffer() {
                @Override
                public byte[] bytes() {
                    return bytes;
                }

                @Override
                public void release(boolean reusable) {}
            };
        }
    }
}
