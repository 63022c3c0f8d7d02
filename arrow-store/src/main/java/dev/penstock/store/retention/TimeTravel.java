package dev.penstock.store.retention;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.retention.RetentionHolds.Start;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Finds the version of a table that AT or BEFORE asks for, or throws a {@link PastNotKeptException} that says why it is gone. */
public record TimeTravel(Catalog catalog) {
    /** The versions that one statement made of one table. */
    private record Commit(long tableId, long firstVersion, long lastVersion, Instant time) {}

    /** With {@code before}, what was committed in that very millisecond is left out. */
    public long atTime(Table table, Instant time, boolean before) {
        return catalog.read(handle -> atTime(handle, table, start(handle, table), before ? time.minusMillis(1) : time));
    }

    /** The table just after or just before a statement committed. That may have changed another table instead. */
    public long atStatement(Table table, String queryId, boolean before) {
        return catalog.read(handle -> {
            Start start = start(handle, table);
            Optional<Commit> own = commits(handle, "table_id = " + table.id() + " AND query_id = ?", queryId);
            if (queryId.equals(start.queryId())) {
                requireKept(handle, table, start, before ? start.since().minusMillis(1) : start.since());
                return own.map(Commit::lastVersion).orElse(start.version());
            }
            Commit commit = own.or(() -> commits(handle, "query_id = ?", queryId))
                    .orElseThrow(() -> new PastNotKeptException(
                            table,
                            "No change that is still kept was committed by statement '" + queryId
                                    + "'. Name a statement that changed rows, or the COMMIT of its transaction, or use a TIMESTAMP. "
                                    + describe(start)));
            if (commit.tableId() != table.id()) {
                return atTime(handle, table, start, before ? commit.time().minusMillis(1) : commit.time());
            }
            long version = before ? commit.firstVersion() - 1 : commit.lastVersion();
            // A stream may keep versions that the retention has given up.
            if (version < start.version()) {
                throw new PastNotKeptException(table, describe(start));
            }
            requireWithinRetention(handle, table, commit.time());
            return version;
        });
    }

    private static long atTime(Handle handle, Table table, Start start, Instant time) {
        requireKept(handle, table, start, time);
        return RetentionHolds.versionAt(handle, table.id(), start, time);
    }

    private static Start start(Handle handle, Table table) {
        return RetentionHolds.start(handle, table.id())
                .orElseThrow(() -> new PastNotKeptException(
                        table, "It keeps no past. ALTER TABLE can SET DATA_RETENTION_TIME_IN_DAYS = 1 from now on."));
    }

    private static void requireKept(Handle handle, Table table, Start start, Instant time) {
        if (start.cause() == RetentionHolds.Cause.EXPIRED) {
            requireWithinRetention(handle, table, time);
        }
        if (time.isBefore(start.since())) {
            throw new PastNotKeptException(table, describe(start));
        }
        requireWithinRetention(handle, table, time);
    }

    private static void requireWithinRetention(Handle handle, Table table, Instant time) {
        Instant earliest = RetentionHolds.now(handle).minus(Duration.ofDays(table.retentionDays()));
        if (time.isBefore(earliest)) {
            throw new PastNotKeptException(
                    table,
                    "Its DATA_RETENTION_TIME_IN_DAYS is " + table.retentionDays() + ", which reaches back to "
                            + earliest + ".");
        }
    }

    private static String describe(Start start) {
        return switch (start.cause()) {
                    case CREATED -> "The table did not exist until ";
                    case ENABLED -> "The table kept no past until ";
                    case EXPIRED -> "The table's past has expired up to ";
                    case VACUUM -> "VACUUM erased the table's past up to ";
                    case DISK_SHORT -> "The disk ran short, so the table's past was erased up to ";
                }
                + start.since() + ".";
    }

    private static Optional<Commit> commits(Handle handle, String condition, String queryId) {
        return handle.select(
                        "SELECT table_id, min(version), max(version), max(committed_at) FROM table_changes WHERE "
                                + condition + " GROUP BY table_id",
                        queryId)
                .map((row, context) -> new Commit(
                        row.getLong(1), row.getLong(2), row.getLong(3), Instant.ofEpochMilli(row.getLong(4))))
                .findFirst();
    }
}
