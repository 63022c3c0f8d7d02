package dev.penstock.store.maintenance;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.Lookup;
import dev.penstock.store.definitions.DefinitionStore;
import dev.penstock.store.definitions.Table;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Removes the catalog's rows that are kept only for a while. Each write is short, and looks only at the oldest rows. */
final class Expiry {
    private final Catalog catalog;
    private final String now;

    Expiry(Catalog catalog) {
        this.catalog = catalog;
        this.now = catalog.dialect().now();
    }

    void expireRejectedRows(Duration kept) {
        repeat("""
                DELETE FROM rejected_rows WHERE (load_id, row_number) IN (
                    SELECT load_id, row_number
                    FROM (SELECT load_id, row_number FROM rejected_rows ORDER BY load_id, row_number LIMIT 1000) oldest
                    JOIN loads ON loads.id = load_id WHERE finished_at <= %s)""".formatted(ago(kept)));
    }

    /** A COPY's id serves only to find its rejected rows. */
    void expireCopyJobs(Duration kept) {
        String some = " WHERE query_id IN (SELECT query_id FROM copy_jobs WHERE noticed_at %s LIMIT 1000)";
        repeat("UPDATE copy_jobs SET noticed_at = " + now + some.formatted("IS NULL"));
        repeat("DELETE FROM copy_jobs" + some.formatted("<= " + ago(kept)));
    }

    void expireUnreadableMessages(Duration kept) {
        repeat("""
                DELETE FROM unreadable_messages WHERE id IN (
                    SELECT id FROM (SELECT id, received_at FROM unreadable_messages ORDER BY id LIMIT 100) oldest
                    WHERE received_at <= %s)""".formatted(ago(kept)));
    }

    void forgetEndedGenerations(DefinitionStore definitions) {
        List<Long> ended = catalog.read(handle -> {
            Set<Long> generations = new HashSet<>(handle.select("SELECT generation FROM first_leases")
                    .mapTo(long.class)
                    .list());
            definitions.current(handle).all(Table.class).forEach(table -> generations.remove(table.generation()));
            return List.copyOf(generations);
        });
        if (!ended.isEmpty()) {
            catalog.write(handle ->
                    new Lookup(handle, "DELETE FROM first_leases WHERE generation IN (<keys>)").update(ended));
        }
    }

    /** As a subquery, the clock is read once, and so can bound a search of an index. */
    private String ago(Duration age) {
        return "(SELECT " + now + " - " + age.toMillis() + ")";
    }

    private void repeat(String statement) {
        int changed;
        do {
            changed = catalog.write(handle -> handle.execute(statement));
        } while (changed > 0);
    }
}
