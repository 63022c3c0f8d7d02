package dev.penstock.store.segments;

import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectWriter;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.leases.Lease;
import java.io.IOException;
import java.util.List;

/** The folder or bucket that holds segments. A segment's name starts with its lease, so clean-up can find it. */
public final class Warehouse {
    private final ObjectStore objects;
    private final String root;

    /** Keeps segments under a key prefix that ends in a slash. */
    public Warehouse(ObjectStore objects, String root) {
        this.objects = objects;
        this.root = root;
    }

    public SegmentWriter writer(Lease lease, Table table) {
        return new SegmentWriter(this, lease, table);
    }

    public SegmentReader read(Segment segment, List<TableColumn> columns) throws IOException {
        ObjectInfo file = objects.stat(root + segment.key())
                .filter(found -> found.size() == segment.bytes())
                .orElseThrow(() -> new StoreException(
                        "Segment " + locate(segment) + " is missing or has the wrong size. Restore it from a backup."));
        return new SegmentReader(objects, file, columns);
    }

    public Location locate(Segment segment) {
        return objects.locate(root + segment.key());
    }

    /** Deletes all that was written under a lease, which must no longer be able to commit. */
    public void deleteAllOf(Lease lease) throws IOException {
        objects.list(root + prefixOf(lease), object -> objects.delete(object.key()));
    }

    void delete(String key) throws IOException {
        objects.delete(root + key);
    }

    ObjectWriter create(String key) throws IOException {
        return objects.create(root + key);
    }

    static String keyOf(Lease lease, long segmentId) {
        return prefixOf(lease) + Lease.ordinalOf(segmentId) + ".arrow";
    }

    private static String prefixOf(Lease lease) {
        return lease.generation() + "/" + lease.id() + "-";
    }
}
