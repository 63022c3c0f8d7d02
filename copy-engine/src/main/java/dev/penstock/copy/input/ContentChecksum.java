package dev.penstock.copy.input;

import dev.penstock.objectstore.access.BulkInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.apache.commons.io.IOUtils;

/**
 * Computes a checksum of a file's stored bytes as they are read. The load history stores the result permanently, so the
 * algorithm must never change.
 *
 * <p>Each 4 MiB block gives 64 bits: its CRC32C and its CRC32, both of which CPUs compute at memory speed. The blocks'
 * values are then combined in order, so blocks could be summed in parallel.
 */
public final class ContentChecksum extends BulkInputStream {
    private static final int BLOCK_BYTES = 4 << 20;
    private static final int READ_BYTES = 1 << 17;
    private static final long ODD_MULTIPLIER = 0x9E3779B97F4A7C15L;

    private final InputStream source;
    private final CRC32C castagnoli = new CRC32C();
    private final CRC32 ieee = new CRC32();
    private long earlierBlocks;
    private int inBlock;
    private long bytesRead;

    /** Leaves the source open when it is closed. */
    public ContentChecksum(InputStream source) {
        this.source = source;
    }

    /** The checksum of the bytes read so far. */
    public long value() {
        return inBlock == 0
                ? earlierBlocks
                : Long.rotateLeft(earlierBlocks * ODD_MULTIPLIER, 31) + (castagnoli.getValue() << 32 | ieee.getValue());
    }

    public long bytesRead() {
        return bytesRead;
    }

    /** Reads what is left, and gives the checksum of the whole. */
    public long finish() throws IOException {
        if (read() >= 0) {
            IOUtils.copyLarge(this, OutputStream.nullOutputStream(), new byte[READ_BYTES]);
        }
        return value();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = source.read(bytes, offset, Math.min(length, BLOCK_BYTES - inBlock));
        if (count > 0) {
            castagnoli.update(bytes, offset, count);
            ieee.update(bytes, offset, count);
            inBlock += count;
            bytesRead += count;
        }
        if (inBlock == BLOCK_BYTES) {
            earlierBlocks = value();
            castagnoli.reset();
            ieee.reset();
            inBlock = 0;
        }
        return count;
    }
}
