package dev.penstock.store.queue;

import dev.penstock.objectstore.access.ObjectStoreException.Unfinished;
import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.Lookup;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.history.FileVersion;
import dev.penstock.store.history.HistoryLine;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.LocationSearch;
import dev.penstock.store.history.RowCounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Reads the pipes' queues for statuses and listings. It uses indexes, so its cost does not grow with a queue's length.
 */
public final class QueueReader {
    private final Catalog catalog;

    public QueueReader(Catalog catalog) {
        this.catalog = catalog;
    }

    /** How many files each pipe that has any has, by its name. */
    public Map<String, Long> sizes() {
        return catalog.read(QueueReader::sizes);
    }

    public Map<String, Backlog> backlogs() {
        return catalog.read(handle -> {
            Map<String, Backlog> backlogs = new HashMap<>();
            sizes(handle)
                    .forEach((pipe, files) -> backlogs.put(
                            pipe,
                            new Backlog(
                                    files,
                                    first(handle, pipe, ""),
                                    first(handle, pipe, " AND trouble NOT LIKE '" + Unfinished.PREFIX + "%'"))));
            return backlogs;
        });
    }

    public Optional<QueuedFile> find(QualifiedName pipe, String location) {
        return catalog.read(handle -> select(handle, "pipe = ? AND location = ?", pipe.toString(), location).stream()
                .findFirst());
    }

    /** The files whose last try failed and that wait for a retry, a page at a time. */
    public List<QueuedFile> postponed(QualifiedName pipe, long afterId, int limit) {
        return catalog.read(handle -> select(
                handle,
                "pipe = ? AND trouble IS NOT NULL AND id > ? ORDER BY id LIMIT ?",
                pipe.toString(),
                afterId,
                limit));
    }

    /** Those of the files that wait under an order to reload them. */
    public static Set<String> reloading(Handle handle, QualifiedName pipe, List<String> locations) {
        Set<String> found = new HashSet<>();
        new Lookup(
                        handle,
                        "SELECT location FROM queue WHERE pipe = ? AND reload > 0 AND location IN (<keys>)",
                        pipe.toString())
                .select(locations, row -> found.add(row.getString(1)));
        return found;
    }

    /** The newest files in a pipe's queue, as the history shows them. */
    public static List<HistoryLine> newest(Handle handle, QualifiedName pipe, QualifiedName table, long limit) {
        return lines(select(handle, "pipe = ? ORDER BY id DESC LIMIT ?", pipe.toString(), limit), pipe, table);
    }

    /** The newest queued files that match a search. This is the one method that may read the whole queue. */
    public List<HistoryLine> search(QualifiedName pipe, QualifiedName table, LocationSearch search, long limit) {
        String condition = "pipe = ?" + search.andCondition(index -> "?") + " ORDER BY id DESC LIMIT ?";
        List<Object> arguments = new ArrayList<>(List.of(pipe.toString()));
        arguments.addAll(search.patterns());
        arguments.add(limit);
        return lines(catalog.read(handle -> select(handle, condition, arguments.toArray())), pipe, table);
    }

    private static List<HistoryLine> lines(List<QueuedFile> files, QualifiedName pipe, QualifiedName table) {
        return files.stream()
                .map(file -> {
                    LoadStatus status = file.claimed() ? LoadStatus.LOADING : LoadStatus.QUEUED;
                    FileVersion version = FileVersion.unread(Math.max(file.size(), 0), "");
                    String notes = Objects.toString(file.error(), "");
                    Load load =
                            new Load(0, file.location(), status, version, RowCounts.NONE, null, notes, file.arrived());
                    return new HistoryLine(table.toString(), pipe.toString(), load, null, true);
                })
                .toList();
    }

    private static Map<String, Long> sizes(Handle handle) {
        return handle.select("SELECT pipe, files FROM queue_sizes WHERE files > 0")
                .map((row, context) -> Map.entry(row.getString(1), row.getLong(2)))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private static @Nullable QueuedFile first(Handle handle, String pipe, String condition) {
        return select(handle, "pipe = ?" + condition + " ORDER BY id LIMIT 1", pipe).stream()
                .findFirst()
                .orElse(null);
    }

    private static List<QueuedFile> select(Handle handle, String condition, Object... arguments) {
        return handle.select("SELECT " + QueuedFile.COLUMNS + " FROM queue WHERE " + condition, arguments)
                .map((row, context) -> QueuedFile.read(row))
                .list();
    }
}
