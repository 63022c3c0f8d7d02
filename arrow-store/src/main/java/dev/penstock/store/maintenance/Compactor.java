package dev.penstock.store.maintenance;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.commit.Committer;
import dev.penstock.store.definitions.DefinitionStore;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Leases;
import dev.penstock.store.segments.Rewrite;
import dev.penstock.store.segments.Segment;
import dev.penstock.store.segments.SegmentCatalog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Merges small segments. It holds no lock while it copies: a merge that something else overtakes is thrown away, so any
 * number of loads, queries and other nodes may run beside it.
 */
public final class Compactor {
    /** What a process lets compaction have. */
    public interface Allowance {
        /** Runs a merge once it has the memory. */
        default void withMemory(long bytes, Runnable merge) {
            merge.run();
        }

        default boolean isStopped() {
            return false;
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
    private final SegmentCatalog segments;
    private final DefinitionStore definitions;
    private final Leases leases;
    private final Committer committer;
    private final Candidates candidates;

    public Compactor(
            Catalog catalog, SegmentCatalog segments, DefinitionStore definitions, Leases leases, Committer committer) {
        this.catalog = catalog;
        this.segments = segments;
        this.definitions = definitions;
        this.leases = leases;
        this.committer = committer;
        this.candidates = new Candidates(catalog, leases);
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
        for (long generation : due) {
            Table table = tables.get(generation);
            if (table == null || pass.compact(table)) {
                candidates.settle(generation);
            }
        }
        return pass.round();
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
        boolean compact(Table table) {
            List<List<SegmentSize>> planned = candidates.merges(table.generation());
            long before = merges;
            for (List<SegmentSize> neighbours : planned) {
                if (allowance.isStopped() || catalog.read(handle -> leases.isRewriting(handle, table))) {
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
                Rewrite rewrite =
                        copy(table, neighbours.stream().map(SegmentSize::id).toList());
                CommitResult result = committer.commitMerge(rewrite);
                if (result instanceof CommitResult.Done) {
                    merges++;
                    inputs += neighbours.size();
                    rows += rewrite.outputs().stream().mapToLong(Segment::rows).sum();
                    bytes +=
                            rewrite.outputs().stream().mapToLong(Segment::bytes).sum();
                } else if (result instanceof CommitResult.Unknown unknown) {
                    fail(table, unknown.reason());
                } else if (result instanceof CommitResult.Rejected rejected && !rejected.conflict()) {
                    fail(table, rejected.reason());
                }
            } catch (CancellationException stopped) {
                // The next process finds the same merge.
            } catch (IOException | RuntimeException e) {
                // Whatever ails this merge must not keep the others from their turn.
                fail(table, e.getMessage());
            }
        }

        private Rewrite copy(Table table, List<Long> segmentIds) throws IOException {
            Rewrite rewrite = segments.rewrite(leases.open(table, Leases.Purpose.COMPACTION), table);
            try {
                rewrite.merge(segmentIds, allowance::isStopped);
                return rewrite;
            } catch (IOException | RuntimeException | Error e) {
                committer.abandon(rewrite.lease());
                throw e;
            }
        }

        private void fail(Table table, @Nullable String reason) {
            failures.add("Table " + table.name() + ": " + reason);
        }
    }
}
