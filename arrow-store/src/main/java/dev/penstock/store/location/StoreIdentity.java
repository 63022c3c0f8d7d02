package dev.penstock.store.location;

import dev.penstock.store.catalog.StoreException;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * Ties a catalog to its warehouse. Segments are named by ids that the catalog gives, so two catalogs on one warehouse
 * would overwrite and clean up each other's.
 */
public record StoreIdentity(String id, boolean hasWarehouse) {
    private static final String FILE = "store-id";

    public static StoreIdentity of(Handle handle) {
        return handle.select("SELECT id, has_warehouse FROM store")
                .map((row, context) -> new StoreIdentity(row.getString(1), row.getInt(2) == 1))
                .one();
    }

    /** Whether nothing was ever defined in the catalog, loaded or inserted. */
    public static boolean isUnused(Handle handle) {
        return handle.select("SELECT version <= 1 FROM definition_state")
                .mapTo(boolean.class)
                .one();
    }

    /** Refuses a warehouse that is not the one that the catalog has had. */
    public void require(StoreSettings settings, WarehouseRoot root) {
        if (hasWarehouse && !root.read(FILE).equals(Optional.of(id))) {
            throw new StoreException("The catalog's segments are not in " + root.location()
                    + (settings.warehouse() == null
                            ? ". Set warehouse, in the config, to where they are"
                            : ". Set warehouse to what it was")
                    + ": the place whose file " + FILE + " holds " + id + ".");
        }
    }

    /** Marks a warehouse as this catalog's. It must be empty, unless it is where the catalog's segments have been. */
    public void claim(WarehouseRoot root, boolean isItsOwnFolder) {
        Optional<String> owner = root.read(FILE);
        if (owner.isEmpty() && !isItsOwnFolder && root.isInUse()) {
            throw new StoreException("The warehouse " + root.location()
                    + " has files under tables/ or stages/ that are not this catalog's. Name an empty place.");
        }
        if (owner.isPresent() && !owner.get().equals(id)) {
            throw new StoreException("The warehouse " + root.location()
                    + " belongs to another catalog. Set catalog to that one, or warehouse to a new place.");
        }
        root.write(FILE, id);
    }

    /** Makes the catalog this store's, with the warehouse that was {@linkplain #claim claimed}. */
    public int record(Handle handle) {
        return handle.execute("UPDATE store SET id = ?, has_warehouse = 1", id);
    }
}
