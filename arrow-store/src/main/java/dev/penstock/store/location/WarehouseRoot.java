package dev.penstock.store.location;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.objectstore.access.InternalStores;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.access.ObjectStream;
import dev.penstock.objectstore.access.ObjectWriter;
import dev.penstock.objectstore.access.StagePrefixes;
import dev.penstock.objectstore.folder.FolderStore;
import dev.penstock.objectstore.folder.StageFolders;
import dev.penstock.objectstore.s3.S3Stores;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.segments.Warehouse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The folder or prefix that holds a store's segments, its internal stages and the key to its secrets. */
public final class WarehouseRoot implements AutoCloseable {
    public static final String TABLES = "tables";
    public static final String STAGES = "stages";
    public static final String SECRET_KEY = "secret.key";

    private final ObjectStore objects;
    private final String prefix;
    private final InternalStores stages;
    private final @Nullable Path folder;
    private final Runnable release;

    private WarehouseRoot(
            ObjectStore objects, String prefix, InternalStores stages, @Nullable Path folder, Runnable release) {
        this.objects = objects;
        this.prefix = prefix;
        this.stages = stages;
        this.folder = folder;
        this.release = release;
    }

    /** Does no I/O. The data folder must be given by its real path. */
    public static WarehouseRoot of(StoreSettings settings, Path dataFolder) {
        StoreSettings.WarehouseAddress address = settings.warehouse();
        if (address == null) {
            return in(dataFolder);
        }
        String prefix = address.root().key();
        if (address.root().scheme() == Location.Scheme.FILE) {
            return in(Path.of("/", prefix));
        }
        S3Stores buckets = new S3Stores();
        ObjectStore bucket = buckets.open(address.root().bucket(), address.access());
        return new WarehouseRoot(
                bucket, prefix, new StagePrefixes(bucket, prefix + STAGES + "/"), null, buckets::close);
    }

    public static WarehouseRoot in(Path folder) {
        return new WarehouseRoot(
                new FolderStore(),
                folder.toString().substring(1) + "/",
                new StageFolders(folder.resolve(STAGES)),
                folder,
                () -> {});
    }

    public Location location() {
        return objects.locate(prefix);
    }

    public ObjectStore objects() {
        return objects;
    }

    public Warehouse segments() {
        return new Warehouse(objects, prefix + TABLES + "/");
    }

    public InternalStores stages() {
        return stages;
    }

    /** Reads a one-line file that {@link #write} has stored. */
    public Optional<String> read(String name) {
        try (ObjectStream content = objects.open(prefix + name)) {
            return Optional.of(new String(content.readAllBytes(), UTF_8).strip());
        } catch (ObjectStoreException.Missing e) {
            return Optional.empty();
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** Writes a one-line file atomically. A new folder is closed to other users of the machine. */
    public void write(String name, String line) {
        try {
            if (folder != null) {
                PrivateFiles.write(PrivateFiles.createFolder(folder).resolve(name), line);
                return;
            }
            try (ObjectWriter writer = objects.create(prefix + name)) {
                writer.write((line + "\n").getBytes(UTF_8));
                writer.finish();
            }
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** Whether anything is where segments and staged files go, and so where clean-up would look. */
    boolean isInUse() {
        AtomicBoolean any = new AtomicBoolean();
        try {
            for (String part : List.of(TABLES, STAGES)) {
                objects.list(
                        prefix + part + "/",
                        object -> any.compareAndSet(false, !object.key().endsWith("/")));
            }
        } catch (IOException e) {
            throw unusable(e);
        }
        return any.get();
    }

    StoreException unusable(IOException cause) {
        return new StoreException(
                "The warehouse " + location() + " cannot be used. "
                        + (cause instanceof ObjectStoreException ? cause.getMessage() : cause),
                cause);
    }

    @Override
    public void close() {
        release.run();
    }
}
