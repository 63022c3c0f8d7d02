package dev.penstock.store.tables;

import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStream;
import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.CatalogAddress;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.DefinitionStore;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.location.DataFolder;
import dev.penstock.store.location.StoreIdentity;
import dev.penstock.store.location.StoreSettings;
import dev.penstock.store.location.WarehouseRoot;
import dev.penstock.store.segments.Segment;
import dev.penstock.store.segments.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A store that is opened only for reading, as by backup and verify, while a daemon may be writing to it. Opening it
 * takes no lock, and neither migrates nor cleans up.
 */
public record ReadOnlyStore(Catalog catalog, WarehouseRoot root, ObjectStore objects) implements AutoCloseable {
    public ReadOnlyStore(Catalog catalog, WarehouseRoot root) {
        this(catalog, root, root.objects());
    }

    public static ReadOnlyStore open(StoreSettings settings) {
        CatalogAddress shared = settings.catalog();
        Path folder = shared == null ? DataFolder.findReadable(settings.dataFolder()) : settings.dataFolder();
        ReadOnlyStore store = new ReadOnlyStore(
                shared == null
                        ? Catalog.sqliteReadOnly(DataFolder.catalogFile(folder))
                        : Catalog.postgresqlReadOnly(shared),
                WarehouseRoot.of(settings, folder));
        try {
            if (store.catalog.hasCurrentSchema()) {
                store.catalog.read(StoreIdentity::of).require(settings, store.root);
            }
            return store;
        } catch (StoreException e) {
            store.close();
            throw e;
        }
    }

    /** Empty if the catalog is to be in the data folder, and is not yet. */
    public static Optional<ReadOnlyStore> openIfUsed(StoreSettings settings) {
        if (settings.catalog() == null) {
            DataFolder.requireOwnCatalog(settings.dataFolder());
            if (Files.notExists(DataFolder.catalogFile(settings.dataFolder()))) {
                return Optional.empty();
            }
        }
        return Optional.of(open(settings));
    }

    public Definitions definitions() {
        return catalog.isEmpty() ? Definitions.initial() : catalog.read(DefinitionStore::read);
    }

    public Warehouse warehouse() {
        return root.segments();
    }

    /** A segment's bytes, as they are stored. */
    public ObjectStream open(Segment segment) throws IOException {
        return objects.open(warehouse().locate(segment).key());
    }

    @Override
    public void close() {
        catalog.close();
        root.close();
    }
}
