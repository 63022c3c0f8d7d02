package dev.penstock.store.retention;

import dev.penstock.store.catalog.Dialect;
import dev.penstock.store.catalog.SqlBatch;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.versions.TableVersion;
import dev.penstock.store.versions.VersionHolds;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each table's past for its retention time, through a version hold that maintenance moves on. Commits of rows never
 * touch the hold. Each call is part of its caller's transaction.
 */
public final class RetentionHolds {
    public static final String HOLDER = "retention";

    /** Why a table's past reaches back no further. The names are stored in {@code table_retention}. */
    public enum Cause {
        CREATED,
        ENABLED,
        EXPIRED,
        VACUUM,
        DISK_SHORT
    }

    /**
     * The start of the past that is kept.
     *
     * @param version the one that was current at the time {@code since}
     * @param queryId the statement that began the past, while the past still starts there
     */
    record Start(
            long version,
            Instant since,
            Cause cause,
            @Nullable String queryId) {}

    private RetentionHolds() {}

    /** Starts, changes or ends the keeping of a table's past, to match its definition. */
    public static void follow(Handle handle, Table table, Cause causeIfNew, @Nullable String queryId) {
        if (table.retentionDays() == 0) {
            release(handle, table.id());
            return;
        }
        TableVersion.lock(handle, table.id());
        if (handle.execute(
                        "UPDATE table_retention SET retention_days = ? WHERE table_id = ?",
                        table.retentionDays(),
                        table.id())
                == 0) {
            new SqlBatch(
                            handle,
                            "INSERT INTO table_retention (table_id, retention_days, kept_since, cause, query_id) VALUES (?, ?, ?, ?, ?)")
                    .add(table.id(), table.retentionDays(), now(handle).toEpochMilli(), causeIfNew.name(), queryId)
                    .execute();
            VersionHolds.hold(
                    handle, table, HOLDER, TableVersion.of(handle, table.id()).current());
        }
    }

    /** Gives up what only times before this one need of a table's past. */
    public static void giveUpBefore(Handle handle, long tableId, Instant time, Cause cause) {
        TableVersion.lock(handle, tableId);
        start(handle, tableId).filter(start -> !start.since().isAfter(time)).ifPresent(start -> {
            handle.execute(
                    "UPDATE table_retention SET kept_since = ?, cause = ?, query_id = NULL WHERE table_id = ?",
                    time.toEpochMilli(),
                    cause.name(),
                    tableId);
            VersionHolds.advance(handle, tableId, HOLDER, versionAt(handle, tableId, start, time));
        });
    }

    /** The tables that hold a version which their retention no longer covers, each with the time at which it starts. */
    public static Map<Long, Instant> expired(Handle handle) {
        return handle.select("""
                SELECT table_id, cutoff FROM (
                    SELECT holds.table_id, version, ? - retention_days * CAST(86400000 AS BIGINT) AS cutoff
                    FROM table_retention JOIN version_holds holds ON holds.table_id = table_retention.table_id AND holder = ?) held
                WHERE EXISTS (SELECT 1 FROM table_changes changes
                    WHERE changes.table_id = held.table_id AND changes.version = held.version + 1 AND committed_at <= cutoff)""", now(handle).toEpochMilli(), HOLDER)
                .map((row, context) -> Map.entry(row.getLong(1), Instant.ofEpochMilli(row.getLong(2))))
                .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    /** The catalog's clock, by which commits are dated. */
    public static Instant now(Handle handle) {
        return Instant.ofEpochMilli(handle.select("SELECT " + Dialect.of(handle).now())
                .mapTo(long.class)
                .one());
    }

    static void release(Handle handle, long tableId) {
        if (handle.execute("DELETE FROM table_retention WHERE table_id = ?", tableId) > 0) {
            VersionHolds.release(handle, tableId, HOLDER);
        }
    }

    /** Empty if the table keeps no past. */
    static Optional<Start> start(Handle handle, long tableId) {
        return handle.select("""
                SELECT version, kept_since, cause, query_id FROM table_retention
                JOIN version_holds holds ON holds.table_id = table_retention.table_id WHERE holds.table_id = ? AND holder = ?""", tableId, HOLDER)
                .map((row, context) -> new Start(
                        row.getLong(1),
                        Instant.ofEpochMilli(row.getLong(2)),
                        Cause.valueOf(row.getString(3)),
                        row.getString(4)))
                .findOne();
    }

    /** The version that was current at a time. All versions of one transaction have the same time, so it is never one between them. */
    static long versionAt(Handle handle, long tableId, Start start, Instant time) {
        return handle.select(
                        "SELECT version - 1 FROM table_changes WHERE table_id = ? AND version > ? AND committed_at > ? ORDER BY version LIMIT 1",
                        tableId,
                        start.version(),
                        time.toEpochMilli())
                .mapTo(long.class)
                .findOne()
                .orElseGet(() -> TableVersion.of(handle, tableId).current());
    }
}
