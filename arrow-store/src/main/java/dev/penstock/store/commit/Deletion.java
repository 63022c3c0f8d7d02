package dev.penstock.store.commit;

import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.versions.TableChange;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.RoaringBitmap;

/**
 * One try at a DELETE. Start it before looking for the rows: from then on, compaction and other such statements keep off
 * the table. Closing it without a commit changes nothing.
 */
public final class Deletion implements AutoCloseable {
    private final Committer committer;
    private final Table table;
    private final Lease lease;
    private final Map<Long, RoaringBitmap> bySegment = new TreeMap<>();
    private boolean ended;

    /** Waits for its turn at the table. */
    public Deletion(Committer committer, Table table) {
        this.committer = committer;
        this.table = table;
        this.lease = committer.takeTurn(table);
    }

    /** Takes all the rows that are to go of one segment, by their positions in it. */
    public void remove(long segmentId, BitSet positions) {
        bySegment.put(segmentId, BitSetUtil.bitmapOf(positions));
    }

    public long rows() {
        return bySegment.values().stream()
                .mapToLong(RoaringBitmap::getLongCardinality)
                .sum();
    }

    public CommitResult commit(@Nullable String queryId) {
        ended = true;
        return committer.commit(
                lease,
                new TableChange(
                        table, TableChange.Reason.DELETE, List.of(), new TableChange.Removal.Positions(bySegment)),
                queryId);
    }

    @Override
    public void close() {
        if (!ended) {
            committer.abandon(lease);
        }
    }
}
