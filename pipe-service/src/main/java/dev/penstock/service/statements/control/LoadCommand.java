package dev.penstock.service.statements.control;

import dev.penstock.expressions.names.Options;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.service.pipes.ReadyPipe;
import dev.penstock.service.statements.session.Result;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.sql.tree.Statement.PipeCommand.Verb;
import dev.penstock.store.files.FileRecords;
import dev.penstock.store.files.PipeCommands.Version;
import dev.penstock.store.history.HistoryFilter;
import dev.penstock.store.history.HistoryLine;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.LoadedFile;
import dev.penstock.store.queue.Announcement;
import dev.penstock.store.queue.SetAsideFiles.Reason;
import dev.penstock.store.queue.SetAsideFiles.SetAside;
import dev.penstock.store.tables.TableStore;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * ALTER PIPE's RETRY, RELOAD or SKIP with a LOAD_ID. It acts on the version of the file that this line of the history
 * is about, and refuses if the line no longer stands.
 */
record LoadCommand(TableStore store, PipePaths paths, Verb verb, long loadId, boolean dryRun) {
    /** Empty if the statement has no LOAD_ID. */
    static Optional<LoadCommand> read(TableStore store, PipePaths paths, Statement.PipeCommand order) {
        if (order.verb() == Verb.REFRESH) {
            return Optional.empty();
        }
        Options options = new Options(order.options(), order.verb() + " with LOAD_ID");
        return options.parsed("LOAD_ID", LoadCommand::parseId).map(id -> {
            boolean dryRun = options.flag("DRY_RUN").orElse(false);
            options.finish();
            return new LoadCommand(store, paths, order.verb(), id, dryRun);
        });
    }

    Result run() {
        String location = line().load().location();
        // Read before the line is checked, so that they cannot be of a later version.
        FileRecords records = pipe().recordsOf(List.of(location), store);
        HistoryLine line = line();
        Load load = line.load();
        if (!line.current()) {
            throw refusal(load, "has been settled or replaced since that load");
        }
        Runnable action = switch (verb) {
            case SKIP -> skip(load, records);
            case RETRY -> retry(load, records);
            case RELOAD, REFRESH -> reload(load, records);
        };
        if (!dryRun) {
            action.run();
        }
        CommandReport report = new CommandReport(
                paths,
                verb,
                new FileChoice(Set.of(location), pipe().location(), Instant.MIN, Instant.MAX, false, dryRun));
        report.done(location);
        return report.finish(false);
    }

    private HistoryLine line() {
        return store.history().stream(HistoryFilter.ALL.of(null, pipe().name()).ids(loadId, loadId))
                .findFirst()
                .orElseThrow(() -> SqlException.invalid("No load of pipe " + pipe().name() + " has the LOAD_ID "
                        + loadId + ". SHOW LOADS gives each one's."));
    }

    /** The ETag of the line's version. The history keeps the first, and a move or a restore gives a staged file another. */
    private static String etagOf(Load load, FileRecords records) {
        SetAside aside = records.setAside().get(load.location());
        LoadedFile loaded = records.loaded().get(load.location());
        String first = load.version().etag();
        return switch (load.status()) {
            case LOAD_FAILED, HELD -> aside == null ? first : aside.etag();
            case SKIPPED -> records.skipped().getOrDefault(load.location(), first);
            default ->
                loaded != null && loaded.loadId() == load.id()
                        ? loaded.version().etag()
                        : first;
        };
    }

    private Runnable skip(Load load, FileRecords records) {
        if (load.status() != LoadStatus.LOAD_FAILED && load.status() != LoadStatus.HELD) {
            throw refusal(load, "is " + load.status() + ", not failed or held");
        }
        List<Version> version =
                List.of(new Version(load.location(), load.version().size(), etagOf(load, records)));
        // With a time of 0 nothing leaves the queue, where a corrected version may be waiting.
        return () ->
                store.pipeCommands().skip(pipe().definition(), pipe().plan().table(), pipe().source(), version, 0);
    }

    private Runnable retry(Load load, FileRecords records) {
        if (load.status() == LoadStatus.SKIPPED) {
            return () -> store.pipeCommands().undoSkip(pipe().table(), announcement(load));
        }
        if (load.status() != LoadStatus.LOAD_FAILED) {
            throw refusal(load, "is " + load.status() + ", not failed or skipped");
        }
        SetAside aside = records.setAside().get(load.location());
        return aside != null && aside.reason() == Reason.RELOAD_FAILED ? reload(load, records) : requeue(load);
    }

    /** A reload reads the file's present content, so that must be the line's, both now and at its turn. */
    private Runnable reload(Load load, FileRecords records) {
        Location file = Location.parse(load.location());
        if (!pipe().takes(file)) {
            throw refusal(load, "is no longer covered by the pipe");
        }
        ObjectInfo present;
        try {
            present = pipe().lookUp(file).orElseThrow(() -> refusal(load, "is no longer there"));
        } catch (IOException e) {
            throw SqlException.invalid("Nothing was done. " + e.getMessage());
        }
        String etag = etagOf(load, records);
        if (!etag.isEmpty() && !pipe().source().isSameOrCopy(etag, present.etag())) {
            throw refusal(load, "has been written again since that load");
        }
        return () -> store.pipeCommands().reloadVersion(pipe().table(), announcement(load), present.etag());
    }

    private Runnable requeue(Load load) {
        return () -> store.pipeCommands().requeue(pipe().name(), pipe().table(), List.of(announcement(load)), false);
    }

    private Announcement announcement(Load load) {
        return new Announcement(pipe().name(), load.location(), -1, Instant.now());
    }

    private SqlException refusal(Load load, String reason) {
        return SqlException.invalid("Nothing was done: '" + paths.display(load.location()) + "' " + reason
                + ". EXPLAIN FILE tells how it stands now.");
    }

    private ReadyPipe pipe() {
        return paths.pipe();
    }

    private static long parseId(String text) {
        if (!text.matches("[0-9]{1,18}")) {
            throw new IllegalArgumentException("It takes a load_id of SHOW LOADS.");
        }
        return Long.parseLong(text);
    }
}
