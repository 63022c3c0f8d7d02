package dev.penstock.store.backup;

import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectWriter;
import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.CatalogCopier;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.location.DataFolder;
import dev.penstock.store.location.StoreIdentity;
import dev.penstock.store.location.StoreSettings;
import dev.penstock.store.location.WarehouseRoot;
import dev.penstock.store.segments.Segment;
import dev.penstock.store.tables.ReadOnlyStore;
import dev.penstock.store.verify.LiveSegments;
import java.io.IOException;
import java.nio.file.Files;
import org.jdbi.v3.core.Handle;

/**
 * Moves the store in a data folder to the catalog and the warehouse that the settings name. The catalog comes last and
 * in one transaction, so a move that breaks off can be run again. Nothing is deleted from the folder.
 */
public final class Move {
    /** Counts of what was moved. */
    public record Summary(long segments, long bytes, long stagedFiles, long loads) {}

    private final StoreSettings settings;
    private final DataFolder folder;
    private final Catalog source;
    private final Catalog target;
    private final WarehouseRoot from;
    private final WarehouseRoot to;
    private final StageTransfer stages;
    private long segments;
    private long bytes;

    private Move(StoreSettings settings, DataFolder folder, Catalog source, Catalog target, WarehouseRoot to) {
        this.settings = settings;
        this.folder = folder;
        this.source = source;
        this.target = target;
        this.from = WarehouseRoot.in(folder.path());
        this.to = to;
        this.stages = new StageTransfer(from.stages(), to.stages());
    }

    public static Summary run(StoreSettings settings) {
        if (settings.isAllInDataFolder()) {
            throw new StoreException("The config names no catalog or warehouse to move to. Add them first.");
        }
        if (Files.notExists(DataFolder.catalogFile(settings.dataFolder()))) {
            throw new StoreException("The data folder " + settings.dataFolder() + " holds no store to move.");
        }
        try (DataFolder folder = DataFolder.open(settings.dataFolder());
                Catalog source = Catalog.sqlite(DataFolder.catalogFile(folder.path()));
                Catalog shared = settings.catalog() == null ? null : Catalog.postgresql(settings.catalog());
                WarehouseRoot to = WarehouseRoot.of(settings, folder.path())) {
            return new Move(settings, folder, source, shared == null ? source : shared, to).move();
        } catch (IOException e) {
            throw new StoreException("The move broke off, and can be run again. " + e.getMessage(), e);
        }
    }

    private Summary move() throws IOException {
        StoreIdentity identity = source.read(StoreIdentity::of);
        StoreIdentity there = target.read(StoreIdentity::of);
        if (there.hasWarehouse() && there.id().equals(identity.id())) {
            throw new StoreException("The store has been moved already. Start penstock serve.");
        }
        boolean newCatalog = settings.catalog() != null;
        if (newCatalog) {
            target.read(Move::requireUnused);
        }
        identity.require(settings, to);
        if (!identity.hasWarehouse()) {
            boolean stays = from.location().equals(to.location());
            identity.claim(to, stays);
            if (!stays) {
                copyFiles();
            }
        }
        if (newCatalog) {
            // From here on no daemon starts on the old catalog, which would load the same files beside the new one.
            folder.noteSharedCatalog(identity.id());
        }
        long loads = target.write(into -> {
            if (newCatalog) {
                into.execute("UPDATE definition_state SET version = version");
                requireUnused(into);
                source.read(old -> new CatalogCopier(old, into).copy());
            }
            stages.updateEtags(into);
            identity.record(into);
            return into.select("SELECT count(*) FROM loads").mapTo(long.class).one();
        });
        target.analyse();
        return new Summary(segments, bytes, stages.files(), loads);
    }

    private static Handle requireUnused(Handle catalog) {
        if (!StoreIdentity.isUnused(catalog) || StoreIdentity.of(catalog).hasWarehouse()) {
            throw new StoreException(
                    "A daemon has already started on that catalog. Move into a new, empty database and warehouse.");
        }
        return catalog;
    }

    private void copyFiles() throws IOException {
        LiveSegments live = new LiveSegments(new ReadOnlyStore(source, from));
        for (Segment segment : live.paged()) {
            String key = to.segments().locate(segment).key();
            // A bucket's object is whole if it is there; a file that an earlier try left may not have been synced.
            if (to.location().scheme() == Location.Scheme.FILE
                    || to.objects()
                            .stat(key)
                            .filter(copy -> copy.size() == segment.bytes())
                            .isEmpty()) {
                try (ObjectWriter copy = to.objects().create(key)) {
                    live.read(segment, copy);
                    copy.finish();
                }
            }
            segments++;
            bytes += segment.bytes();
        }
        stages.catchUp();
        from.read(WarehouseRoot.SECRET_KEY).ifPresent(key -> to.write(WarehouseRoot.SECRET_KEY, key));
    }
}
