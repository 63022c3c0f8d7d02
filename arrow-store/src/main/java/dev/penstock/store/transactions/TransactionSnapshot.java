package dev.penstock.store.transactions;

import static java.util.Objects.requireNonNull;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.ConflictException;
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
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The committed rows that a transaction sees: every table as it was when the transaction first read any. That moment
 * costs one read of the tables' versions, and a table's segments are looked up only when a statement needs them.
 */
final class TransactionSnapshot implements AutoCloseable {
    private final Catalog catalog;
    private final ReaderPins pins;
    private final Map<Long, List<TableSegment>> segmentsByTable = new HashMap<>();
    private final Map<Long, StreamRows> rowsByStream = new HashMap<>();
    /** The ids of the tables of which a statement has seen rows or changes. */
    private final Set<Long> seenTables = new HashSet<>();

    private Map<Long, TableVersion> versions = Map.of();
    private ReaderPins.@Nullable Pin pin;

    TransactionSnapshot(Catalog catalog, ReaderPins pins) {
        this.catalog = catalog;
        this.pins = pins;
    }

    /** The table's counters in the snapshot. */
    TableVersion version(Table table) {
        if (pin == null) {
            pin = pins.read(opened -> {
                versions = catalog.read(TableVersion::ofAll);
                versions.values().forEach(opened::add);
                return opened;
            });
        }
        seenTables.add(table.id());
        // A table that had no rows yet is pinned only now.
        return requireNonNull(pin).add(in(versions, table.id()));
    }

    List<TableSegment> segments(Table table) {
        TableVersion seen = version(table);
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
        Map<Long, TableVersion> now = catalog.read(TableVersion::ofAll);
        if (seenTables.stream()
                .allMatch(id -> in(now, id).rowsChanged() == in(versions, id).rowsChanged())) {
            versions = now;
        }
        ConflictException.require(
                in(now, table.id()).rewritten() <= version(table).current(),
                "Another UPDATE, DELETE or MERGE changed " + table.name() + " after the transaction began.");
    }

    @Override
    public void close() {
        if (pin != null) {
            pin.close();
        }
    }

    private static TableVersion in(Map<Long, TableVersion> versions, long tableId) {
        return versions.getOrDefault(tableId, TableVersion.initial(tableId));
    }
}
