package dev.penstock.store.segments;

import dev.penstock.objectstore.access.ByteRange;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.transfer.RangeReader;
import dev.penstock.objectstore.transfer.ReadAheadMemory;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Ranges of a segment in a bucket, fetched side by side so that their reader waits for one round trip, not for each. */
final class PrefetchedRanges {
    static final PrefetchedRanges NONE = new PrefetchedRanges();

    /** To read through this much costs less than another request. */
    private static final int MAX_GAP_BYTES = 32 << 10;

    private static final ReadAheadMemory PARTS = new ReadAheadMemory.Unpooled(1 << 20, true);

    private final NavigableMap<Long, byte[]> byOffset = new TreeMap<>();

    private PrefetchedRanges() {}

    static PrefetchedRanges fetch(ObjectStore objects, ObjectInfo file, List<ByteRange> wanted) throws IOException {
        List<ByteRange> requests = requestsFor(wanted);
        PrefetchedRanges fetched = new PrefetchedRanges();
        try (InputStream content = RangeReader.of(objects, file, requests, PARTS)) {
            for (ByteRange request : requests) {
                byte[] bytes = new byte[Math.toIntExact(request.length())];
                content.readNBytes(bytes, 0, bytes.length);
                fetched.byOffset.put(request.offset(), bytes);
            }
        }
        return fetched;
    }

    static List<ByteRange> requestsFor(List<ByteRange> wanted) {
        return ByteRange.merge(wanted, MAX_GAP_BYTES);
    }

    /** A copy of these bytes, or null if they were not fetched. */
    byte @Nullable [] find(ByteRange range) {
        Map.Entry<Long, byte[]> floor = byOffset.floorEntry(range.offset());
        if (floor == null || range.end() > floor.getKey() + floor.getValue().length) {
            return null;
        }
        int from = (int) (range.offset() - floor.getKey());
        return Arrays.copyOfRange(floor.getValue(), from, from + (int) range.length());
    }
}
