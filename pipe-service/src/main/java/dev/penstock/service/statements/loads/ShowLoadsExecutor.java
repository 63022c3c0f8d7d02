package dev.penstock.service.statements.loads;

import dev.penstock.expressions.names.Names;
import dev.penstock.objectstore.access.Location;
import dev.penstock.query.rows.ResultBatches;
import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.pipes.PipeState;
import dev.penstock.service.pipes.PipeStatus;
import dev.penstock.service.pipes.PipeStatuses;
import dev.penstock.service.pipes.ReadyPipe;
import dev.penstock.service.runtime.HumanText;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.history.HistoryFilter;
import dev.penstock.store.history.HistoryLine;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.types.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Executes SHOW LOADS: the queued files and the load history, newest first. */
public record ShowLoadsExecutor(TableStore store, PipeRegistry pipes) {
    private static final long DEFAULT_ROWS = 10_000;
    private static final long MAX_ROWS = 100_000;

    public Result execute(Statement.ShowLoads show, Namespace namespace) {
        long limit = ShowLimit.of(show.limit(), DEFAULT_ROWS, MAX_ROWS);
        QualifiedName table = show.table() == null ? null : Names.qualify(Table.class, show.table(), namespace);
        QualifiedName pipe = show.pipe() == null ? null : Names.qualify(Pipe.class, show.pipe(), namespace);
        List<ReadyPipe> shown = pipes.refresh().ready().values().stream()
                .filter(ready ->
                        (table == null || table.equals(ready.table())) && (pipe == null || pipe.equals(ready.name())))
                .toList();
        Map<QualifiedName, QualifiedName> tablesByPipe =
                shown.stream().collect(Collectors.toMap(ReadyPipe::name, ReadyPipe::table));
        List<HistoryLine> lines = LoadSearch.isNeededBy(show)
                ? new LoadSearch(store, show).find(HistoryFilter.ALL.of(table, pipe), tablesByPipe, limit + 1)
                : store.loads(table, pipe, tablesByPipe, limit + 1);
        boolean unknown =
                lines.isEmpty() && store.loads(table, pipe, Map.of(), 1).isEmpty();
        // The history outlives tables and pipes, so a missing one is an error only if it has no history either.
        if (unknown && show.table() != null) {
            Names.resolve(
                    Table.class, show.table(), namespace, store.definitions().current());
        } else if (unknown && show.pipe() != null) {
            Names.resolve(
                    Pipe.class, show.pipe(), namespace, store.definitions().current());
        }

        Definitions definitions = store.definitions().current();
        List<String> notices = stoppedPipeNotices(shown, pipe);
        if (show.limit() == null && lines.size() > limit) {
            notices.add("These are the newest " + HumanText.count(limit, "load") + ". A LIMIT shows more.");
        }
        ResultBatches rows = new ResultTable<HistoryLine>()
                .text("file", line -> FileNames.display(line.load().location(), definitions))
                .text("status", line -> line.load().status().name())
                .number("rows_loaded", line -> line.load().rows().loaded())
                .number("rows_rejected", line -> line.load().rows().rejected())
                .number("bytes", line -> line.load().version().size())
                .text("table", HistoryLine::table)
                .text("pipe", HistoryLine::pipe)
                .timestamp("arrived_at", line -> line.load().arrived())
                .timestamp("finished_at", HistoryLine::finished)
                .text(
                        "notes",
                        line -> line.load().notes().isEmpty()
                                ? null
                                : line.load().notes())
                .text(
                        "error",
                        line -> line.load().error() == null
                                ? null
                                : line.load().error().describe())
                .number(
                        "load_id",
                        line -> line.finished() == null ? null : line.load().id())
                .text("stage_path", line -> stagePath(line.load().location(), definitions))
                .column("is_current", new ColumnType.Bool(), HistoryLine::current)
                .of(lines.subList(0, (int) Math.min(limit, lines.size())));
        return new Result(rows, notices);
    }

    /** A notice for each relevant pipe that is not running, which explains why its files stay queued. */
    private List<String> stoppedPipeNotices(List<ReadyPipe> shown, @Nullable QualifiedName pipe) {
        List<String> notices = new ArrayList<>();
        for (PipeStatus status : new PipeStatuses(store, pipes).all()) {
            boolean relevant = pipes.current().broken().containsKey(status.name())
                    ? pipe == null || pipe.equals(status.name())
                    : shown.stream().anyMatch(ready -> ready.name().equals(status.name()));
            if (relevant && status.state() != PipeState.RUNNING) {
                notices.add("Pipe " + status.name()
                        + (status.state() == PipeState.PAUSED ? " is paused." : " is held up: " + status.reason()));
            }
        }
        return notices;
    }

    /** The {@code @stage/path} of a file in a named internal stage, or null for any other file. */
    private static @Nullable String stagePath(String location, Definitions definitions) {
        return definitions.all(Stage.class).stream()
                .filter(stage -> stage.internal() && location.startsWith(stage.url()))
                .findFirst()
                .map(stage ->
                        "@" + stage.name() + "/" + Location.parse(location).key())
                .orElse(null);
    }
}
