package dev.penstock.copy.parquet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.penstock.copy.gzip.GzipStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;
import org.apache.commons.io.function.IOFunction;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;
import org.xerial.snappy.Snappy;

/**
 * Decompresses the pages of one column chunk. It allocates the size that a page header claims only if that is
 * plausible.
 */
final class Decompressor {
    /** The highest compression ratio that Snappy or LZ4 can reach. */
    private static final int MAX_BLOCK_RATIO = 256;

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

    ByteCursor decompress(ByteCursor stored, int size) {
        // A page of nulls may have no stored values at all.
        if (codec == CompressionCodec.UNCOMPRESSED || (size == 0 && stored.remaining() == 0)) {
            return stored;
        }
        if (codec == CompressionCodec.LZO) {
            throw ParquetReadException.unsupported("LZO compression", "Write it with Snappy or Zstandard.");
        }
        int decompressed;
        try {
            decompressed = size < 0 ? 0 : decode(stored, size);
        } catch (IOException | RuntimeException e) {
            throw ParquetReadException.corrupt("a page is not valid " + codec + " data");
        }
        ParquetReadException.check(decompressed == size, "a page does not unpack to the size that it states");
        return new ByteCursor(page, 0, size);
    }

    private int decode(ByteCursor stored, int size) throws IOException {
        byte[] bytes = stored.bytes();
        int from = stored.position();
        int length = stored.remaining();
        if (codec == CompressionCodec.GZIP) {
            return stream(stored, size, GzipStream::new);
        }
        if (codec == CompressionCodec.BROTLI) {
            return stream(stored, size, BrotliInputStream::new);
        }
        if (size / MAX_BLOCK_RATIO > length) {
            return codec == CompressionCodec.ZSTD ? stream(stored, size, ZstdInputStreamNoFinalizer::new) : -1;
        }
        if (!reusesMemory || page.length < size + ByteCursor.PADDING) {
            page = new byte[size + ByteCursor.PADDING];
        }
        return switch (codec) {
            // Check the length first: Snappy writes as much as its own header says, whatever the array's size.
            case SNAPPY ->
                Snappy.uncompressedLength(bytes, from, length) == size
                        ? Snappy.uncompress(bytes, from, length, page, 0)
                        : -1;
            case ZSTD -> (int) Zstd.decompressByteArray(page, 0, size, bytes, from, length);
            case LZ4 -> fromHadoopBlocks(stored, size) ? size : LZ4.decompress(bytes, from, length, page, 0, size);
            default -> LZ4.decompress(bytes, from, length, page, 0, size);
        };
    }

    private int stream(ByteCursor stored, int size, IOFunction<InputStream, InputStream> decoder) throws IOException {
        try (InputStream content =
                decoder.apply(new ByteArrayInputStream(stored.bytes(), stored.position(), stored.remaining()))) {
            // The size may be corrupt, so allocate all of it only after the stream has produced the first part.
            byte[] decompressed = new byte[Math.min(size, FIRST_STREAMED_BYTES) + ByteCursor.PADDING];
            int filled = content.readNBytes(decompressed, 0, decompressed.length - ByteCursor.PADDING);
            if (filled == FIRST_STREAMED_BYTES && size > filled) {
                decompressed = Arrays.copyOf(decompressed, size + ByteCursor.PADDING);
                filled += content.readNBytes(decompressed, filled, size - filled);
            }
            page = decompressed;
            // Read one more byte to reach EOF, which verifies the stream's checksum.
            return content.read() < 0 ? filled : -1;
        }
    }

    /** Tries Hadoop's LZ4 framing, with lengths before each block. Other writers use the same codec for a raw block. */
    private boolean fromHadoopBlocks(ByteCursor stored, int size) {
        ByteCursor blocks = stored.copy();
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
        } catch (ParquetReadException | LZ4Exception notFramed) {
            return false;
        }
    }
}
