package dev.penstock.store.commit;

import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.queue.Claim;
import dev.penstock.store.segments.WrittenSegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that one writer changes, which takes effect as a whole or not at all.
 *
 * @param table as it was when the writer began
 * @param claim the queued files that this settles, if a pipe is the writer
 * @param queryId the statement, if a manual COPY is the writer
 */
public record Commit(
        Lease lease,
        Table table,
        List<WrittenSegment> segments,
        List<FileOutcome> files,
        @Nullable Claim claim,
        @Nullable String queryId) {
    public Commit(
            Lease lease, Table table, List<WrittenSegment> segments, List<FileOutcome> files, @Nullable Claim claim) {
        this(lease, table, segments, files, claim, null);
    }
}
