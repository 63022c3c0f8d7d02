package dev.penstock.store.maintenance;

import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.Lookup;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.commit.Committer;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.segments.Segment;
import dev.penstock.store.segments.Warehouse;
import dev.penstock.store.versions.Snapshot;
import dev.penstock.store.versions.TableChange;
import dev.penstock.store.versions.TableSegment;
import dev.penstock.store.versions.VersionReader;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/** Rewrites segments on a statement's behalf, at once, so that their files alone say what the table holds. */
public final class SegmentRewriter {
    /** A pass is repeated only if a load replaced rows, or the table was altered, while it ran. */
    private static final int MAX_PASSES = 20;

    private final Catalog catalog;
    private final Warehouse warehouse;
    private final VersionReader versions;
    private final Committer committer;

    public SegmentRewriter(Catalog catalog, Warehouse warehouse, VersionReader versions, Committer committer) {
        this.catalog = catalog;
        this.warehouse = warehouse;
        this.versions = versions;
        this.committer = committer;
    }

    /**
     * Gives a table's files for a reader outside Penstock, which knows nothing of deletion vectors, of the defaults of
     * added columns, or of dropped and renamed columns. Any segment that would mislead it is rewritten first.
     *
     * @param readTime how long the files are kept for that reader, should they be retired
     */
    public List<Segment> filesToShow(QualifiedName name, Duration readTime) {
        try (Snapshot snapshot = foldAll(
                name,
                (table, segment) -> holdsRemovedValues(table, segment)
                        || lacksDefault(table, segment.file())
                        || hasOldNames(table, segment.file()))) {
            List<Segment> files =
                    snapshot.definitions().find(Table.class, name).map(snapshot::segments).orElse(List.of()).stream()
                            .map(TableSegment::file)
                            .toList();
            catalog.write(handle -> new Lookup(
                            handle,
                            "UPDATE table_segments SET shown_until = "
                                    + catalog.dialect().now() + " + ? WHERE id IN (<keys>)",
                            readTime.toMillis())
                    .update(files.stream().map(Segment::id).toList()));
            return files;
        }
    }

    /** Rewrites every live segment of a table that still holds removed rows or dropped columns. */
    void eraseRemovedValues(QualifiedName name) {
        foldAll(name, SegmentRewriter::holdsRemovedValues).close();
    }

    /** Gives a snapshot in which no segment needs folding. */
    private Snapshot foldAll(QualifiedName name, BiPredicate<Table, TableSegment> needsFolding) {
        // One turn lasts for all the folds, or each DELETE that slipped between two would add another to do.
        Map<Long, Lease> turnsByGeneration = new HashMap<>();
        try {
            for (int pass = 1; ; pass++) {
                Snapshot snapshot = versions.snapshot(List.of(name));
                Table table = snapshot.definitions().find(Table.class, name).orElse(null);
                List<Long> due;
                try {
                    due = table == null
                            ? List.of()
                            : snapshot.segments(table).stream()
                                    .filter(segment -> needsFolding.test(table, segment))
                                    .map(TableSegment::id)
                                    .toList();
                } catch (RuntimeException e) {
                    snapshot.close();
                    throw e;
                }
                if (table == null || due.isEmpty()) {
                    return snapshot;
                }
                snapshot.close();
                if (pass > MAX_PASSES) {
                    throw new StoreException(
                            "Rows of " + name
                                    + " kept being replaced while its segments were rewritten. Pause the pipes that replace or reload files, and try again.");
                }
                turnsByGeneration.computeIfAbsent(table.generation(), generation -> committer.takeTurn(table));
                due.forEach(segmentId -> fold(table, segmentId));
            }
        } finally {
            turnsByGeneration.values().forEach(committer::abandon);
        }
    }

    private void fold(Table table, long segmentId) {
        Lease lease = committer.leaseWithinTurn(table);
        Optional<TableChange> change = Optional.empty();
        try {
            change = new Rewrite(catalog, warehouse, lease, table).of(List.of(segmentId), () -> false);
        } catch (IOException e) {
            throw new StoreException("A segment of " + table.name() + " could not be rewritten: " + e.getMessage(), e);
        } finally {
            if (change.isEmpty()) {
                committer.abandon(lease);
            }
        }
        if (change.isPresent()) {
            committer.commit(lease, change.get(), null).endsStatement("rewritten", false);
            // A fold changes no row, so its statement can still be cancelled afterwards.
            Cancellation.current().resume();
        }
    }

    private static boolean holdsRemovedValues(Table table, TableSegment segment) {
        Set<Long> columnIds = table.columns().stream().map(TableColumn::id).collect(Collectors.toSet());
        return !segment.hidden().isEmpty()
                || segment.file().ranges().stream().anyMatch(range -> !columnIds.contains(range.columnId()));
    }

    private boolean hasOldNames(Table table, Segment file) {
        try {
            Map<Long, String> names = warehouse.read(file, List.of()).storedNames();
            return table.columns().stream()
                    .anyMatch(column ->
                            !names.getOrDefault(column.id(), column.name()).equals(column.name()));
        } catch (IOException e) {
            throw new StoreException("A segment of " + table.name() + " could not be read: " + e.getMessage(), e);
        }
    }

    private static boolean lacksDefault(Table table, Segment file) {
        return table.columns().stream()
                .anyMatch(column -> column.whenAbsent() != null
                        && file.ranges().stream().noneMatch(range -> range.columnId() == column.id()));
    }
}
