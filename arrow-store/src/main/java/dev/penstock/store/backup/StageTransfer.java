package dev.penstock.store.backup;

import dev.penstock.objectstore.access.InternalStores;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.access.ObjectStream;
import dev.penstock.objectstore.access.ObjectWriter;
import dev.penstock.store.catalog.SqlBatch;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/**
 * Copies the files of internal stages to another store, where they get new ETags, and updates a catalog's records to
 * match.
 */
final class StageTransfer {
    private record Copied(ObjectStore source, String oldEtag, String newEtag) {}

    private final InternalStores source;
    private final InternalStores target;
    private final Map<String, Copied> byLocation = new HashMap<>();

    StageTransfer(InternalStores source, InternalStores target) {
        this.source = source;
        this.target = target;
    }

    int files() {
        return byLocation.size();
    }

    /** Copies each file that is new or has changed since the last call. */
    void catchUp() throws IOException {
        for (String id : source.ids()) {
            ObjectStore from = source.open(id);
            ObjectStore to = target.open(id);
            from.list("", file -> {
                Copied earlier = byLocation.get(from.locate(file.key()).toString());
                if (earlier == null || !earlier.oldEtag().equals(file.etag())) {
                    copy(from, to, file.key());
                }
            });
        }
    }

    /**
     * Writes the new ETags into the catalog. Otherwise a skipped or failed file would be taken for a new version, and
     * be loaded.
     */
    int updateEtags(Handle handle) {
        return updateEtags(handle, "loaded_files", "table_name")
                + updateEtags(handle, "skipped_files", "table_name")
                + updateEtags(handle, "set_aside", "pipe");
    }

    private void copy(ObjectStore from, ObjectStore to, String key) throws IOException {
        try (ObjectStream content = from.open(key);
                ObjectWriter copy = to.create(key)) {
            content.transferTo(copy);
            copy.finish();
            byLocation.put(
                    from.locate(key).toString(),
                    new Copied(
                            from,
                            content.version().etag(),
                            to.stat(key).orElseThrow().etag()));
        } catch (ObjectStoreException.Missing | ObjectStoreException.Changed e) {
            // It was removed or replaced since the listing, and the next call sees how it stands then.
        }
    }

    private int updateEtags(Handle handle, String table, String owner) {
        SqlBatch updates = new SqlBatch(
                handle, "UPDATE " + table + " SET etag = ? WHERE " + owner + " = ? AND location = ? AND etag = ?");
        handle.select(
                        "SELECT " + owner + ", location, etag FROM " + table + " WHERE location LIKE ?",
                        Location.Scheme.STAGE.prefix() + "%")
                .reduceResultSet(updates, (batch, row, context) -> {
                    Copied file = byLocation.get(row.getString(2));
                    return file != null && file.source().isSameOrCopy(row.getString(3), file.oldEtag())
                            ? batch.add(file.newEtag(), row.getString(1), row.getString(2), row.getString(3))
                            : batch;
                });
        return updates.execute().length;
    }
}
