package dev.penstock.objectstore.transfer;

import static java.util.Objects.requireNonNull;

import dev.penstock.objectstore.access.BulkInputStream;
import dev.penstock.objectstore.access.ByteRange;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads byte ranges of one version of an object as a single stream. One connection to a cloud store is far slower than
 * a load, so this cuts the ranges into parts, and fetches the next ones side by side while there is memory for them. A
 * part that has no memory, or whose request stalls, is read directly when its turn comes.
 */
public final class RangeReader extends BulkInputStream {
    /** Opens ranges of the one version. Several threads call it at once. */
    @FunctionalInterface
    public interface Source {
        InputStream open(long offset, long length) throws IOException;

        /** Opens a range on a background thread. The reader is not held up by this, unless it then waits for it. */
        default InputStream openAhead(long offset, long length) throws IOException {
            return open(offset, length);
        }

        /** The reader starts to wait for a range that was opened ahead. */
        default void beginWait() {}

        default void endWait() {}
    }

    private static final Duration STALL_CHECK_INTERVAL = Duration.ofMillis(50);
    private static final int MIN_PARTS = 6;

    /** A range that was requested ahead. Once abandoned, it has no buffer and is read directly. */
    private static final class Part {
        final ByteRange range;
        final BackgroundRequest request;
        ReadAheadMemory.@Nullable Buffer buffer;

        Part(ByteRange range, BackgroundRequest request, ReadAheadMemory.Buffer buffer) {
            this.range = range;
            this.request = request;
            this.buffer = buffer;
        }

        void abandon() {
            request.cancel();
            if (buffer != null) {
                buffer.release(request.hasEnded());
                buffer = null;
            }
        }
    }

    private final Location location;
    private final Source source;
    private final ReadAheadMemory memory;
    private final int partBytes;
    private final ReadAheadWindow window = new ReadAheadWindow();
    private final Deque<ByteRange> unrequested = new ArrayDeque<>();
    private final Deque<Part> ahead = new ArrayDeque<>();
    private InputStream current = InputStream.nullInputStream();
    private @Nullable Part currentPart;
    /** How many bytes to read from {@link #current} before looking for the next part. */
    private long left;
    /** What a directly read {@link #current} can give after those, so that its request need not be repeated. */
    private ByteRange stillOpen = new ByteRange(0, 0);

    public RangeReader(Location location, Source source, List<ByteRange> ranges, ReadAheadMemory memory) {
        this.location = location;
        this.source = source;
        this.memory = memory;
        ranges.stream().filter(range -> range.length() > 0).forEach(unrequested::add);
        // A request costs CPU, so parts are large, but a small file needs several too, to arrive in one round trip.
        long bytes = ranges.stream().mapToLong(ByteRange::length).sum();
        this.partBytes = (int) Math.min(memory.partBytes(), Math.max(bytes / MIN_PARTS, memory.partBytes() / 4 + 1));
    }

    public static RangeReader of(
            ObjectStore store, ObjectInfo version, List<ByteRange> ranges, ReadAheadMemory memory) {
        return new RangeReader(
                store.locate(version.key()), (offset, length) -> store.open(version, offset, length), ranges, memory);
    }

    /** Takes over a stream that is open at the object's first byte, which saves the first request. */
    public RangeReader startingWith(InputStream opened, long length) {
        current = opened;
        stillOpen = new ByteRange(0, length);
        return this;
    }

    /** Sends the first requests now, for a caller that has something else to wait for before it reads. */
    public void start() throws IOException {
        if (left == 0) {
            advance();
        }
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        if (left == 0 && !advance()) {
            return -1;
        }
        giveUpMemoryIfSlow();
        int count = current.read(target, offset, (int) Math.min(length, left));
        left -= Math.max(count, 0);
        return count;
    }

    @Override
    public void close() throws IOException {
        ahead.forEach(Part::abandon);
        ahead.clear();
        unrequested.clear();
        left = 0;
        closeCurrent();
    }

    /** Makes the next part current, or returns false at the end. */
    private boolean advance() throws IOException {
        if (!ahead.isEmpty()) {
            closeCurrent();
            readPart(ahead.removeFirst());
        } else if (!unrequested.isEmpty()) {
            long rangeEnd = unrequested.getFirst().end();
            ByteRange next = takeUnrequested(partBytes);
            window.reopen();
            requestAhead();
            readDirectly(next, ahead.isEmpty() ? rangeEnd : next.end());
        } else {
            return false;
        }
        return true;
    }

    private void readPart(Part part) throws IOException {
        currentPart = part;
        requestAhead();
        boolean waited = !part.request.hasEnded();
        source.beginWait();
        try {
            while (part.buffer != null && !part.request.await(STALL_CHECK_INTERVAL)) {
                if (!memory.isAvailable() || window.isStalled(part.request.duration())) {
                    part.abandon();
                }
            }
        } finally {
            source.endWait();
        }
        if (part.buffer == null) {
            readDirectly(part.range, part.range.end());
            return;
        }
        current = new ByteArrayInputStream(part.buffer.bytes());
        left = part.range.length();
        long arrived = ahead.stream().filter(later -> later.request.hasEnded()).count();
        window.onArrival(part.request.duration(), waited, arrived > window.parts() / 2);
        requestAhead();
    }

    private void readDirectly(ByteRange range, long requestEnd) throws IOException {
        if (stillOpen.offset() != range.offset() || stillOpen.end() < range.end()) {
            closeCurrent();
            current = source.open(range.offset(), requestEnd - range.offset());
            stillOpen = ByteRange.between(range.offset(), requestEnd);
        }
        stillOpen = ByteRange.between(range.end(), stillOpen.end());
        left = range.length();
    }

    private void requestAhead() {
        while (ahead.size() < window.parts() && !unrequested.isEmpty() && memory.isAvailable()) {
            int length = (int) Math.min(unrequested.getFirst().length(), partBytes);
            ReadAheadMemory.Buffer buffer = memory.tryTake(length);
            if (buffer == null) {
                return;
            }
            ByteRange range = takeUnrequested(length);
            BackgroundRequest request = BackgroundRequest.start(location, () -> {
                try (InputStream part = source.openAhead(range.offset(), length)) {
                    part.readNBytes(buffer.bytes(), 0, length);
                }
            });
            ahead.add(new Part(range, request, buffer));
        }
    }

    private void giveUpMemoryIfSlow() {
        if (!ahead.isEmpty() && !memory.isAvailable()) {
            ahead.forEach(Part::abandon);
            window.close();
        }
    }

    private ByteRange takeUnrequested(long maxLength) {
        ByteRange whole = requireNonNull(unrequested.pollFirst());
        ByteRange taken = new ByteRange(whole.offset(), Math.min(whole.length(), maxLength));
        if (taken.end() < whole.end()) {
            unrequested.addFirst(ByteRange.between(taken.end(), whole.end()));
        }
        return taken;
    }

    private void closeCurrent() throws IOException {
        if (currentPart != null) {
            currentPart.abandon();
            currentPart = null;
        }
        stillOpen = new ByteRange(0, 0);
        try (InputStream finished = current) {
            current = InputStream.nullInputStream();
        }
    }
}
