package dev.penstock.store.location;

import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.s3.S3Access;
import dev.penstock.store.catalog.CatalogAddress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The configured locations of a node's data folder, catalog and warehouse.
 *
 * @param catalog null for SQLite, in the data folder
 * @param warehouse null for the data folder
 */
public record StoreSettings(
        Path dataFolder,
        @Nullable CatalogAddress catalog,
        @Nullable WarehouseAddress warehouse) {
    /** The root is a folder, or a prefix in a bucket, whose key is empty or ends in a slash. */
    public record WarehouseAddress(Location root, S3Access access) {}

    public static StoreSettings in(Path dataFolder) {
        return new StoreSettings(dataFolder, null, null);
    }

    /** Where the segments are. */
    public String describeData() {
        return String.valueOf(warehouse == null ? dataFolder : warehouse.root());
    }

    public boolean isAllInDataFolder() {
        return catalog == null && warehouse == null;
    }
}
