package dev.penstock.copy.scan;

import dev.penstock.copy.input.ContentChecksum;
import dev.penstock.objectstore.access.BulkInputStream;
import dev.penstock.objectstore.access.ByteRange;
import dev.penstock.objectstore.transfer.RangeReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** One pass over some stretches of a file, which checksums every byte of them and hands out the ranges asked for. */
final class ForwardPass implements Closeable {
    /** @param inPass how many bytes of the pass come before it */
    private record Stretch(ByteRange inFile, long inPass) {}

    private static final long NOT_IN_PASS = -1;

    private final NavigableMap<Long, Stretch> stretchesByOffset = new TreeMap<>();
    private final RangeReader content;
    private final ContentChecksum checksummed;

    /** The content is the stretches' bytes, one after another. */
    ForwardPass(List<ByteRange> stretches, RangeReader content) {
        this.content = content;
        this.checksummed = new ContentChecksum(content);
        long inPass = 0;
        for (ByteRange stretch : stretches) {
            stretchesByOffset.put(stretch.offset(), new Stretch(stretch, inPass));
            inPass += stretch.length();
        }
    }

    void start() throws IOException {
        content.start();
    }

    ContentChecksum checksummed() {
        return checksummed;
    }

    /** Whether the pass has yet to come to these ranges, and will come to them in this order. */
    boolean reaches(List<ByteRange> ranges) {
        long position = checksummed.bytesRead();
        for (ByteRange range : ranges) {
            if (positionOf(range) < position) {
                return false;
            }
            position = positionOf(range) + range.length();
        }
        return true;
    }

    /** Opens ranges that the pass {@link #reaches}, as one stream. Closing that leaves the pass open. */
    InputStream read(List<ByteRange> ranges) {
        Iterator<ByteRange> unread = ranges.iterator();
        return new BulkInputStream() {
            private long left;

            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                while (left == 0 && unread.hasNext()) {
                    ByteRange next = unread.next();
                    checksummed.skipNBytes(positionOf(next) - checksummed.bytesRead());
                    left = next.length();
                }
                int count = left == 0 ? -1 : checksummed.read(target, offset, (int) Math.min(length, left));
                left -= Math.max(count, 0);
                return count;
            }
        };
    }

    @Override
    public void close() throws IOException {
        content.close();
    }

    private long positionOf(ByteRange range) {
        Map.Entry<Long, Stretch> floor = stretchesByOffset.floorEntry(range.offset());
        return floor == null || floor.getValue().inFile().end() < range.end()
                ? NOT_IN_PASS
                : floor.getValue().inPass() + range.offset() - floor.getKey();
    }
}
