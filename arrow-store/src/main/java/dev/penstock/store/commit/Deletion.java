package dev.penstock.store.commit;

import dev.penstock.store.segments.Rewrite;
import java.io.IOException;
import java.util.BitSet;

/**
 * One try at a DELETE. Start it before looking for the rows: from then on, compaction keeps off the table. Closing it
 * deletes what was not committed.
 */
public final class Deletion implements AutoCloseable {
    private final Committer committer;
    private final Rewrite rewrite;
    private long rows;
    private boolean settled;

    Deletion(Committer committer, Rewrite rewrite) {
        this.committer = committer;
        this.rewrite = rewrite;
    }

    /** Takes all the rows that are to go of one segment, counted from its first. */
    public void remove(long segmentId, BitSet segmentRows) throws IOException {
        rewrite.removeRows(segmentId, segmentRows);
        rows += segmentRows.cardinality();
    }

    public long rows() {
        return rows;
    }

    public CommitResult commit() {
        settled = true;
        return committer.commitDeletion(rewrite);
    }

    @Override
    public void close() {
        if (!settled) {
            committer.abandon(rewrite.lease());
        }
    }
}
