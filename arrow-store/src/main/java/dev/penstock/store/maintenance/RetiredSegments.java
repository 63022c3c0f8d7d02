package dev.penstock.store.maintenance;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.segments.Warehouse;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Segments that have left their table, and are kept only for the queries that began before that. */
final class RetiredSegments {
    private static final int SEGMENTS_PER_PAGE = 200;
    private static final int RUNS_PER_WRITE = 20_000;

    private record Retired(long id, String key, long bytes, long runs, long retiredAt) {}

    private final Catalog catalog;
    private final Warehouse warehouse;

    RetiredSegments(Catalog catalog, Warehouse warehouse) {
        this.catalog = catalog;
        this.warehouse = warehouse;
    }

    long bytes() {
        return catalog.read(handle -> handle.select(
                        "SELECT coalesce(sum(byte_count), 0) FROM segments WHERE retired_at IS NOT NULL")
                .mapTo(long.class)
                .one());
    }

    boolean existOf(QualifiedName table) {
        return catalog.read(handle -> handle.select(
                        "SELECT 1 FROM segments WHERE retired_at IS NOT NULL AND table_name = ? LIMIT 1",
                        table.toString())
                .mapTo(int.class)
                .findOne()
                .isPresent());
    }

    /**
     * Deletes those that were retired at least so long ago, each file before its record. One that cannot be deleted
     * fails this only after the others are gone.
     *
     * @param table null for all. A segment whose table's name was not recorded counts as every table's
     */
    Removed remove(Duration age, @Nullable QualifiedName table) throws IOException {
        long until = catalog.read(
                        handle -> handle.select("SELECT " + catalog.dialect().now())
                                .mapTo(long.class)
                                .one())
                - age.toMillis();
        Removed removed = Removed.NOTHING;
        IOException failure = null;
        for (List<Retired> page = page(0, 0, until, table); !page.isEmpty(); ) {
            List<Retired> deleted = new ArrayList<>();
            for (Retired segment : page) {
                try {
                    warehouse.delete(segment.key());
                    deleted.add(segment);
                    removed = removed.plusFile(segment.bytes());
                } catch (IOException e) {
                    failure = e;
                }
            }
            forget(deleted);
            Retired last = page.get(page.size() - 1);
            page = page(last.retiredAt(), last.id(), until, table);
        }
        if (failure != null) {
            throw failure;
        }
        return removed;
    }

    private List<Retired> page(long afterTime, long afterId, long until, @Nullable QualifiedName table) {
        return catalog.read(handle -> handle.createQuery("""
                        SELECT id, path, byte_count, run_count, retired_at FROM segments
                        WHERE retired_at BETWEEN :time AND :until AND (retired_at > :time OR id > :id)
                            AND (:table = '' OR table_name IN (:table, ''))
                        ORDER BY retired_at, id LIMIT :limit""")
                .bind("time", afterTime)
                .bind("id", afterId)
                .bind("until", until)
                .bind("table", Objects.toString(table, ""))
                .bind("limit", SEGMENTS_PER_PAGE)
                .map((row, context) ->
                        new Retired(row.getLong(1), row.getString(2), row.getLong(3), row.getLong(4), row.getLong(5)))
                .list());
    }

    /** In writes that are short, since loads wait for each. */
    private void forget(List<Retired> deleted) {
        for (Iterator<Retired> rest = deleted.iterator(); rest.hasNext(); ) {
            List<Long> ids = new ArrayList<>();
            for (long runs = 0; runs < RUNS_PER_WRITE && rest.hasNext(); ) {
                Retired segment = rest.next();
                ids.add(segment.id());
                runs += segment.runs();
            }
            catalog.write(handle -> handle.createUpdate("DELETE FROM row_runs WHERE segment_id IN (<ids>)")
                            .bindList("ids", ids)
                            .execute()
                    + handle.createUpdate("DELETE FROM segments WHERE id IN (<ids>)")
                            .bindList("ids", ids)
                            .execute());
        }
    }
}
