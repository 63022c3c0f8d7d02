package dev.penstock.store.maintenance;

import dev.penstock.store.catalog.Catalog;
import java.time.Duration;

/** Deletes catalog records whose retention has ended. Each write is short, and looks only at the oldest rows. */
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
