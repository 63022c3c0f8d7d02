package dev.penstock.store.maintenance;

import static java.util.Objects.requireNonNull;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.leases.Leases;
import dev.penstock.store.versions.SegmentCatalog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Finds the segments that are worth compacting. Only a new segment can make a merge worthwhile, and only among its
 * neighbours, so each scan reads just what was committed since the last. The first scan reads the size of every live
 * segment.
 */
final class Candidates {
    private static final String LIVE =
            "SELECT " + SegmentSize.COLUMNS + " FROM table_segments WHERE " + SegmentCatalog.LIVE + " AND ";

    /** A segment is folded soon once a fifth of its rows are removed. The wait lets a run of deletes or reloads finish first. */
    private static final Duration FOLD_MANY_AFTER = Duration.ofMinutes(1);

    /** Any other is folded after this long, so that removed rows leave the disk without a VACUUM. */
    private static final Duration FOLD_FEW_AFTER = Duration.ofHours(1);

    private final Catalog catalog;
    private final Leases leases;

    /** By generation, the earliest arrival whose neighbours have yet to be dealt with. */
    private final Map<Long, Long> due = new TreeMap<>();

    private long firstUnseenId;

    Candidates(Catalog catalog, Leases leases) {
        this.catalog = catalog;
        this.leases = leases;
    }

    /** The generations that may have something to merge. Each stays so until it is {@linkplain #settle settled}. */
    List<Long> look() {
        firstUnseenId = catalog.read(handle -> {
            long next = firstUnseenId;
            try (var unseen = handle.select(LIVE + "id >= ? ORDER BY id", firstUnseenId)
                    .map((row, context) -> SegmentSize.of(row))
                    .iterator()) {
                while (unseen.hasNext()) {
                    SegmentSize segment = unseen.next();
                    next = segment.id() + 1;
                    due.merge(segment.generation(), segment.arrival(), Math::min);
                }
            }
            // The next scan starts no later than any open lease: that will commit lower ids than those seen, or by
            // ending will allow a merge across its position.
            return leases.stillOpen(handle).stream()
                    .mapToLong(lease -> lease.loadId(0))
                    .reduce(next, Math::min);
        });
        return List.copyOf(due.keySet());
    }

    List<List<SegmentSize>> merges(long generation) {
        long from = requireNonNull(due.get(generation));
        return catalog.read(handle -> {
            List<SegmentSize> segments = handle.select(
                            LIVE + "generation = ? AND arrival < ? ORDER BY arrival DESC, arrival_row DESC LIMIT ?",
                            generation,
                            from,
                            MergePolicy.MAX_INPUTS)
                    .map((row, context) -> SegmentSize.of(row))
                    .withStream(earlier -> earlier.takeWhile(SegmentSize::isMergeable)
                            .collect(Collectors.toCollection(ArrayList::new)));
            Collections.reverse(segments);
            handle.select(LIVE + "generation = ? AND arrival >= ? ORDER BY arrival, arrival_row", generation, from)
                    .map((row, context) -> SegmentSize.of(row))
                    .forEach(segments::add);
            return MergePolicy.choose(
                    segments,
                    leases.stillOpen(handle).stream()
                            .filter(lease -> lease.generation() == generation)
                            .map(Lease::id)
                            .collect(Collectors.toCollection(TreeSet::new)));
        });
    }

    /**
     * The merges among a table's segments that hold only removed rows. They are taken in the order that they ended, so that
     * the rows of each result expire at about the same time.
     */
    List<List<SegmentSize>> pastMerges(Table table) {
        return MergePolicy.choose(
                catalog.read(handle -> handle.select(
                                "SELECT " + SegmentSize.COLUMNS + " FROM table_segments"
                                        + " WHERE table_id = ? AND ended_version IS NOT NULL AND retired_revision IS NULL AND generation + 0 = ? AND deleted_count = row_count ORDER BY ended_version, id",
                                table.id(),
                                table.generation())
                        .map((row, context) -> SegmentSize.of(row))
                        .filter(SegmentSize::isMergeable)
                        .list()),
                new TreeSet<>());
    }

    /** The segments whose deletion vectors are due to be folded in. */
    List<SegmentSize> folds() {
        String now = catalog.dialect().now();
        return catalog.read(handle -> handle.select(
                        LIVE + "first_deleted_at <= (SELECT " + now
                                + " - ?) AND (deleted_count * 5 >= row_count OR first_deleted_at <= " + now + " - ?)",
                        FOLD_MANY_AFTER.toMillis(),
                        FOLD_FEW_AFTER.toMillis())
                .map((row, context) -> SegmentSize.of(row))
                .list());
    }

    void settle(long generation) {
        due.remove(generation);
    }
}
