package dev.penstock.store.history;

import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.leases.Lease;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A condition that selects lines of the load history.
 *
 * @param firstId with {@code lastId}, bounds on the loads' ids, both included
 * @param statuses empty for any
 * @param onlyCurrent see {@link HistoryLine#current}
 */
public record HistoryFilter(
        @Nullable QualifiedName table,
        @Nullable QualifiedName pipe,
        Instant finishedFrom,
        Instant finishedUntil,
        long firstId,
        long lastId,
        Set<LoadStatus> statuses,
        boolean onlyCurrent,
        LocationSearch locations) {
    public static final HistoryFilter ALL = new HistoryFilter(
            null,
            null,
            Instant.EPOCH,
            Instant.ofEpochMilli(Long.MAX_VALUE),
            0,
            Long.MAX_VALUE,
            Set.of(),
            false,
            LocationSearch.ANY);

    public HistoryFilter of(@Nullable QualifiedName onlyTable, @Nullable QualifiedName onlyPipe) {
        return new HistoryFilter(
                onlyTable, onlyPipe, finishedFrom, finishedUntil, firstId, lastId, statuses, onlyCurrent, locations);
    }

    public HistoryFilter finished(Instant from, Instant until) {
        return new HistoryFilter(table, pipe, from, until, firstId, lastId, statuses, onlyCurrent, locations);
    }

    public HistoryFilter matching(Set<LoadStatus> anyOf, boolean current, LocationSearch search) {
        return new HistoryFilter(table, pipe, finishedFrom, finishedUntil, firstId, lastId, anyOf, current, search);
    }

    HistoryFilter ofLease(long lease) {
        return ids(lease * Lease.CAPACITY, (lease + 1) * Lease.CAPACITY - 1);
    }

    public HistoryFilter ids(long first, long last) {
        return new HistoryFilter(
                table, pipe, finishedFrom, finishedUntil, first, last, statuses, onlyCurrent, locations);
    }
}
