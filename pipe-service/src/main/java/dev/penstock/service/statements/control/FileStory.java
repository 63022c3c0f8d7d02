package dev.penstock.service.statements.control;

import dev.penstock.copy.binding.Options;
import dev.penstock.copy.plan.FileSelection;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.query.rows.Rows;
import dev.penstock.service.engine.Engine;
import dev.penstock.service.engine.Quantities;
import dev.penstock.service.pipes.CompiledPipes;
import dev.penstock.service.pipes.KnownFiles;
import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.pipes.PipeState;
import dev.penstock.service.pipes.PipeStatus;
import dev.penstock.service.pipes.PipeStatuses;
import dev.penstock.service.pipes.ReadyPipe;
import dev.penstock.service.statements.loads.FileNames;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.StagePath;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.history.HistoryLine;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.LoadedFile;
import dev.penstock.store.history.RowCounts;
import dev.penstock.store.queue.QueuedFile;
import dev.penstock.store.queue.SetAsideFiles.SetAside;
import dev.penstock.store.tables.TableStore;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** EXPLAIN FILE: what each pipe has done with one file and why, and what statements have. */
final class FileStory {
    /** What is not a status of the history, in the order of how near it comes to one. */
    private enum Verdict {
        PAUSED,
        NOT_YET_SEEN,
        OLDER_THAN_PIPE,
        NOT_FOUND,
        PIPE_STOPPED,
        PATTERN_MISSED,
        NOT_DATA,
        OUTSIDE_LOCATION
    }

    private record Finding(Enum<?> status, @Nullable Instant at, String explanation) {
        Finding(Verdict verdict, String explanation) {
            this(verdict, null, explanation);
        }

        int rank() {
            return status instanceof Verdict verdict ? List.of(Verdict.values()).indexOf(verdict) : -1;
        }
    }

    private record Line(@Nullable String pipe, @Nullable String table, Finding finding) {}

    private final Location file;
    private final TableStore store;
    private final Definitions definitions;
    private final List<PipeStatus> statuses;
    private final CompiledPipes pipes;
    private final List<HistoryLine> history;

    private FileStory(Location file, Engine engine, PipeRegistry registry) {
        this.file = file;
        this.store = engine.store();
        this.definitions = store.definitions().current();
        this.statuses = new PipeStatuses(engine, registry).all();
        this.pipes = registry.current();
        this.history = store.history().ofFile(file.toString());
    }

    static FileStory of(StagePath path, Namespace namespace, Engine engine, PipeRegistry registry) {
        String local = Location.Scheme.FILE.prefix();
        Location file;
        if (path instanceof StagePath.Url url
                && url.url().regionMatches(true, 0, local, 0, local.length())
                && url.url().indexOf(0) < 0) {
            file = Location.parse(local
                    + engine.settings()
                            .folders()
                            .base()
                            .resolve(url.url().substring(local.length()))
                            .normalize());
        } else {
            file = engine.stages()
                    .resolve(
                            path,
                            new Options(List.of(), ""),
                            namespace,
                            engine.store().definitions().current())
                    .location();
        }
        return new FileStory(file, engine, registry);
    }

    Result tell() {
        List<Line> lines = new ArrayList<>();
        Set<String> tablesTold = new HashSet<>();
        for (PipeStatus status : statuses) {
            ReadyPipe pipe = pipes.ready().get(status.name());
            if (pipe == null) {
                lines.add(new Line(
                        status.name().toString(),
                        null,
                        new Finding(
                                Verdict.PIPE_STOPPED,
                                "The pipe loads nothing until its statement compiles again: " + status.reason())));
            } else if (pipe.takes(file)) {
                lines.add(new Line(pipe.name().toString(), pipe.table().toString(), taken(pipe, status)));
                tablesTold.add(pipe.table().toString());
            } else {
                lines.add(new Line(pipe.name().toString(), pipe.table().toString(), passedOver(pipe)));
            }
        }
        // What a COPY has done, or a pipe that has since moved or gone.
        history.stream()
                .filter(line -> tablesTold.add(line.table()))
                .forEach(line -> lines.add(new Line(line.pipe(), line.table(), fromHistory(line))));
        lines.sort(Comparator.comparingInt(line -> line.finding().rank()));
        Rows rows = new ResultTable<Line>()
                .text("pipe", Line::pipe)
                .text("table", Line::table)
                .text("status", line -> line.finding().status().name())
                .moment("at", line -> line.finding().at())
                .text("explanation", line -> line.finding().explanation())
                .of(lines);
        return new Result(
                rows,
                lines.isEmpty() ? List.of("There are no pipes, and no COPY has loaded " + file + ".") : List.of());
    }

    private Finding passedOver(ReadyPipe pipe) {
        FileSelection files = pipe.plan().files();
        if (!files.isInside(file)) {
            return new Finding(
                    Verdict.OUTSIDE_LOCATION,
                    "The pipe takes files that start with "
                            + FileNames.display(files.location().toString(), definitions) + ".");
        }
        if (files.isData(file) && !files.covers(file)) {
            return new Finding(
                    Verdict.PATTERN_MISSED,
                    "The pattern '" + files.pattern() + "' must match all of '" + files.testedPath(file)
                            + "', and does not.");
        }
        return new Finding(
                Verdict.NOT_DATA,
                "Pipes pass over folder markers, _SUCCESS, names that start with a dot, _temporary/, processing-failed/"
                        + " and, in a folder, *.tmp and *.part. Rename it, or load it with COPY INTO.");
    }

    private Finding taken(ReadyPipe pipe, PipeStatus status) {
        Optional<QueuedFile> queued = store.waiting().find(pipe.name(), file.toString());
        if (queued.isPresent()) {
            return waiting(queued.get(), status);
        }
        KnownFiles known = KnownFiles.lookUp(store, pipe, List.of(file.toString()));
        Optional<Finding> last = lastKnown(pipe, known);
        Optional<ObjectInfo> present;
        try {
            present = pipe.source().stat(file.key());
        } catch (IOException e) {
            String unknown = "Its present state cannot be looked up: " + e.getMessage();
            return last.map(finding ->
                            new Finding(finding.status(), finding.at(), finding.explanation() + " " + unknown))
                    .orElse(new Finding(Verdict.NOT_YET_SEEN, "The pipe has not heard of it. " + unknown));
        }
        if (present.isEmpty()) {
            return last.or(() -> newest(pipe, LoadStatus.MISSING))
                    .orElse(new Finding(
                            Verdict.NOT_FOUND,
                            "The pipe would take " + file + ", but there is no such file. Check its name with LIST."));
        }
        KnownFiles.Standing standing =
                known.standing(file.toString(), present.get().etag());
        if (last.isPresent() && (standing == KnownFiles.Standing.SETTLED || standing == KnownFiles.Standing.OLDER)) {
            return last.get();
        }
        return new Finding(
                Verdict.NOT_YET_SEEN,
                present.get().modified(),
                notYetSeen(pipe.definition())
                        + last.map(finding -> " An earlier version is " + finding.status() + ".")
                                .orElse(""));
    }

    private static Finding waiting(QueuedFile queued, PipeStatus pipe) {
        if (queued.claimed()) {
            return new Finding(LoadStatus.LOADING, queued.arrived(), "It is being loaded now.");
        }
        if (pipe.state() == PipeState.PAUSED) {
            return new Finding(
                    Verdict.PAUSED,
                    queued.arrived(),
                    "It is queued, and the pipe is paused. ALTER PIPE " + pipe.name() + " RESUME loads it.");
        }
        String reason = queued.trouble() != null ? queued.trouble() : pipe.reason();
        return new Finding(
                LoadStatus.QUEUED,
                queued.arrived(),
                "It waits in a queue of " + Quantities.count(pipe.backlog().files(), "file") + "."
                        + (reason == null ? "" : " " + reason));
    }

    private static String notYetSeen(Pipe pipe) {
        if (!pipe.autoIngest()) {
            return "The pipe has no AUTO_INGEST, so it loads the file only on ALTER PIPE " + pipe.name() + " REFRESH.";
        }
        return "No event has told of it as it is now. "
                + (pipe.sweepMillis() == 0 ? "The listing at the next start" : "The next listing")
                + " will queue it, or ALTER PIPE " + pipe.name() + " REFRESH at once.";
    }

    private Optional<Finding> lastKnown(ReadyPipe pipe, KnownFiles known) {
        SetAside aside = known.setAside().get(file.toString());
        if (aside == null) {
            return Optional.ofNullable(known.loaded().get(file.toString()))
                    .map(loaded -> fromHistory(store.history().line(loaded.loadId())));
        }
        return switch (aside.reason()) {
            case OLDER ->
                Optional.of(new Finding(
                        Verdict.OLDER_THAN_PIPE,
                        "It was there before the pipe. ALTER PIPE " + pipe.name()
                                + " REFRESH loads it, as does backfill."));
            case SKIPPED -> newest(pipe, LoadStatus.SKIPPED);
            case HELD -> newest(pipe, LoadStatus.HELD);
            case FAILED, UNREADABLE, RELOAD_FAILED -> newest(pipe, LoadStatus.LOAD_FAILED);
        };
    }

    private Optional<Finding> newest(ReadyPipe pipe, LoadStatus status) {
        return history.stream()
                .filter(line -> line.load().status() == status)
                .filter(line -> pipe.name().toString().equals(line.pipe())
                        || (status == LoadStatus.SKIPPED
                                && line.table().equals(pipe.table().toString())))
                .findFirst()
                .map(this::fromHistory);
    }

    private Finding fromHistory(HistoryLine line) {
        Load load = line.load();
        String error = load.error() == null ? "" : load.error().describe();
        String explanation = switch (load.status()) {
            case LOADED, PARTIALLY_LOADED -> loaded(line) + (error.isEmpty() ? "" : " The first error: " + error);
            case LOAD_FAILED ->
                error
                        + (line.pipe() == null
                                ? ""
                                : " A corrected file loads by itself; ALTER PIPE can RETRY or SKIP this one.");
            case SKIPPED ->
                error.isEmpty()
                        ? "ALTER PIPE has skipped it. RELOAD with its name in FILES loads it after all."
                        : error;
            default -> error;
        };
        return new Finding(load.status(), line.finished(), explanation);
    }

    private String loaded(HistoryLine line) {
        RowCounts rows = line.load().rows();
        QualifiedName name = new QualifiedName(SqlParser.parseName(line.table()).parts());
        LoadedFile loaded =
                store.loadedFiles().find(name, List.of(file.toString())).get(file.toString());
        long deleted = store.segments().deletedRows(line.load().id());
        boolean stillThere = loaded != null
                && definitions
                        .find(Table.class, name)
                        .filter(table -> table.generation() == loaded.generation())
                        .isPresent();
        return (line.pipe() == null ? "A COPY" : "Pipe " + line.pipe()) + " loaded "
                + Quantities.count(rows.loaded(), "row")
                + (rows.rejected() > 0 ? " and rejected " + rows.rejected() + "." : ".")
                + (deleted > 0 ? " DELETE has since removed " + deleted + "." : "")
                + (stillThere
                        ? ""
                        : " The table has been emptied, replaced or dropped since. A COPY, or a RELOAD of the pipe, loads the file again.");
    }
}
