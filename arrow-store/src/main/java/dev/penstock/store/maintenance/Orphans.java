package dev.penstock.store.maintenance;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.definitions.DefinitionStore;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.leases.Leases;
import dev.penstock.store.segments.Warehouse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * Finds and deletes segment files that the catalog has no record of, as when a frozen writer went on writing after its
 * lease was revoked. The warehouse is listed before the catalog is read, so a listed file that has neither a record nor
 * an open lease can never be committed.
 */
final class Orphans {
    private static final int FILES_PER_LOOKUP = 500;

    private final Catalog catalog;
    private final Warehouse warehouse;
    private final DefinitionStore definitions;
    private final Leases leases;
    private final List<Warehouse.Listed> unchecked = new ArrayList<>();
    private DeletedFiles removed = DeletedFiles.NOTHING;

    Orphans(Catalog catalog, Warehouse warehouse, DefinitionStore definitions, Leases leases) {
        this.catalog = catalog;
        this.warehouse = warehouse;
        this.definitions = definitions;
        this.leases = leases;
    }

    DeletedFiles remove() throws IOException {
        warehouse.list(file -> {
            unchecked.add(file);
            if (unchecked.size() == FILES_PER_LOOKUP) {
                check();
            }
        });
        check();
        removeFolders();
        return removed;
    }

    private void check() throws IOException {
        List<Warehouse.Listed> unknown = unchecked.isEmpty() ? List.of() : catalog.read(this::unknown);
        unchecked.clear();
        // A lease that this catalog never gave out means that the file is another catalog's.
        long unusedLease = unknown.isEmpty() ? 0 : leases.unusedId();
        for (Warehouse.Listed file : unknown) {
            if (Lease.idOf(file.segmentId()) < unusedLease) {
                warehouse.delete(file.key());
                removed = removed.plusFile(file.bytes());
            }
        }
    }

    private List<Warehouse.Listed> unknown(Handle handle) {
        Set<Long> open = leases.stillOpen(handle).stream().map(Lease::id).collect(Collectors.toSet());
        Set<Long> recorded = handle.createQuery("SELECT id FROM table_segments WHERE id IN (<ids>)")
                .bindList(
                        "ids",
                        unchecked.stream().map(Warehouse.Listed::segmentId).toList())
                .mapTo(long.class)
                .set();
        return unchecked.stream()
                .filter(file -> !recorded.contains(file.segmentId()) && !open.contains(Lease.idOf(file.segmentId())))
                .toList();
    }

    /** A folder that a writer may yet use stays, even if it is empty. */
    private void removeFolders() throws IOException {
        Set<Long> generations = new HashSet<>(warehouse.folders());
        generations.removeAll(catalog.read(handle -> Stream.concat(
                        definitions.current(handle).all(Table.class).stream().map(Table::generation),
                        leases.stillOpen(handle).stream().map(Lease::generation))
                .collect(Collectors.toSet())));
        for (long generation : generations) {
            warehouse.deleteFolderIfEmpty(generation);
        }
    }
}
