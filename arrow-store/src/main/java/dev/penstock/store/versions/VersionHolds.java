package dev.penstock.store.versions;

import dev.penstock.store.definitions.Table;
import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * Keeps a table's past readable. A hold names a version, and all versions from that one on stay until the hold moves or
 * is released. Each call is part of its caller's transaction, so a reader of changes can move its hold in the very commit
 * that uses them.
 */
public final class VersionHolds {
    private VersionHolds() {}

    /** Places or moves a hold. It fails if the version is no longer kept. */
    public static void hold(Handle handle, Table table, String holder, long version) {
        TableVersion.advance(handle, table.id(), 0)
                .requireKept(version, table.name().toString());
        handle.execute("""
                INSERT INTO version_holds (table_id, holder, version) VALUES (?, ?, ?)
                ON CONFLICT (table_id, holder) DO UPDATE SET version = excluded.version""", table.id(), holder, version);
        forgetUnheldPast(handle, table.id());
    }

    public static void release(Handle handle, long tableId, String holder) {
        TableVersion.lock(handle, tableId);
        handle.execute("DELETE FROM version_holds WHERE table_id = ? AND holder = ?", tableId, holder);
        forgetUnheldPast(handle, tableId);
    }

    /** Moves a hold on to a later version, if it exists and is not there yet. */
    public static void advance(Handle handle, long tableId, String holder, long version) {
        TableVersion.lock(handle, tableId);
        handle.execute(
                "UPDATE version_holds SET version = ? WHERE table_id = ? AND holder = ? AND version < ?",
                version,
                tableId,
                holder,
                version);
        forgetUnheldPast(handle, tableId);
    }

    public static void releaseAll(Handle handle, long tableId) {
        if (handle.execute("DELETE FROM version_holds WHERE table_id = ?", tableId) > 0) {
            TableVersion.lock(handle, tableId);
            forgetUnheldPast(handle, tableId);
        }
    }

    /** Those who hold a version of the table that has rows which are removed now. */
    public static List<String> holdersOfRemovedRows(Handle handle, long tableId) {
        return handle.select("""
          SELECT holder FROM version_holds holds WHERE table_id = ? AND (
              EXISTS (SELECT 1 FROM removed_rows WHERE removed_rows.table_id = holds.table_id AND removed_rows.version > holds.version)
              OR EXISTS (SELECT 1 FROM table_segments WHERE table_segments.table_id = holds.table_id
                  AND ended_version IS NOT NULL AND retired_revision IS NULL AND ended_version > holds.version))
          ORDER BY holder""", tableId).mapTo(String.class).list();
    }

    private static void forgetUnheldPast(Handle handle, long tableId) {
        handle.execute(
                "UPDATE table_versions SET held_version = (SELECT min(version) FROM version_holds WHERE table_id = ?) WHERE table_id = ?",
                tableId,
                tableId);
        TableVersion version = TableVersion.of(handle, tableId);
        handle.execute("DELETE FROM table_changes WHERE table_id = ? AND version <= ?", tableId, version.oldest());
        handle.execute("DELETE FROM removed_rows WHERE table_id = ? AND version <= ?", tableId, version.oldest());
        SegmentCatalog.retireEnded(handle, version);
    }
}
