package dev.penstock.store.verify;

import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.definitions.DefinitionStore;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.retention.DroppedObjects;
import dev.penstock.store.segments.Segment;
import dev.penstock.store.segments.SegmentReader;
import dev.penstock.store.tables.ReadOnlyStore;
import dev.penstock.store.versions.SegmentCatalog;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** Looks for damage in a store. It changes nothing, and loads, compaction and clean-up may go on beside it. */
public final class Verifier {
    /** What was checked, and how many faults it had. */
    public record Summary(long segments, long bytes, long loads, long problems) {}

    private final ReadOnlyStore store;
    private final LiveSegments live;
    private final Consumer<String> listener;
    private long segments;
    private long bytes;
    private long problems;

    private Verifier(ReadOnlyStore store, Consumer<String> listener) {
        this.store = store;
        this.live = new LiveSegments(store);
        this.listener = listener;
    }

    /** Tells the listener of each fault as it is found, in words that say what to do. */
    public static Summary verify(ReadOnlyStore store, Consumer<String> listener) {
        store.catalog().requireCurrentSchema();
        return new Verifier(store, listener).run();
    }

    private Summary run() {
        Optional<String> damage = store.catalog().findDamage();
        if (damage.isPresent()) {
            // A damaged catalog would give misleading results for the other checks.
            problem("The catalog is damaged (" + damage.get() + ")." + CatalogCheck.RESTORE);
            return new Summary(0, 0, 0, problems);
        }

        long loads = store.catalog()
                .read(handle -> checkAccounts(
                        handle,
                        Stream.concat(
                                        DefinitionStore.read(handle).all(Table.class).stream(),
                                        DroppedObjects.tables(handle).stream())
                                .toList()));
        for (Segment segment : live.paged()) {
            check(segment);
        }
        return new Summary(segments, bytes, loads, problems);
    }

    /** Gives the number of loads. */
    private long checkAccounts(Handle handle, List<Table> tables) {
        for (Table table : tables) {
            try {
                new CatalogCheck(handle, table, this::problem).check();
            } catch (StoreException unreadable) {
                problem(unreadable.getMessage() + CatalogCheck.RESTORE);
            }
        }
        Set<Long> ownerless = new TreeSet<>(SegmentCatalog.countLive(handle).keySet());
        tables.forEach(table -> ownerless.remove(table.generation()));
        ownerless.forEach(generation -> problem(
                "The segments under " + generation + "/ are live, but belong to no table." + CatalogCheck.RESTORE));
        return handle.select("SELECT count(*) FROM loads").mapTo(long.class).one();
    }

    private void check(Segment segment) {
        try {
            live.read(segment, OutputStream.nullOutputStream());
            long rows = countRows(segment);
            if (rows != segment.rows()) {
                problem("The rows of segment " + store.warehouse().locate(segment) + " number " + rows
                        + ", where the catalog says " + segment.rows() + "." + CatalogCheck.RESTORE);
            }
        } catch (IOException | StoreException e) {
            if (!live.isLive(segment.id())) {
                // It has been retired and deleted meanwhile.
                return;
            }
            problem(String.valueOf(e.getMessage()));
        }
        segments++;
        bytes += segment.bytes();
    }

    private long countRows(Segment segment) throws IOException {
        SegmentReader reader = store.warehouse().read(segment, List.of());
        long rows = 0;
        for (ColumnBatch batch = reader.next(); batch != null; batch = reader.next()) {
            rows += batch.rows();
        }
        return rows;
    }

    private void problem(String description) {
        problems++;
        listener.accept(description);
    }
}
