package dev.penstock.store.location;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.CatalogAddress;
import dev.penstock.store.nodes.Nodes;
import java.io.IOException;
import java.time.Duration;

/** A node's data folder, catalog and warehouse, opened and checked to belong together. */
public record StoreSite(DataFolder folder, Catalog catalog, WarehouseRoot root, Nodes nodes) implements AutoCloseable {
    /** An unfinished upload that is younger than this may be another node's, and is left alone. */
    private static final Duration MAX_UPLOAD_TIME = Duration.ofDays(1);

    public static StoreSite open(StoreSettings settings) {
        DataFolder folder = DataFolder.open(settings.dataFolder());
        WarehouseRoot root = WarehouseRoot.of(settings, folder.path());
        Catalog catalog = null;
        try {
            CatalogAddress shared = settings.catalog();
            catalog = shared == null ? folder.openOwnCatalog() : Catalog.postgresql(shared);
            StoreSite site = new StoreSite(folder, catalog, root, new Nodes(catalog, shared == null));
            site.settle(settings);
            return site;
        } catch (RuntimeException e) {
            if (catalog != null) {
                catalog.close();
            }
            root.close();
            folder.close();
            throw e;
        }
    }

    /** The key to the secrets in the catalog, which is made on first use. */
    public String secretKey() {
        return root.read(WarehouseRoot.SECRET_KEY)
                .orElseGet(() ->
                        nodes.inTurn(() -> root.read(WarehouseRoot.SECRET_KEY).orElseGet(() -> {
                            String key = PrivateFiles.newSecret();
                            root.write(WarehouseRoot.SECRET_KEY, key);
                            return key;
                        })));
    }

    @Override
    public void close() {
        catalog.close();
        root.close();
        folder.close();
    }

    private void settle(StoreSettings settings) {
        StoreIdentity identity = catalog.read(StoreIdentity::of);
        if (settings.catalog() != null) {
            folder.requireNothingLeftBehind(identity.id());
        }
        identity.require(settings, root);
        if (!identity.hasWarehouse() && !settings.isAllInDataFolder()) {
            nodes.inTurn(() -> tie(settings));
        }
        if (settings.catalog() != null) {
            folder.noteSharedCatalog(identity.id());
        }
        try {
            root.stages().discardUploads(nodes.isAlone() ? Duration.ZERO : MAX_UPLOAD_TIME);
        } catch (IOException e) {
            throw root.unusable(e);
        }
    }

    private StoreIdentity tie(StoreSettings settings) {
        StoreIdentity identity = catalog.read(StoreIdentity::of);
        identity.require(settings, root);
        if (!identity.hasWarehouse()) {
            if (!catalog.read(StoreIdentity::isUnused)) {
                throw folder.mustBeMoved();
            }
            identity.claim(root, false);
            catalog.write(identity::record);
        }
        return identity;
    }
}
