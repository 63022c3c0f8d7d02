package dev.penstock.store.maintenance;

import static java.util.Objects.requireNonNull;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.Lookup;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.segments.Warehouse;
import dev.penstock.store.versions.ReaderPins;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Deletes the segments that no version of their table needs any more, once no reader does either. */
final class RetiredSegments {
    private static final int SEGMENTS_PER_PAGE = 200;

    private record Retired(long id, String key, long bytes, long tableId, long revision) {}

    private final Catalog catalog;
    private final Warehouse warehouse;
    private final ReaderPins pins;

    RetiredSegments(Catalog catalog, Warehouse warehouse, ReaderPins pins) {
        this.catalog = catalog;
        this.warehouse = warehouse;
        this.pins = pins;
    }

    long bytes() {
        return catalog.read(handle -> handle.select(
                        "SELECT coalesce(sum(byte_count), 0) FROM table_segments WHERE retired_revision IS NOT NULL")
                .mapTo(long.class)
                .one());
    }

    boolean existOf(QualifiedName table) {
        return catalog.read(handle -> handle.select(
                        "SELECT 1 FROM table_segments WHERE retired_revision IS NOT NULL AND table_name = ? LIMIT 1",
                        table.toString())
                .mapTo(int.class)
                .findOne()
                .isPresent());
    }

    void removeUnpinned() throws IOException {
        remove(null, page -> {
            Map<Long, Long> lowest =
                    pins.lowest(page.stream().map(Retired::tableId).collect(Collectors.toSet()));
            // SHOW SEGMENTS marks its files before it closes its pin, so the marks are read after the pins.
            Set<Long> shown = shown(page);
            return page.stream()
                    .filter(segment -> !shown.contains(segment.id())
                            && segment.revision() <= requireNonNull(lowest.get(segment.tableId())))
                    .toList();
        });
    }

    /**
     * Deletes them whoever may be reading them.
     *
     * @param table null for all. A segment whose table's name was not recorded counts as every table's
     */
    DeletedFiles removeAll(@Nullable QualifiedName table) throws IOException {
        return remove(table, page -> page);
    }

    /** Deletes each file before its record. One that cannot be deleted fails this only after the others are gone. */
    private DeletedFiles remove(@Nullable QualifiedName table, UnaryOperator<List<Retired>> choose) throws IOException {
        DeletedFiles removed = DeletedFiles.NOTHING;
        IOException failure = null;
        for (List<Retired> page = page(-1, table);
                !page.isEmpty();
                page = page(page.get(page.size() - 1).id(), table)) {
            List<Long> deleted = new ArrayList<>();
            for (Retired segment : choose.apply(page)) {
                try {
                    warehouse.delete(segment.key());
                    deleted.add(segment.id());
                    removed = removed.plusFile(segment.bytes());
                } catch (IOException e) {
                    failure = e;
                }
            }
            forget(deleted);
        }
        if (failure != null) {
            throw failure;
        }
        return removed;
    }

    private List<Retired> page(long afterId, @Nullable QualifiedName table) {
        return catalog.read(handle -> handle.createQuery("""
                SELECT id, path, byte_count, table_id, retired_revision FROM table_segments
                WHERE retired_revision IS NOT NULL AND id > :id AND (:table = '' OR table_name IN (:table, ''))
                ORDER BY id LIMIT :limit""")
                .bind("id", afterId)
                .bind("table", Objects.toString(table, ""))
                .bind("limit", SEGMENTS_PER_PAGE)
                .map((row, context) ->
                        new Retired(row.getLong(1), row.getString(2), row.getLong(3), row.getLong(4), row.getLong(5)))
                .list());
    }

    /** The segments that an outside reader may still be reading. */
    private Set<Long> shown(List<Retired> segments) {
        return catalog.read(handle -> {
            Set<Long> shown = new HashSet<>();
            new Lookup(
                            handle,
                            "SELECT id FROM table_segments WHERE shown_until > "
                                    + catalog.dialect().now() + " AND id IN (<keys>)")
                    .select(segments.stream().map(Retired::id).toList(), row -> shown.add(row.getLong(1)));
            return shown;
        });
    }

    private void forget(List<Long> ids) {
        if (!ids.isEmpty()) {
            catalog.write(handle -> Stream.of(
                            "row_lineage WHERE segment_id", "removed_rows WHERE segment_id", "table_segments WHERE id")
                    .mapToInt(lines -> new Lookup(handle, "DELETE FROM " + lines + " IN (<keys>)").update(ids))
                    .sum());
        }
    }
}
