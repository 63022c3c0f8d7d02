package dev.penstock.store.maintenance;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.commit.Committer;
import dev.penstock.store.definitions.DefinitionStore;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.history.HistoryFilter;
import dev.penstock.store.history.LoadHistory;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.leases.Leases;
import dev.penstock.store.retention.DroppedObjects;
import dev.penstock.store.segments.Warehouse;
import dev.penstock.store.versions.ReaderPins;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes the files and catalog records that nothing needs any more, in the background and for VACUUM. Any node may
 * call it at any time.
 */
public final class Cleaner {
    private static final Logger LOG = LoggerFactory.getLogger(Cleaner.class);

    private final Catalog catalog;
    private final Warehouse warehouse;
    private final DefinitionStore definitions;
    private final Leases leases;
    private final Committer committer;
    private final SegmentRewriter rewriter;
    private final RetiredSegments retired;

    public Cleaner(
            Catalog catalog,
            Warehouse warehouse,
            DefinitionStore definitions,
            Leases leases,
            Committer committer,
            SegmentRewriter rewriter,
            ReaderPins pins) {
        this.catalog = catalog;
        this.warehouse = warehouse;
        this.definitions = definitions;
        this.leases = leases;
        this.committer = committer;
        this.rewriter = rewriter;
        this.retired = new RetiredSegments(catalog, warehouse, pins);
    }

    /** Cleans up after dead writers, and deletes the retired segments that no reader pins. */
    public void cleanUp() throws IOException {
        List<Lease> abandoned = leases.abandoned(false);
        abandoned.forEach(committer::cleanUpAfter);
        if (!abandoned.isEmpty()) {
            LOG.info("Cleared up after writers that are gone or stand still: {}.", abandoned.size());
        }
        leases.forgetCommitted();
        retired.removeUnpinned();
    }

    /** The room that retired segments take. */
    public long retiredBytes() {
        return retired.bytes();
    }

    /** Deletes segment files that the catalog does not know. It lists the whole warehouse, so call it seldom. */
    public DeletedFiles removeOrphans() throws IOException {
        return new Orphans(catalog, warehouse, definitions, leases).remove();
    }

    /**
     * Removes rejected rows and unreadable messages once they are older than the given ages. Zero keeps them for ever.
     */
    public void expire(Duration rejectedRows, Duration unreadableMessages) {
        Expiry expiry = new Expiry(catalog);
        if (!rejectedRows.isZero()) {
            expiry.expireRejectedRows(rejectedRows);
            expiry.expireCopyJobs(rejectedRows);
        }
        if (!unreadableMessages.isZero()) {
            expiry.expireUnreadableMessages(unreadableMessages);
        }
        new EndedTables(catalog, definitions).forget();
    }

    /** Whether a table of this name, perhaps dropped, has left anything that {@link #vacuum} could erase. */
    public boolean hasTracesOf(QualifiedName table) {
        return retired.existOf(table)
                || new DroppedObjects(catalog, definitions)
                        .latest(Table.class, table)
                        .isPresent()
                || !catalog.read(handle -> LoadHistory.newest(handle, HistoryFilter.ALL.of(table, null), 1))
                        .isEmpty();
    }

    /**
     * Erases at once every copy of a value that is not in its table now, and so the past, whatever query may be reading it.
     *
     * @param table null for all; otherwise every table that has had the name
     */
    public Vacuumed vacuum(@Nullable QualifiedName table) throws IOException {
        new PastEraser(catalog, definitions).eraseAll(table);
        // A merge that began before a DELETE has copied the deleted rows, so it must not commit after the folds.
        catalog.read(leases::compacting).forEach(committer::abandon);
        // So that the folds wait for no dead statement's turn.
        leases.abandoned(false).forEach(committer::cleanUpAfter);
        definitions.current().all(Table.class).stream()
                .map(Table::name)
                .filter(name -> table == null || table.equals(name))
                .forEach(rewriter::eraseRemovedValues);

        DeletedFiles segments = retired.removeAll(table);
        DeletedFiles orphans = removeOrphans();
        CatalogEraser eraser = new CatalogEraser(catalog);
        CatalogEraser.Counts erased = eraser.eraseErrors(table);
        eraser.eraseFreedSpace();
        return new Vacuumed(segments, orphans, erased.rejectedRows(), erased.errors());
    }
}
