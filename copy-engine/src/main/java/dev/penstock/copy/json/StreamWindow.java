package dev.penstock.copy.json;

import dev.penstock.copy.format.Records.SourcePosition;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.store.cancellation.Cancellation;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * A moving window on a stream of JSON, addressed by offsets in the stream. It reads on demand, and holds everything from
 * the offset that was last {@linkplain #release released}. Needing to hold more than its limit is a {@link
 * JsonSyntaxException} of the kind TOO_LONG.
 */
final class StreamWindow implements Closeable {
    private static final int FIRST_CAPACITY = 16 << 10;
    private static final int USUAL_CAPACITY = 256 << 10;

    /** A zero byte and padding follow its content. Reading more may replace the array, and move what is in it. */
    byte[] bytes = new byte[FIRST_CAPACITY + SliceBuffer.PADDING];

    /** Where the value starts whose end {@link #afterValue} last failed to find, or -1. */
    long unclosedValue = -1;

    private final InputStream source;
    private int limit;
    private int length;
    private long base;
    private long kept;
    private SourcePosition keptPosition = new SourcePosition(1, 1);
    private boolean exhausted;

    StreamWindow(InputStream source, int limit) {
        this.source = source;
        this.limit = limit;
    }

    void limit(int bytesHeld) {
        limit = bytesHeld;
    }

    long firstHeld() {
        return kept;
    }

    int index(long offset) {
        return (int) (offset - base);
    }

    long offset(int index) {
        return base + index;
    }

    /** What is held from an offset on. Unless that reaches the end of the stream, its ending is OVERLONG. */
    JsonChunk chunk(long from) {
        return new JsonChunk(
                bytes,
                index(from),
                length,
                false,
                exhausted ? JsonChunk.Ending.END_OF_FILE : JsonChunk.Ending.OVERLONG,
                0);
    }

    /** Lets go of the bytes before an offset, and returns its position. */
    SourcePosition release(long offset) {
        keptPosition = positionOf(offset);
        kept = offset;
        return keptPosition;
    }

    SourcePosition positionOf(long offset) {
        return LineFeeds.advance(keptPosition, bytes, index(kept), index(offset));
    }

    /** Moves on to an offset whose position is known, without looking at the bytes before it. */
    void skipTo(long offset, SourcePosition position) throws IOException {
        while (offset(length) < offset && !exhausted) {
            kept = offset(length);
            fill();
        }
        kept = Math.min(offset, offset(length));
        keptPosition = position;
    }

    boolean isEnd(long offset) throws IOException {
        requireWithinLimit(offset);
        while (offset >= offset(length) && !exhausted) {
            fill();
        }
        return offset >= offset(length);
    }

    /** The byte at an offset, or 0 at the end of the stream. */
    byte byteAt(long offset) throws IOException {
        return isEnd(offset) ? 0 : bytes[index(offset)];
    }

    long afterWhitespace(long from) throws IOException {
        long at = from;
        while (TokenScanner.isWhitespace(byteAt(at))) {
            at++;
        }
        return at;
    }

    /** The next line feed, or the end of the stream. */
    long endOfLine(long from) throws IOException {
        long at = from;
        while (!isEnd(at) && bytes[index(at)] != '\n') {
            at = offset(LineFeeds.end(bytes, index(at), length));
        }
        return at;
    }

    /** The offset after the value that starts here. Only its quotes and brackets are checked. */
    long afterValue(long from) throws IOException {
        byte first = byteAt(from);
        if (first != '"' && !Brackets.opens(first)) {
            return afterScalar(from);
        }
        while (true) {
            int end = (int) Math.min(length, (long) index(kept) + limit);
            int after = first == '"'
                    ? Brackets.afterString(bytes, index(from), end)
                    : Brackets.afterContainer(bytes, index(from), end);
            if (after <= end) {
                return offset(after);
            }
            if (end < length || exhausted) {
                unclosedValue = from;
                throw new JsonSyntaxException(
                        end < length ? JsonSyntaxException.Kind.TOO_LONG : JsonSyntaxException.Kind.VALUE, end);
            }
            fill();
        }
    }

    /** Reads until more than the limit is held, or the stream ends. */
    void fillToLimit() throws IOException {
        while (offset(length) - kept <= limit && !exhausted) {
            fill();
        }
    }

    byte[] copy(long from, long to) {
        return Arrays.copyOfRange(bytes, index(from), index(to));
    }

    JsonSyntaxException expected(JsonSyntaxException.Kind kind, long offset) {
        return new JsonSyntaxException(kind, index(offset));
    }

    @Override
    public void close() throws IOException {
        source.close();
    }

    private long afterScalar(long from) throws IOException {
        long at = from;
        for (byte next = byteAt(at); (next & 0xFF) > ' ' && next != ',' && !Brackets.closes(next); next = byteAt(at)) {
            at++;
        }
        if (at == from) {
            throw expected(JsonSyntaxException.Kind.VALUE, from);
        }
        return at;
    }

    private void requireWithinLimit(long offset) {
        if (offset - kept > limit) {
            throw expected(JsonSyntaxException.Kind.TOO_LONG, kept);
        }
    }

    /** Reads at least as much again as is held, so that scanning a long value afresh each time stays linear. */
    private void fill() throws IOException {
        Cancellation.check();
        int held = length - index(kept);
        int capacity = bytes.length - SliceBuffer.PADDING;
        int wanted = (int) Math.max(
                length > 0 ? Math.min(4L * capacity, USUAL_CAPACITY) : capacity,
                Math.min(2L * held, (long) limit + USUAL_CAPACITY));
        byte[] target = wanted > capacity ? new byte[wanted + SliceBuffer.PADDING] : bytes;
        System.arraycopy(bytes, index(kept), target, 0, held);
        bytes = target;
        base = kept;
        int room = bytes.length - SliceBuffer.PADDING - held;
        int read = source.readNBytes(bytes, held, room);
        length = held + read;
        exhausted = read < room;
        bytes[length] = 0;
    }
}
