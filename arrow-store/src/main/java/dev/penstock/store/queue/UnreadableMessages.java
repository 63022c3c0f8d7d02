package dev.penstock.store.queue;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.SqlBatch;
import java.time.Instant;
import java.util.List;

/** Stores the messages that a listener could not parse, for SHOW UNREADABLE MESSAGES. */
public final class UnreadableMessages {
    public record Kept(String listener, String source, String reason, byte[] body, Instant received) {}

    private final Catalog catalog;

    public UnreadableMessages(Catalog catalog) {
        this.catalog = catalog;
    }

    public void keep(List<Kept> messages) {
        if (messages.isEmpty()) {
            return;
        }
        catalog.write(handle -> {
            SqlBatch rows = new SqlBatch(
                    handle,
                    "INSERT INTO unreadable_messages (listener, source, reason, body, received_at) VALUES (?, ?, ?, ?, ?)");
            messages.forEach(kept -> rows.add(
                    kept.listener(),
                    kept.source(),
                    kept.reason(),
                    kept.body(),
                    kept.received().toEpochMilli()));
            return rows.execute();
        });
    }

    public List<Kept> newest(long limit) {
        return catalog.read(handle -> handle.select(
                        "SELECT listener, source, reason, body, received_at FROM unreadable_messages ORDER BY id DESC LIMIT ?",
                        limit)
                .map((row, context) -> new Kept(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        row.getBytes(4),
                        Instant.ofEpochMilli(row.getLong(5))))
                .list());
    }
}
