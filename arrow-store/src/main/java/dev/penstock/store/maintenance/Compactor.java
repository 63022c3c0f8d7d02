package dev.penstock.store.maintenance;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.commit.Committer;
import dev.penstock.store.definitions.DefinitionStore;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.leases.Leases;
import dev.penstock.store.segments.Warehouse;
import dev.penstock.store.segments.WrittenSegment;
import dev.penstock.store.versions.TableChange;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Merges small segments, and folds in deletion vectors. It holds no lock while it copies, so any
 * number of loads, statements, queries and other nodes may run beside it.
 */
public final class Compactor {
    /** The memory and time that the process allows compaction. */
    public interface Allowance {
        /** Runs a merge once it has the memory. */
        default void withMemory(long bytes, Runnable merge) {
            merge.run();
        }

        default boolean isStopped() {
            return false;
        }

        /** How long a finished copy waits for the statements that are changing its table's rows. Other tables wait meanwhile. */
        default Duration maxTurnWait() {
            return Duration.ZERO;
        }
    }

    /**
     * What a round committed.
     *
     * @param segments those that were merged
     * @param bytes those written
     * @param failures why merges failed, other than by being overtaken. A later round tries them again
     */
    public record Round(long merges, long segments, long rows, long bytes, List<String> failures) {}

    private final Catalog catalog;
    private final Warehouse warehouse;
    private final DefinitionStore definitions;
    private final Leases leases;
    private final Committer committer;
    private final Candidates candidates;
    private final RewriteCommitter rewrites;

    public Compactor(
            Catalog catalog, Warehouse warehouse, DefinitionStore definitions, Leases leases, Committer committer) {
        this.catalog = catalog;
        this.warehouse = warehouse;
        this.definitions = definitions;
        this.leases = leases;
        this.committer = committer;
        this.candidates = new Candidates(catalog, leases);
        this.rewrites = new RewriteCommitter(catalog, leases, committer);
    }

    public Round runRound() {
        return runRound(new Allowance() {});
    }

    /** Makes every merge that is worthwhile now, on the calling thread. */
    public synchronized Round runRound(Allowance allowance) {
        Pass pass = new Pass(allowance);
        List<Long> due = candidates.look();
        // Read after the look, so that a generation which is missing here is gone for good.
        Map<Long, Table> tables = definitions.current().all(Table.class).stream()
                .collect(Collectors.toMap(Table::generation, table -> table));
        Set<Long> changed = new TreeSet<>(due);
        for (long generation : due) {
            Table table = tables.get(generation);
            if (table == null || pass.compact(table, candidates.merges(generation))) {
                candidates.settle(generation);
            }
        }
        for (SegmentSize segment : candidates.folds()) {
            Table table = tables.get(segment.generation());
            if (table != null && pass.compact(table, List.of(List.of(segment)))) {
                changed.add(segment.generation());
            }
        }
        for (long generation : changed) {
            Table table = tables.get(generation);
            if (table != null) {
                pass.compact(table, candidates.pastMerges(table));
            }
        }
        return pass.round();
    }

    /** Commits a rewrite once no statement is changing the table's rows, or rejects it after the wait. */
    public CommitResult commit(Lease lease, TableChange rewrite, Duration maxWait) {
        return rewrites.commit(lease, rewrite, maxWait);
    }

    private final class Pass {
        private final Allowance allowance;
        private final List<String> failures = new ArrayList<>();
        private long merges;
        private long inputs;
        private long rows;
        private long bytes;

        Pass(Allowance allowance) {
            this.allowance = allowance;
        }

        /** False if any merge is left for a later round. */
        boolean compact(Table table, List<List<SegmentSize>> planned) {
            long before = merges;
            for (List<SegmentSize> neighbours : planned) {
                if (allowance.isStopped() || rewrites.isBlocked(table)) {
                    return false;
                }
                allowance.withMemory(Rewrite.MEMORY_BYTES, () -> merge(table, neighbours));
            }
            return merges - before == planned.size();
        }

        Round round() {
            return new Round(merges, inputs, rows, bytes, List.copyOf(failures));
        }

        private void merge(Table table, List<SegmentSize> neighbours) {
            try {
                Lease lease = leases.open(table, Leases.Purpose.COMPACTION);
                TableChange change = rewrite(lease, table, neighbours).orElse(null);
                if (change == null) {
                    return;
                }
                CommitResult result = commit(lease, change, allowance.maxTurnWait());
                if (result instanceof CommitResult.Done) {
                    merges++;
                    inputs += neighbours.size();
                    for (WrittenSegment output : change.added()) {
                        rows += output.segment().rows();
                        bytes += output.segment().bytes();
                    }
                } else if (result instanceof CommitResult.Unknown unknown) {
                    fail(table, unknown.reason());
                } else if (result instanceof CommitResult.Rejected rejected && !rejected.conflict()) {
                    fail(table, rejected.reason());
                }
            } catch (CancellationException stopped) {
                // The next process finds the same merge.
            } catch (IOException | RuntimeException e) {
                // One merge's failure must not stop the others.
                fail(table, e.getMessage());
            }
        }

        /** Ends the lease unless there is a change to commit. */
        private Optional<TableChange> rewrite(Lease lease, Table table, List<SegmentSize> neighbours)
                throws IOException {
            Optional<TableChange> change = Optional.empty();
            try {
                change = new Rewrite(catalog, warehouse, lease, table)
                        .of(neighbours.stream().map(SegmentSize::id).toList(), allowance::isStopped);
                return change;
            } finally {
                if (change.isEmpty()) {
                    committer.abandon(lease);
                }
            }
        }

        private void fail(Table table, @Nullable String reason) {
            failures.add("Table " + table.name() + ": " + reason);
        }
    }
}
