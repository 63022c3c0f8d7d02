package dev.penstock.store.segments;

import com.github.luben.zstd.Zstd;
import dev.penstock.store.columns.Bytes;
import dev.penstock.store.definitions.Table;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;

/**
 * Compresses and decompresses buffers in Arrow's body compression format: the uncompressed length, then one LZ4 or ZSTD
 * frame.
 */
final class BufferCodec {
    /** Other readers refuse a frame with nothing in it, so an empty buffer is written as no bytes at all. */
    static final byte[] EMPTY = new byte[0];

    /** The magic number, then: independent blocks of at most 4 MiB, no checksums; then the header's own check. */
    private static final byte[] LZ4_HEADER = HexFormat.of().parseHex("04224d18" + "6070" + "73");

    private static final int LZ4_BLOCK_BYTES = 4 << 20;
    /** Up to this size the library uses a smaller hash of each position, and runs up to half as fast again. */
    private static final int LZ4_LIBRARY_BLOCK_BYTES = 64 << 10;

    /** How quickly the library strides through bytes that have no match. It costs text up to a tenth in size. */
    private static final int LZ4_ACCELERATION = 3;

    private static final int LZ4_STORED_BLOCK = 0x8000_0000;
    private static final int SAMPLE_BYTES = 2 << 10;
    private static final int ZSTD_LEVEL = 1;
    private static final LZ4Factory LZ4 = LZ4Factory.nativeInstance();
    private static final LZ4SafeDecompressor LZ4_DECOMPRESSOR = LZ4.safeDecompressor();

    private final Table.Compression compression;
    private final Lz4Words wordEncoder = new Lz4Words();
    private byte[] scratch = EMPTY;

    BufferCodec(Table.Compression compression) {
        this.compression = compression;
    }

    byte[] compress(byte[] bytes, int length) {
        return compress(bytes, length, 1);
    }

    /** An LZ4 frame whose blocks are stored as they are, which every reader takes. */
    static byte[] storeAsLz4(byte[] bytes, int length) {
        if (length == 0) {
            return EMPTY;
        }
        int blocks = (length - 1) / LZ4_BLOCK_BYTES + 1;
        ByteBuffer frame = ByteBuffer.allocate(Long.BYTES + LZ4_HEADER.length + (blocks + 1) * Integer.BYTES + length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(length)
                .put(LZ4_HEADER);
        for (int from = 0; from < length; from += LZ4_BLOCK_BYTES) {
            int plain = Math.min(LZ4_BLOCK_BYTES, length - from);
            frame.putInt(plain | LZ4_STORED_BLOCK).put(bytes, from, plain);
        }
        return frame.array();
    }

    /** Compresses a buffer of values that are each {@code width} bytes long. */
    byte[] compress(byte[] bytes, int length, int width) {
        if (length == 0) {
            return EMPTY;
        }
        // Neither codec grows its input by more than 1 part in 255, plus its headers.
        scratch = Bytes.withCapacity(scratch, length + length / 128 + 128);
        Bytes.setLong(scratch, 0, length);
        int end = compression == Table.Compression.LZ4
                ? writeLz4Frame(bytes, length, width)
                : writeZstdFrame(bytes, length);
        return Arrays.copyOf(scratch, end);
    }

    /**
     * Decompresses a buffer that {@link #compress} wrote. It does not validate its input, so check the checksum first.
     */
    static byte[] decompress(Table.Compression compression, byte[] bytes, int from, int length) {
        if (length == 0) {
            return EMPTY;
        }
        byte[] plain = new byte[Math.toIntExact(Bytes.getLong(bytes, from))];
        int frame = from + Long.BYTES;
        if (compression == Table.Compression.LZ4) {
            readLz4Frame(bytes, frame, plain);
        } else {
            Zstd.decompressByteArray(plain, 0, plain.length, bytes, frame, length - Long.BYTES);
        }
        return plain;
    }

    private int writeZstdFrame(byte[] bytes, int length) {
        int room = scratch.length - Long.BYTES;
        return Long.BYTES + (int) Zstd.compressByteArray(scratch, Long.BYTES, room, bytes, 0, length, ZSTD_LEVEL);
    }

    /** Tries both encoders on a sample. On long runs the library's output is far smaller, and it is quick on them. */
    private boolean suitsWordEncoder(byte[] bytes, int length, int width, LZ4Compressor library) {
        if (width < Long.BYTES || length < 8 * SAMPLE_BYTES) {
            return false;
        }
        int middle = (length / 2) & -width;
        int byLibrary = library.compress(bytes, middle, SAMPLE_BYTES, scratch, Long.BYTES, 2 * SAMPLE_BYTES);
        int byWords = wordEncoder.compress(bytes, middle, SAMPLE_BYTES, width, scratch, Long.BYTES);
        return byWords < SAMPLE_BYTES && byWords <= byLibrary * 5 / 4;
    }

    private int writeLz4Frame(byte[] bytes, int length, int width) {
        try (var library = LZ4.fastResetCompressor(LZ4_ACCELERATION)) {
            return writeLz4Frame(bytes, length, width, library);
        }
    }

    private int writeLz4Frame(byte[] bytes, int length, int width, LZ4Compressor library) {
        boolean byWords = suitsWordEncoder(bytes, length, width, library);
        System.arraycopy(LZ4_HEADER, 0, scratch, Long.BYTES, LZ4_HEADER.length);
        int at = Long.BYTES + LZ4_HEADER.length;
        int blockBytes = byWords ? LZ4_BLOCK_BYTES : LZ4_LIBRARY_BLOCK_BYTES;
        for (int from = 0; from < length; from += blockBytes) {
            int plain = Math.min(blockBytes, length - from);
            int block = at + Integer.BYTES;
            int packed = byWords
                    ? wordEncoder.compress(bytes, from, plain, width, scratch, block)
                    : library.compress(bytes, from, plain, scratch, block, scratch.length - block);
            if (packed >= plain) {
                System.arraycopy(bytes, from, scratch, block, plain);
            }
            Bytes.setInt(scratch, at, packed < plain ? packed : plain | LZ4_STORED_BLOCK);
            at = block + Math.min(packed, plain);
        }
        Bytes.setInt(scratch, at, 0);
        return at + Integer.BYTES;
    }

    private static void readLz4Frame(byte[] bytes, int frame, byte[] plain) {
        int at = frame + LZ4_HEADER.length;
        int filled = 0;
        for (int header = Bytes.getInt(bytes, at); header != 0; header = Bytes.getInt(bytes, at)) {
            int block = at + Integer.BYTES;
            int length = header & ~LZ4_STORED_BLOCK;
            if (length == header) {
                filled += LZ4_DECOMPRESSOR.decompress(bytes, block, length, plain, filled);
            } else {
                System.arraycopy(bytes, block, plain, filled, length);
                filled += length;
            }
            at = block + length;
        }
    }
}
