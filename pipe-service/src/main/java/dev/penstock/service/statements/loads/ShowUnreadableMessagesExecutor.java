package dev.penstock.service.statements.loads;

import static java.nio.charset.StandardCharsets.UTF_8;
import dev.penstock.expressions.names.Names;
import dev.penstock.objectstore.access.Location;
import dev.penstock.query.rows.ResultBatches;
import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.pipes.PipeState;
import dev.penstock.service.pipes.PipeStatus;
import dev.penstock.service.pipes.PipeStatuses;
import dev.penstock.service.pipes.ReadyPipe;
import dev.penstock.service.runtime.Quantities;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.history.HistoryFilter;
import dev.penstock.store.history.HistoryLine;
import dev.penstock.store.queue.UnreadableMessages;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.types.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Executes SHOW UNREADABLE MESSAGES: the events that a listener received and could not parse. */
public record ShowUnreadableMessagesExecutor(TableStore store) {
    /** Small, because each message may be a megabyte long. */
    private static final long MAX_MESSAGES = 100;

    public Result execute(Statement.ShowUnreadableMessages show) {
        ResultBatches rows = new ResultTable<UnreadableMessages.Kept>()
                .moment("received_at", UnreadableMessages.Kept::received)
                .text("listener", UnreadableMessages.Kept::listener)
                .text("source", UnreadableMessages.Kept::source)
                .text("reason", UnreadableMessages.Kept::reason)
                .text("body", message -> new String(message.body(), UTF_8))
                .of(store.unreadableMessages().newest(ShowLimit.of(show.limit(), MAX_MESSAGES, MAX_MESSAGES)));
        return Result.of(rows);
    }

}
