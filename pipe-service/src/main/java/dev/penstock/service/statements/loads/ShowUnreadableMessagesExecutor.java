package dev.penstock.service.statements.loads;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.query.rows.ResultBatches;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.queue.UnreadableMessages;
import dev.penstock.store.tables.TableStore;

/** Executes SHOW UNREADABLE MESSAGES: the events that a listener received and could not parse. */
public record ShowUnreadableMessagesExecutor(TableStore store) {
    /** Small, because each message may be a megabyte long. */
    private static final long MAX_MESSAGES = 100;

    public Result execute(Statement.ShowUnreadableMessages show) {
        ResultBatches rows = new ResultTable<UnreadableMessages.Kept>()
                .timestamp("received_at", UnreadableMessages.Kept::received)
                .text("listener", UnreadableMessages.Kept::listener)
                .text("source", UnreadableMessages.Kept::source)
                .text("reason", UnreadableMessages.Kept::reason)
                .text("body", message -> new String(message.body(), UTF_8))
                .of(store.unreadableMessages().newest(ShowLimit.of(show.limit(), MAX_MESSAGES, MAX_MESSAGES)));
        return Result.of(rows);
    }
}
