package dev.penstock.service.statements.show;

import dev.penstock.query.rows.ResultBatches;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Stream;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.tables.TableStore;
import java.util.List;

/** The result of SHOW STREAMS and DESCRIBE STREAM. */
record StreamListing(TableStore store) {
    ResultBatches of(List<Stream> streams) {
        Definitions definitions = store.definitions().current();
        return ShowObjectsExecutor.<Stream>inSchema()
                .text("owner", stream -> null)
                .text("comment", Stream::comment)
                .text(
                        "table_name",
                        stream -> stream.table(definitions)
                                .map(Table::name)
                                .orElse(stream.tableName())
                                .toString())
                .text("source_type", stream -> "Table")
                .text("type", stream -> "DELTA")
                .text("stale", stream -> String.valueOf(store.streams().isStale(stream)))
                .text("mode", stream -> stream.appendOnly() ? "APPEND_ONLY" : "DEFAULT")
                .timestamp("stale_after", stream -> null)
                .text(
                        "invalid_reason",
                        stream -> stream.table(definitions).isEmpty() ? "Its table was dropped or replaced." : "N/A")
                .number("lag_seconds", stream -> store.streams().lag(stream).toSeconds())
                .of(streams);
    }
}
