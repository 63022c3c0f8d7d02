package dev.penstock.copy.parquet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;
import org.apache.commons.io.function.IOFunction;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;
import org.xerial.snappy.Snappy;

/** Unpacks the pages of one column. The size that a header claims is allocated only if the stored bytes can fill it. */
final class Decompressor {
    /** Snappy and LZ4 cannot do better than this. */
    private static final int BEST_BLOCK_RATIO = 256;

    private static final int FIRST_STREAMED_BYTES = 1 << 20;

    private static final LZ4SafeDecompressor LZ4 = LZ4Factory.safeInstance().safeDecompressor();

    private final CompressionCodec codec;
    private final boolean reusesMemory;
    private byte[] page = new byte[0];

    /** If memory is reused, each page overwrites the one before. */
    Decompressor(CompressionCodec codec, boolean reusesMemory) {
        this.codec = codec;
        this.reusesMemory = reusesMemory;
    }

    Cursor unpack(Cursor stored, int size) {
        // A page of nulls may have no stored values at all.
        if (codec == CompressionCodec.UNCOMPRESSED || (size == 0 && stored.remaining() == 0)) {
            return stored;
        }
        if (codec == CompressionCodec.LZO) {
            throw Unreadable.unsupported("LZO compression", "Write it with Snappy or Zstandard.");
        }
        int unpacked;
        try {
            unpacked = size < 0 ? 0 : decode(stored, size);
        } catch (IOException | RuntimeException e) {
            throw Unreadable.damaged("a page is not valid " + codec + " data");
        }
        Unreadable.check(unpacked == size, "a page does not unpack to the size that it states");
        return new Cursor(page, 0, size);
    }

    private int decode(Cursor stored, int size) throws IOException {
        byte[] bytes = stored.bytes();
        int from = stored.position();
        int length = stored.remaining();
        if (codec == CompressionCodec.GZIP) {
            return stream(stored, size, source -> new GZIPInputStream(source, Math.max(1, Math.min(length, 1 << 16))));
        }
        if (codec == CompressionCodec.BROTLI) {
            return stream(stored, size, BrotliInputStream::new);
        }
        if (size / BEST_BLOCK_RATIO > length) {
            return codec == CompressionCodec.ZSTD ? stream(stored, size, ZstdInputStreamNoFinalizer::new) : -1;
        }
        if (!reusesMemory || page.length < size + Cursor.PADDING) {
            page = new byte[size + Cursor.PADDING];
        }
        return switch (codec) {
            // Snappy writes as much as its own header says, whatever the room.
            case SNAPPY ->
                Snappy.uncompressedLength(bytes, from, length) == size
                        ? Snappy.uncompress(bytes, from, length, page, 0)
                        : -1;
            case ZSTD -> (int) Zstd.decompressByteArray(page, 0, size, bytes, from, length);
            case LZ4 -> fromHadoopBlocks(stored, size) ? size : LZ4.decompress(bytes, from, length, page, 0, size);
            default -> LZ4.decompress(bytes, from, length, page, 0, size);
        };
    }

    private int stream(Cursor stored, int size, IOFunction<InputStream, InputStream> decoder) throws IOException {
        try (InputStream content =
                decoder.apply(new ByteArrayInputStream(stored.bytes(), stored.position(), stored.remaining()))) {
            // The size may be damaged, so a large one is believed only once the stream has given a good part.
            byte[] unpacked = new byte[Math.min(size, FIRST_STREAMED_BYTES) + Cursor.PADDING];
            int filled = content.readNBytes(unpacked, 0, unpacked.length - Cursor.PADDING);
            if (filled == FIRST_STREAMED_BYTES && size > filled) {
                unpacked = Arrays.copyOf(unpacked, size + Cursor.PADDING);
                filled += content.readNBytes(unpacked, filled, size - filled);
            }
            page = unpacked;
            // Asking for a byte more reaches the end, where the stream's own checksum is.
            return content.read() < 0 ? filled : -1;
        }
    }

    /** Hadoop puts lengths before its LZ4 blocks. Other writers give one bare block the same codec's name. */
    private boolean fromHadoopBlocks(Cursor stored, int size) {
        Cursor blocks = stored.copy();
        int filled = 0;
        try {
            while (blocks.remaining() > 0) {
                int end = filled + Integer.reverseBytes(blocks.readInt());
                if (end < filled || end > size) {
                    return false;
                }
                do {
                    int length = Integer.reverseBytes(blocks.readInt());
                    filled += LZ4.decompress(blocks.bytes(), blocks.take(length), length, page, filled, end - filled);
                } while (filled < end);
            }
            return filled == size;
        } catch (Unreadable | LZ4Exception notFramed) {
            return false;
        }
    }
}
