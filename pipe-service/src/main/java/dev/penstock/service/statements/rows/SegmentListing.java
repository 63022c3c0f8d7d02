package dev.penstock.service.statements.rows;

import dev.penstock.copy.workers.MemoryBudget;
import dev.penstock.copy.workers.Reservation;
import dev.penstock.expressions.names.Names;
import dev.penstock.objectstore.access.Location;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.maintenance.Rewrite;
import dev.penstock.store.segments.Segment;
import dev.penstock.store.tables.TableStore;
import java.time.Duration;
import java.util.List;

/** SHOW SEGMENTS, which lists files that a reader outside Penstock can take for the table. */
public record SegmentListing(TableStore store, MemoryBudget budget, Duration queryTimeout) {
    /** An outside reader has as long as a query would, and this much more, before a file that it was shown may go. */
    private static final Duration READ_MARGIN = Duration.ofMinutes(1);

    public Result execute(Statement.ShowSegments show, Namespace namespace) {
        Table table = Names.resolve(
                Table.class, show.table(), namespace, store.definitions().current());
        try (Reservation memory = budget.reserveForRewrite(Rewrite.MEMORY_BYTES)) {
            return new Result(
                    new ResultTable<Segment>()
                            .text("path", segment -> openable(store.warehouse().locate(segment)))
                            .number("rows", Segment::rows)
                            .number("bytes", Segment::bytes)
                            .of(store.rewriter().filesToShow(table.name(), queryTimeout.plus(READ_MARGIN))),
                    List.of());
        }
    }

    private static String openable(Location segment) {
        return segment.scheme() == Location.Scheme.FILE ? "/" + segment.key() : segment.toString();
    }
}
