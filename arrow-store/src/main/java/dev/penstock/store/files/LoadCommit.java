package dev.penstock.store.files;

import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.queue.Claim;
import dev.penstock.store.segments.WrittenSegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a COPY or a micro-batch has to commit: its rows, and what became of each file.
 *
 * @param table as it was when the load began
 * @param claim the queued files that this settles, for a pipe
 * @param queryId the statement, for a manual COPY
 */
public record LoadCommit(
        Lease lease,
        Table table,
        List<WrittenSegment> segments,
        List<FileOutcome> files,
        @Nullable Claim claim,
        @Nullable String queryId) {
    public LoadCommit(
            Lease lease, Table table, List<WrittenSegment> segments, List<FileOutcome> files, @Nullable Claim claim) {
        this(lease, table, segments, files, claim, null);
    }
}
