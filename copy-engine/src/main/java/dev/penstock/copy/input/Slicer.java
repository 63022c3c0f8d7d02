package dev.penstock.copy.input;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Cuts a stream into buffers of whole records, which can then be parsed side by side. */
public final class Slicer implements AutoCloseable {
    /** Finds where a record ends. */
    @FunctionalInterface
    public interface Boundaries {
        /** A position before {@code end} at which a record surely starts, or {@code from} if there is no later one. */
        int find(byte[] bytes, int from, int end);
    }

    /** Whole records, or last of all the start of one that is past the limit. The taker must release the buffer. */
    public record Piece(SliceBuffer buffer, int from, int end) {
        public int length() {
            return end - from;
        }
    }

    private record Unpooled(byte[] bytes) implements SliceBuffer {
        @Override
        public void release() {}
    }

    /** Room for the longest terminator, and to see that something follows it. */
    private static final int LOOK_AHEAD = 128;

    private final SliceBuffer.Source buffers;
    private final int maxRecordBytes;
    private InputStream source;
    private @Nullable SliceBuffer buffer;
    private int from;
    private int end;
    private boolean sourceEnded;
    private boolean overlong;
    /** What followed the last piece, until there is a buffer for it. */
    private byte[] carried = new byte[0];

    public Slicer(InputStream source, SliceBuffer.Source buffers, int maxRecordBytes) {
        this.source = source;
        this.buffers = buffers;
        this.maxRecordBytes = maxRecordBytes;
    }

    public boolean isExhausted() {
        return sourceEnded && from == end && carried.length == 0;
    }

    /** Whether the last piece ends at the limit for a record, and not where the stream does. */
    public boolean stoppedAtOverlongRecord() {
        return overlong;
    }

    /** The next few bytes, or fewer at the end, which stay in the stream. */
    public byte[] peek(int count) throws IOException {
        Piece ahead = sample(count);
        return Arrays.copyOfRange(ahead.buffer().bytes(), ahead.from(), ahead.end());
    }

    /**
     * The next so many bytes whatever the size of a buffer, which stay in the stream and need no release. They are a
     * copy, unless they are all that is left: then they last as long as the last piece. A zero follows them.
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

    /** Takes a copy of the bytes up to the first boundary, such as a header's line. Past the limit it stops short. */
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
            // A reader may look one byte past its piece, where an earlier file must not show.
            target.bytes()[end] = 0;
        }
    }
}
