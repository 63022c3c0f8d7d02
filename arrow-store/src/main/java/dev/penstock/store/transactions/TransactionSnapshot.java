package dev.penstock.store.transactions;

import static java.util.Objects.requireNonNull;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.ConflictException;
import dev.penstock.store.definitions.DefinitionStore;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Stream;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.streams.StreamRows;
import dev.penstock.store.versions.ReaderPins;
import dev.penstock.store.versions.SegmentCatalog;
import dev.penstock.store.versions.TableSegment;
import dev.penstock.store.versions.TableVersion;
import dev.penstock.store.versions.VersionRows;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The committed rows that a transaction sees: every table as it was when the transaction first read any. That moment
 * costs one read of the tables' versions, and a table's segments are looked up only when a statement needs them.
 */
final class TransactionSnapshot implements AutoCloseable {
    /** The definitions and every table's counters, from one read of the catalog. */
    private record State(Definitions definitions, Map<Long, TableVersion> versions) {
        TableVersion of(long tableId) {
            return versions.getOrDefault(tableId, TableVersion.initial(tableId));
        }

        Optional<Long> idOf(QualifiedName table) {
            return definitions.find(Table.class, table).map(Table::id);
        }
    }

    private final Catalog catalog;
    private final DefinitionStore definitionStore;
    private final ReaderPins pins;
    private final Map<Long, List<TableSegment>> segmentsByTable = new HashMap<>();
    private final Map<Long, StreamRows> rowsByStream = new HashMap<>();
    /** The ids of the tables of which a statement has seen rows or changes. */
    private final Set<Long> seenTables = new HashSet<>();

    /** The names under which a statement has read tables. */
    private final Set<QualifiedName> seenNames = new HashSet<>();

    private State state = new State(Definitions.initial(), Map.of());
    private ReaderPins.@Nullable Pin pin;

    TransactionSnapshot(Catalog catalog, DefinitionStore definitionStore, ReaderPins pins) {
        this.definitionStore = definitionStore;
        this.catalog = catalog;
        this.pins = pins;
    }

    /** The table's counters in the snapshot. */
    TableVersion version(Table table) {
        if (pin == null) {
            pin = pins.read(opened -> {
                state = readState();
                state.versions().values().forEach(opened::add);
                return opened;
            });
        }
        seenTables.add(table.id());
        // A table that had no rows yet is pinned only now.
        return requireNonNull(pin).add(state.of(table.id()));
    }

    List<TableSegment> segments(Table table) {
        TableVersion seen = version(table);
        // The table would otherwise seem empty, or show rows that it had under another name.
        ConflictException.require(
                state.idOf(table.name()).equals(Optional.of(table.id())),
                "Table " + table.name() + " was created, replaced or renamed after the transaction began.");
        seenNames.add(table.name());
        return segmentsByTable.computeIfAbsent(
                table.id(),
                id -> catalog.read(handle -> {
                    if (TableVersion.of(handle, id).rowsChanged() <= seen.current()) {
                        return SegmentCatalog.live(handle, table);
                    }
                    // Rows that came later can always be left out, but those that went are there only if the past is
                    // kept.
                    List<TableSegment> then = VersionRows.at(handle, table, seen.current());
                    ConflictException.require(
                            then.stream().mapToLong(TableSegment::rows).sum() == seen.rows(),
                            "Rows of " + table.name()
                                    + " were removed after the transaction began, and the table keeps no past.");
                    return then;
                }));
    }

    List<TableSegment> segments(TableSource.AtVersion past) {
        version(past.table());
        return catalog.read(handle -> CommittedReader.pastRows(handle, past));
    }

    /** The same rows each time, whatever the transaction or others have done since. */
    StreamRows rows(Stream stream, Table table) {
        long version = version(table).current();
        return rowsByStream.computeIfAbsent(
                stream.id(), id -> catalog.read(handle -> StreamRows.read(handle, stream, table, version)));
    }

    /**
     * Gets ready to change a table's rows, now that its turn has come. If nothing that the transaction has seen has
     * changed meanwhile, the snapshot moves up to the present, so that it need not lose to whoever it waited for.
     */
    void prepareToChange(Table table) {
        // Compaction may have moved the rows since they were looked up. It keeps off the table from now on.
        segmentsByTable.remove(table.id());
        if (pin == null) {
            return;
        }
        State now = readState();
        if (seenTables.stream()
                        .allMatch(id -> now.of(id).rowsChanged() == state.of(id).rowsChanged())
                && seenNames.stream().allMatch(name -> now.idOf(name).equals(state.idOf(name)))) {
            state = now;
        }
        ConflictException.require(
                now.of(table.id()).rewritten() <= version(table).current(),
                "Another UPDATE, DELETE or MERGE changed " + table.name() + " after the transaction began.");
    }

    @Override
    public void close() {
        if (pin != null) {
            pin.close();
        }
    }

    private State readState() {
        return catalog.read(handle -> new State(definitionStore.current(handle), TableVersion.ofAll(handle)));
    }
}
