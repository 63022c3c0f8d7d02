package dev.penstock.store.versions;

import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import java.util.List;
import java.util.Objects;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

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

    /** Those who hold a version that has rows which are removed now, in tables that had the name, or with null, in any. */
    public static List<String> holdersOfRemovedRows(Handle handle, @Nullable QualifiedName table) {
        return handle.createQuery("""
                SELECT DISTINCT holder FROM version_holds holds JOIN table_segments ON table_segments.table_id = holds.table_id
                WHERE retired_revision IS NULL AND changed_version > holds.version AND :table IN ('', table_name)
                    AND (ended_version IS NOT NULL OR EXISTS (
                        SELECT 1 FROM removed_rows WHERE segment_id = id AND removed_rows.version > holds.version))
                ORDER BY holder""")
                .bind("table", Objects.toString(table, ""))
                .mapTo(String.class)
                .list();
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
