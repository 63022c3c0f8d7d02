package dev.penstock.expressions.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Helpers for SWAR (SIMD within a register): eight bytes are handled at once as a little-endian {@code long} word. */
final class Swar {
    static final long HIGH_BITS = 0x8080808080808080L;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Swar() {}

    static long read(byte[] bytes, int at) {
        return (long) LONGS.get(bytes, at);
    }

    static void write(byte[] bytes, int at, long word) {
        LONGS.set(bytes, at, word);
    }

    /** The word that holds up to eight ASCII characters. */
    static long of(String text) {
        return read(Arrays.copyOf(text.getBytes(StandardCharsets.US_ASCII), Long.BYTES), 0);
    }

    /** Keeps the first {@code count} bytes, from 0 to 7. */
    static long first(long word, int count) {
        return word & ~(-1L << (count * Byte.SIZE));
    }

    /** Lower-cases the ASCII letters in a word, leaving digits unchanged. */
    static long lowerCase(long word) {
        return word | ((word & 0x4040404040404040L) >>> 1);
    }
}
