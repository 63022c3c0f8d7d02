package dev.penstock.store.clones;

import dev.penstock.store.catalog.Lookup;
import dev.penstock.store.catalog.SqlBatch;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadHistory;
import dev.penstock.store.history.LoadedFile;
import dev.penstock.store.history.LoadedFiles;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.versions.LoadRanges;
import dev.penstock.store.versions.LoadRanges.Range;
import dev.penstock.store.versions.TableSegment;
import dev.penstock.store.versions.TableVersion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import org.jdbi.v3.core.Handle;

/**
 * Which files one version of a table held and which rows they gave, to be recorded for its clone. The clone gets loads of
 * its own in the history, so that replacing a file in one of the two tables never touches the other.
 */
final class ClonedFiles {
    /** The version that a clone's rows have. A range with any other marks its rows as updated since their load. */
    private static final long CLONE_VERSION = 1;

    /** A load's rows that the table no longer had: those that were deleted, and those that a file's growth replaced. */
    private record Missing(long deleted, long superseded) {}

    private final Table source;
    private final long nextRowId;
    private final boolean hasInsertedRows;
    private final List<Range> ranges = new ArrayList<>();
    private final Map<String, LoadedFile> files = new HashMap<>();

    /** By the id of each load that is copied, how many of its rows the table had. */
    private final NavigableMap<Long, Long> rowsByLoad = new TreeMap<>();

    private final Set<Long> updatedLoads = new HashSet<>();
    private final Map<Long, Long> firstLoadsByResumed = new HashMap<>();
    private final Map<Long, Missing> missingByLoad = new HashMap<>();

    ClonedFiles(Handle handle, Table source, long version, List<TableSegment> segments) {
        TableVersion now = TableVersion.of(handle, source.id());
        this.source = source;
        this.nextRowId = now.nextRowId();
        segments.forEach(segment -> LoadRanges.inSegment(handle, segment).forEach(this::count));
        this.hasInsertedRows = segments.stream().mapToLong(TableSegment::rows).sum()
                > rowsByLoad.values().stream().mapToLong(Long::longValue).sum();
        // A version from before a TRUNCATE has the generation of its segments.
        findFiles(
                handle,
                segments.isEmpty() ? source.generation() : segments.get(0).generation(),
                version,
                version >= now.rowsChanged());
        files.values().forEach(file -> addLoadsOf(handle, file));
        new Lookup(
                        handle,
                        "SELECT id, rows_loaded, coalesce(superseded_count, 0) FROM loads LEFT JOIN deleted_rows ON load_id = id WHERE id IN (<keys>)")
                .select(List.copyOf(rowsByLoad.keySet()), row -> {
                    long missing = row.getLong(2) - rowsByLoad.getOrDefault(row.getLong(1), 0L);
                    long superseded = Math.min(missing, row.getLong(3));
                    if (missing > 0) {
                        missingByLoad.put(row.getLong(1), new Missing(missing - superseded, superseded));
                    }
                });
    }

    /** Call it after the clone's rows are written, in the same transaction. */
    void write(Handle handle, Table clone, Lease lease) {
        Map<Long, Long> newIds = new TreeMap<>();
        rowsByLoad.keySet().forEach(old -> newIds.put(old, lease.loadId(newIds.size())));
        // The values that stand for no load, or for an unknown one, stay as they are.
        LongUnaryOperator newId = old -> newIds.getOrDefault(old, Math.min(old, LoadedFile.Progress.NO_ROW));
        LoadHistory.copy(handle, newIds, clone.name(), "Cloned from " + source.name() + ".");
        LoadRanges.insert(
                handle,
                clone,
                ranges.stream()
                        .filter(range -> newIds.containsKey(range.loadId()))
                        .map(range -> new Range(
                                range.firstRowId(),
                                range.rows(),
                                newId.applyAsLong(range.loadId()),
                                updatedLoads.contains(range.loadId()) ? 0 : CLONE_VERSION))
                        .toList());
        LoadedFiles.compareAndSet(
                handle,
                clone.name(),
                files.entrySet().stream()
                        .map(file -> new LoadedFiles.Swap(file.getKey(), null, inClone(file.getValue(), clone, newId)))
                        .toList());
        LoadedFiles.forgetSuperseded(handle, clone);
        SqlBatch resumed = new SqlBatch(
                handle, "INSERT INTO resumed_loads (first_load_id, load_id) VALUES (?, ?) ON CONFLICT DO NOTHING");
        firstLoadsByResumed.forEach((load, first) -> resumed.add(newId.applyAsLong(first), newId.applyAsLong(load)));
        resumed.execute();
        SqlBatch deleted = new SqlBatch(
                handle, "INSERT INTO deleted_rows (load_id, row_count, superseded_count) VALUES (?, ?, ?)");
        missingByLoad.forEach(
                (load, missing) -> deleted.add(newId.applyAsLong(load), missing.deleted(), missing.superseded()));
        deleted.execute();
        TableVersion.lock(handle, clone.id());
        handle.execute(
                "UPDATE table_versions SET next_row_id = ?, has_inserted_rows = ? WHERE table_id = ?",
                nextRowId,
                hasInsertedRows ? 1 : 0,
                clone.id());
    }

    private void count(LoadRanges.LoadedRows rows) {
        if (rows.visibleRows() > 0) {
            rowsByLoad.merge(rows.loadId(), rows.visibleRows(), Long::sum);
            if (rows.updated()) {
                updatedLoads.add(rows.loadId());
            }
        }
    }

    /** The table's own record of a file will do, unless the file has been loaded again since the version. */
    private void findFiles(Handle handle, long generation, long version, boolean isCurrent) {
        Map<String, Long> lastLoads = new HashMap<>();
        Set<Long> loadsWithRows = new HashSet<>();
        handle.select("""
                SELECT location, first_row_id, row_count, load_id, version FROM load_ranges JOIN loads ON id = load_id
                WHERE generation = ? ORDER BY first_row_id""", generation)
                .map((row, context) -> Map.entry(
                        row.getString(1), new Range(row.getLong(2), row.getLong(3), row.getLong(4), row.getLong(5))))
                .forEach(line -> {
                    Range range = line.getValue();
                    loadsWithRows.add(range.loadId());
                    if (range.version() <= version) {
                        ranges.add(range);
                        lastLoads.put(line.getKey(), range.loadId());
                    }
                });
        LoadedFiles.ofGeneration(handle, source.name(), generation).forEach((location, file) -> {
            Long last = lastLoads.get(location);
            if (loadsWithRows.contains(file.loadId())
                    ? Objects.equals(last, file.loadId())
                    : isCurrent || last == null) {
                files.put(location, file);
            }
        });
        lastLoads.forEach((location, loadId) ->
                files.computeIfAbsent(location, absent -> fromHistory(handle, loadId, loadsWithRows)));
    }

    /** The record that a load left of its file. The history does not say whether its last record gave a row. */
    private static LoadedFile fromHistory(Handle handle, long loadId, Set<Long> loadsWithRows) {
        Load load = LoadHistory.byId(handle, loadId).load();
        LoadedFile.Progress progress = handle.select(
                        "SELECT first_load_id, record_count, rows_loaded FROM resumed_loads JOIN loads ON id = first_load_id WHERE load_id = ?",
                        loadId)
                .map((row, context) -> new LoadedFile.Progress(
                        row.getLong(1),
                        row.getLong(2),
                        LoadedFile.Progress.UNKNOWN,
                        loadsWithRows.contains(row.getLong(1)) || row.getLong(3) == 0))
                .findOne()
                .orElse(new LoadedFile.Progress(loadId, load.rows().parsed(), LoadedFile.Progress.UNKNOWN, true));
        return new LoadedFile(loadId, 0, load.version(), progress);
    }

    private void addLoadsOf(Handle handle, LoadedFile file) {
        long first = file.progress().firstLoadId();
        rowsByLoad.putIfAbsent(first, 0L);
        if (first != file.loadId()) {
            handle.select(
                            "SELECT load_id FROM resumed_loads WHERE first_load_id = ? AND load_id <= ?",
                            first,
                            file.loadId())
                    .mapTo(long.class)
                    .forEach(load -> {
                        rowsByLoad.putIfAbsent(load, 0L);
                        firstLoadsByResumed.put(load, first);
                    });
        }
    }

    private static LoadedFile inClone(LoadedFile file, Table clone, LongUnaryOperator newId) {
        LoadedFile.Progress progress = file.progress();
        return new LoadedFile(
                newId.applyAsLong(file.loadId()),
                clone.generation(),
                file.version(),
                new LoadedFile.Progress(
                        newId.applyAsLong(progress.firstLoadId()),
                        progress.records(),
                        newId.applyAsLong(progress.lastRowLoadId()),
                        progress.isWhole()));
    }
}
