package dev.penstock.store.backup;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.CatalogCopier;
import dev.penstock.store.catalog.SqliteFile;
import dev.penstock.store.location.DataFolder;
import dev.penstock.store.location.WarehouseRoot;
import dev.penstock.store.tables.ReadOnlyStore;
import java.io.IOException;
import java.nio.file.Path;
import org.jdbi.v3.core.Handle;

/** How a backup gets the catalog and the internal stages, which depends on where they are. */
sealed interface BackupSource {
    /** Copies each file that is new or has changed since the last call. */
    void copyStages() throws IOException;

    /** Copies the catalog, as the transaction sees it, into an empty file. */
    void copyCatalog(Handle snapshot, Path file) throws IOException;

    /** Called once, after the catalog and the stages have been copied for the last time. */
    default void finish() {}

    /** For a store that is all in its data folder: files are copied byte for byte, with their dates. */
    record OfFolder(Path source, BackupFolder target) implements BackupSource {
        @Override
        public void copyStages() throws IOException {
            new StageCopier(DataFolder.stagesFolder(source), target).catchUp();
        }

        @Override
        public void copyCatalog(Handle snapshot, Path file) throws IOException {
            SqliteFile.copy(snapshot, file);
        }
    }

    /** For a store on PostgreSQL or in a warehouse: the catalog is copied row by row into a new SQLite file. */
    final class OfSharedStore implements BackupSource {
        private final Path catalogFile;
        private final StageTransfer stages;

        OfSharedStore(ReadOnlyStore store, BackupFolder target) {
            store.catalog().requireCurrentSchema();
            this.catalogFile = DataFolder.catalogFile(target.path());
            this.stages = new StageTransfer(
                    store.root().stages(), WarehouseRoot.in(target.path()).stages());
        }

        @Override
        public void copyStages() throws IOException {
            stages.catchUp();
        }

        @Override
        public void copyCatalog(Handle snapshot, Path file) {
            try (Catalog copy = Catalog.sqlite(file)) {
                copy.write(into -> new CatalogCopier(snapshot, into).copy());
            }
        }

        @Override
        public void finish() {
            try (Catalog copy = Catalog.sqlite(catalogFile)) {
                copy.write(stages::updateEtags);
            }
        }
    }
}
