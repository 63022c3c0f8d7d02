package dev.penstock.store.tables;

import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStream;
import dev.penstock.objectstore.folder.FolderStore;
import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.definitions.DefinitionStore;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.segments.Segment;
import dev.penstock.store.segments.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A store to look at, beside whoever may be writing to it. Opening it takes no lock, and migrates and tidies nothing. */
public record ReadOnlyStore(Catalog catalog, Warehouse warehouse, ObjectStore objects) implements AutoCloseable {
    public static ReadOnlyStore open(Path path) {
        Path folder = DataFolder.findReadable(path);
        return new ReadOnlyStore(
                Catalog.sqliteReadOnly(DataFolder.catalogFile(folder)),
                DataFolder.warehouse(folder),
                new FolderStore());
    }

    /** What a data folder defines, or would start with if it has never been used. */
    public static Definitions definitionsIn(Path folder) {
        DataFolder.requireWhole(folder);
        if (Files.notExists(DataFolder.catalogFile(folder))) {
            return Definitions.initial();
        }
        try (ReadOnlyStore store = open(folder)) {
            return new DefinitionStore(store.catalog).current();
        }
    }

    /** A segment's bytes, as they are stored. */
    public ObjectStream open(Segment segment) throws IOException {
        return objects.open(warehouse.locate(segment).key());
    }

    @Override
    public void close() {
        catalog.close();
    }
}
