package dev.penstock.store.verify;

import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.access.ObjectStream;
import dev.penstock.store.segments.Segment;
import dev.penstock.store.tables.ReadOnlyStore;
import dev.penstock.store.versions.SegmentCatalog;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.jdbi.v3.core.Handle;

/** Goes through the segments that are not retired, of all tables, while others add and retire them. They lack their ranges. */
public record LiveSegments(ReadOnlyStore store) {
    private static final int PAGE = 1000;

    /** Takes a short transaction for each page, so that the catalog's log can be emptied however long the work takes. */
    public Iterable<Segment> paged() {
        return () -> Stream.iterate(
                        pageAfter(-1),
                        page -> !page.isEmpty(),
                        page -> page.size() < PAGE
                                ? List.of()
                                : pageAfter(page.get(PAGE - 1).id()))
                .flatMap(List::stream)
                .iterator();
    }

    /** All the segments that are not retired, as the transaction sees them. */
    public static List<Segment> all(Handle handle) {
        return after(handle, -1, Long.MAX_VALUE);
    }

    /** Reads a segment into a sink, or throws {@link DamagedSegment} if it does not have its size and checksum. */
    public void read(Segment segment, OutputStream sink) throws IOException {
        try (ObjectStream content = store.open(segment)) {
            CheckedOutputStream checked = new CheckedOutputStream(sink, new CRC32C());
            long bytes = content.transferTo(checked);
            if (bytes != segment.bytes()) {
                throw damaged(segment, "has " + bytes + " bytes instead of " + segment.bytes());
            }
            if (checked.getChecksum().getValue() != segment.checksum()) {
                throw damaged(segment, "does not match its checksum");
            }
        } catch (ObjectStoreException.Missing e) {
            throw damaged(segment, "is missing");
        } catch (ObjectStoreException e) {
            throw damaged(segment, "cannot be read (" + e.getMessage() + ")");
        }
    }

    /** Whether a segment is still needed now. Call it outside any transaction, which would see an older snapshot. */
    public boolean isLive(long segmentId) {
        return store.catalog().read(handle -> SegmentCatalog.isNeeded(handle, segmentId));
    }

    private DamagedSegment damaged(Segment segment, String flaw) {
        return new DamagedSegment(segment.id(), store.warehouse().locate(segment), flaw);
    }

    private List<Segment> pageAfter(long id) {
        return store.catalog().read(handle -> after(handle, id, PAGE));
    }

    private static List<Segment> after(Handle handle, long id, long limit) {
        return handle.select("""
                        SELECT id, path, row_count, byte_count, checksum FROM table_segments
                        WHERE id > ? AND retired_revision IS NULL ORDER BY id LIMIT ?""", id, limit)
                .map((row, context) -> new Segment(
                        row.getLong(1), row.getString(2), row.getLong(3), row.getLong(4), row.getLong(5), List.of()))
                .list();
    }
}
