package dev.penstock.store.segments;

import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.leases.Leases;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The segments of a table that is not yet defined, or not yet with this generation. */
public record NewGeneration(Lease lease, Table table, List<WrittenSegment> segments) {
    /**
     * Adds the segments and uses up the lease, in the transaction that saves the table's definition.
     *
     * @param replaced the table that this one takes the place of, if there is one
     * @param seen that table's segments when the writer began; rows that came since would be lost unseen
     */
    public void commit(Handle handle, Leases leases, @Nullable Table replaced, List<Segment> seen) {
        if (!leases.markCommitted(handle, lease)) {
            throw new StoreException("The statement took so long that its lease was revoked.");
        }
        if (replaced != null && !holdSameRows(handle, seen, SegmentCatalog.live(handle, replaced.generation()))) {
            throw new StoreException("The rows of " + replaced.name()
                    + " changed while the statement ran, and replacing them could lose some. Run it again.");
        }
        SegmentCatalog.add(handle, table, segments);
    }

    /** Compaction changes segments and no row. Whatever else changes them changes how many rows some load has. */
    private static boolean holdSameRows(Handle handle, List<Segment> before, List<Segment> now) {
        return SegmentCatalog.rowsByLoad(handle, onlyIn(before, now))
                        .equals(SegmentCatalog.rowsByLoad(handle, onlyIn(now, before)))
                && rowCount(before) == rowCount(now);
    }

    private static List<Segment> onlyIn(List<Segment> segments, List<Segment> others) {
        Set<Long> otherIds = others.stream().map(Segment::id).collect(Collectors.toSet());
        return segments.stream()
                .filter(segment -> !otherIds.contains(segment.id()))
                .toList();
    }

    private static long rowCount(List<Segment> segments) {
        return segments.stream().mapToLong(Segment::rows).sum();
    }
}
