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

/** Checks the LIMIT of a SHOW statement. */
final class ShowLimit {
    private ShowLimit() {}

    static long of(@Nullable Long stated, long byDefault, long max) {
        if (stated != null && stated > max) {
            throw SqlException.invalid("The LIMIT of this statement is at most " + Quantities.count(max, "row") + ".");
        }
        return stated == null ? byDefault : stated;
    }

}
