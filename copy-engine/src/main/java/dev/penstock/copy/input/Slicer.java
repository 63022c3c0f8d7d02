package dev.penstock.copy.input;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Splits a stream into buffers of whole records, which can then be parsed in parallel. */
public final class Slicer implements AutoCloseable {
    /** Finds record boundaries for one format. */
    @FunctionalInterface
    public interface Boundaries {
        /**
         * A position before {@code end} at which a record certainly starts, or {@code from} if there is no later one.
         */
        int find(byte[] bytes, int from, int end);
    }

    /** A range of whole records, except that the last may end in an overlong one. The receiver releases the buffer. */
    public record Piece(SliceBuffer buffer, int from, int end) {
        public int length() {
            return end - from;
        }
    }

    private record Unpooled(byte[] bytes) implements SliceBuffer {
        @Override
        public void release() {}
    }

    /** Bytes read beyond the record limit: enough for the longest terminator and a byte after it. */
    private static final int LOOK_AHEAD = 128;

    private final SliceBuffer.Source buffers;
    private final int maxRecordBytes;
    private InputStream source;
    private @Nullable SliceBuffer buffer;
    private int from;
    private int end;
    private boolean sourceEnded;
    private boolean overlong;
    /** The partial record after the last piece, to be copied into the next buffer. */
    private byte[] carried = new byte[0];

    public Slicer(InputStream source, SliceBuffer.Source buffers, int maxRecordBytes) {
        this.source = source;
        this.buffers = buffers;
        this.maxRecordBytes = maxRecordBytes;
    }

    public boolean isExhausted() {
        return sourceEnded && from == end && carried.length == 0;
    }

    /** Whether reading stopped at a record over the size limit, rather than at the end of the stream. */
    public boolean stoppedAtOverlongRecord() {
        return overlong;
    }

    /** A copy of the next {@code count} bytes (fewer at the end), without consuming them. */
    public byte[] peek(int count) throws IOException {
        Piece ahead = sample(count);
        return Arrays.copyOfRange(ahead.buffer().bytes(), ahead.from(), ahead.end());
    }

    /**
     * The next {@code count} bytes, followed by a zero byte, without consuming them. The result needs no release. It is
     * a copy, unless it is all that remains: then it is valid only as long as the last piece.
     */
    public Piece sample(int count) throws IOException {
        byte[] bytes = loaded().bytes();
        int held = Math.min(count, end - from);
        if (sourceEnded && held == end - from) {
            return new Piece(new Unpooled(bytes), from, end);
        }
        byte[] beyond = sourceEnded ? new byte[0] : source.readNBytes(count - held);
        if (beyond.length > 0) {
            PushbackInputStream restored = new PushbackInputStream(source, beyond.length);
            restored.unread(beyond);
            source = restored;
        }
        byte[] copy = new byte[held + beyond.length + SliceBuffer.PADDING];
        System.arraycopy(bytes, from, copy, 0, held);
        System.arraycopy(beyond, 0, copy, held, beyond.length);
        return new Piece(new Unpooled(copy), 0, held + beyond.length);
    }

    /** Consumes and returns the bytes up to the first boundary, such as a header line. Stops at the record limit. */
    public byte[] take(Boundaries first) throws IOException {
        int cut = cut(first);
        byte[] taken = Arrays.copyOfRange(loaded().bytes(), from, cut);
        from = cut;
        return taken;
    }

    /** As many records as the next buffer holds, or null after the last. */
    public @Nullable Piece next(Boundaries last) throws IOException {
        if (isExhausted()) {
            return null;
        }
        int cut = cut((bytes, start, limit) -> sourceEnded ? limit : last.find(bytes, start, limit));
        overlong = cut == end && !sourceEnded;
        Piece piece = new Piece(loaded(), from, cut);
        carried = Arrays.copyOfRange(piece.buffer().bytes(), cut, end);
        sourceEnded |= overlong;
        buffer = null;
        from = 0;
        end = 0;
        return piece;
    }

    @Override
    public void close() throws IOException {
        if (buffer != null) {
            buffer.release();
        }
        source.close();
    }

    private SliceBuffer loaded() throws IOException {
        if (buffer == null) {
            buffer = buffers.take();
            if (carried.length >= buffer.capacity()) {
                buffer = buffers.grow(buffer, 2 * carried.length);
            }
            System.arraycopy(carried, 0, buffer.bytes(), 0, carried.length);
            end = carried.length;
            carried = new byte[0];
            fill(buffer);
        }
        return buffer;
    }

    /** Reads until there is a boundary, the stream ends or the record is past the limit. */
    private int cut(Boundaries boundaries) throws IOException {
        buffer = loaded();
        while (true) {
            int cut = boundaries.find(buffer.bytes(), from, end);
            if (cut > from) {
                return cut;
            }
            if (sourceEnded || end - from >= maxRecordBytes + LOOK_AHEAD) {
                return end;
            }
            if (from == 0) {
                buffer = buffers.grow(buffer, (int) Math.min(4L * end, maxRecordBytes + LOOK_AHEAD));
            }
            System.arraycopy(buffer.bytes(), from, buffer.bytes(), 0, end - from);
            end -= from;
            from = 0;
            fill(buffer);
        }
    }

    private void fill(SliceBuffer target) throws IOException {
        if (!sourceEnded) {
            end += source.readNBytes(target.bytes(), end, target.capacity() - end);
            sourceEnded = end < target.capacity();
            // A parser may read one byte past its piece, so clear what an earlier file left there.
            target.bytes()[end] = 0;
        }
    }
}
