package dev.penstock.copy.gzip;

import dev.penstock.objectstore.access.BulkInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;
import java.util.zip.ZipException;

/**
 * Decompresses a gzip file (RFC 1952) of one or more members, and checks each one's CRC and size. Zeros may follow the
 * last member, as some writers pad with them. Anything else there is an error, so that damage never passes for the end.
 */
public final class GzipStream extends BulkInputStream {
    /** The two magic bytes, then the method, which is always DEFLATE. */
    private static final int SIGNATURE = 0x088B1F;

    private static final int HAS_HEADER_CRC = 2;
    private static final int HAS_EXTRA = 4;
    private static final int HAS_NAME = 8;
    private static final int HAS_COMMENT = 16;
    private static final int RESERVED_FLAGS = 0xE0;
    /** The modification time, the compression level and the operating system. */
    private static final int UNUSED_HEADER_BYTES = 6;

    private final InputStream source;
    private final BitInput input;
    private final DeflateDecoder decoder;
    private final CRC32 crc = new CRC32();
    private int memberBytes;
    private int next;

    public GzipStream(InputStream source) throws IOException {
        this.source = source;
        this.input = new BitInput(source);
        this.decoder = new DeflateDecoder(input);
        startMember();
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        while (next == decoder.end && length > 0) {
            if (!decoder.hasEnded()) {
                decodeMore();
            } else if (hasAnotherMember()) {
                startMember();
            } else {
                return -1;
            }
        }
        int count = Math.min(length, decoder.end - next);
        System.arraycopy(decoder.window, next, target, offset, count);
        next += count;
        return count;
    }

    @Override
    public void close() throws IOException {
        source.close();
    }

    private void startMember() throws IOException {
        long signature = input.take(24);
        long flags = input.take(Byte.SIZE);
        if (signature != SIGNATURE || (flags & RESERVED_FLAGS) != 0) {
            throw new ZipException("a member has no gzip header");
        }
        skipBytes(UNUSED_HEADER_BYTES);
        skipBytes((flags & HAS_EXTRA) == 0 ? 0 : input.take(Short.SIZE));
        skipTextIf((flags & HAS_NAME) != 0);
        skipTextIf((flags & HAS_COMMENT) != 0);
        skipBytes((flags & HAS_HEADER_CRC) == 0 ? 0 : Short.BYTES);
        crc.reset();
        memberBytes = 0;
        next = 0;
        decoder.start();
    }

    private void decodeMore() throws IOException {
        next = decoder.decode();
        crc.update(decoder.window, next, decoder.end - next);
        // The size is stored modulo 2^32, so this may overflow.
        memberBytes += decoder.end - next;
        if (decoder.hasEnded()) {
            input.skipToByte();
            if (input.take(Integer.SIZE) != crc.getValue() || (int) input.take(Integer.SIZE) != memberBytes) {
                throw new ZipException("a member fails its checksum");
            }
        }
    }

    private boolean hasAnotherMember() throws IOException {
        if (!input.isAtEnd() && (byte) input.peek() != 0) {
            return true;
        }
        while (!input.isAtEnd()) {
            if (input.take(Byte.SIZE) != 0) {
                throw new ZipException("zeros stand between its members");
            }
        }
        return false;
    }

    private void skipBytes(long count) throws IOException {
        for (long i = 0; i < count; i++) {
            input.take(Byte.SIZE);
        }
    }

    /** Skips a string that ends in a zero byte. */
    private void skipTextIf(boolean present) throws IOException {
        for (boolean more = present; more; ) {
            more = input.take(Byte.SIZE) != 0;
        }
    }
}
