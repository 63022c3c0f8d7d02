package dev.penstock.store.columns;

import java.util.Arrays;

/** Byte strings laid end to end, with Arrow's 32-bit offsets. */
public final class ByteStrings {
    /** Strings up to this long are moved and compared as four words, with no loop over their length. */
    public static final int SHORT = 4 * Long.BYTES;

    private byte[] offsets;
    private byte[] data;
    private int size;
    private int used;

    public ByteStrings() {
        this(new byte[Integer.BYTES], new byte[0], 0);
    }

    public ByteStrings(byte[] offsets, byte[] data, int size) {
        this.offsets = offsets;
        this.data = data;
        this.size = size;
        this.used = start(size);
    }

    public int size() {
        return size;
    }

    public byte[] offsets() {
        return offsets;
    }

    public int offsetBytes() {
        return (size + 1) * Integer.BYTES;
    }

    public byte[] data() {
        return data;
    }

    public int dataBytes() {
        return used;
    }

    public int start(int index) {
        return Bytes.getInt(offsets, index * Integer.BYTES);
    }

    public int end(int index) {
        return start(index + 1);
    }

    public void append(byte[] bytes, int from, int to) {
        int length = to - from;
        int at = used;
        if (at + length + SHORT > data.length) {
            data = Bytes.withCapacity(data, at + length + SHORT);
        }
        if (length <= SHORT && from + SHORT <= bytes.length) {
            // Copies too much; the next string overwrites the surplus.
            byte[] target = data;
            Bytes.setLong(target, at, Bytes.getLong(bytes, from));
            Bytes.setLong(target, at + 8, Bytes.getLong(bytes, from + 8));
            Bytes.setLong(target, at + 16, Bytes.getLong(bytes, from + 16));
            Bytes.setLong(target, at + 24, Bytes.getLong(bytes, from + 24));
        } else {
            System.arraycopy(bytes, from, data, at, length);
        }
        int slot = ++size * Integer.BYTES;
        if (slot + Integer.BYTES > offsets.length) {
            offsets = Bytes.withCapacity(offsets, slot + Integer.BYTES);
        }
        used = at + length;
        Bytes.setInt(offsets, slot, used);
    }

    void truncate(int count) {
        size = count;
        used = start(count);
    }

    /** Moves a run of strings towards the start, over those that stood there. */
    void move(int from, int to, int count) {
        int shift = start(from) - start(to);
        System.arraycopy(data, start(from), data, start(to), start(from + count) - start(from));
        for (int i = 1; i <= count; i++) {
            Bytes.setInt(offsets, (to + i) * Integer.BYTES, start(from + i) - shift);
        }
    }

    ByteStrings copy() {
        return new ByteStrings(Arrays.copyOf(offsets, offsetBytes()), Arrays.copyOf(data, used + SHORT), size);
    }
}
