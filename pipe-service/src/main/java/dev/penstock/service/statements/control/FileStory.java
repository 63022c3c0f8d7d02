package dev.penstock.service.statements.control;

import dev.penstock.copy.binding.Options;
import dev.penstock.copy.plan.FileSelection;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.query.rows.Rows;
import dev.penstock.service.engine.Engine;
import dev.penstock.service.engine.Quantities;
import dev.penstock.service.pipes.BrokenPipe;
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
import dev.penstock.store.commit.FileRecords;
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
import dev.penstock.store.queue.SetAsideFiles;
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
        Finding and(String more) {
            return more.isEmpty() ? this : new Finding(status, at, explanation + " " + more);
        }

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

    FileStory(Location file, Engine engine, PipeRegistry registry) {
        this.file = file;
        this.store = engine.store();
        this.definitions = store.definitions().current();
        this.statuses = new PipeStatuses(engine, registry).all();
        this.pipes = registry.current();
        this.history = store.history().ofFile(file.toString());
    }

    static Location locate(StagePath path, Namespace namespace, Engine engine) {
        String local = Location.Scheme.FILE.prefix();
        if (path instanceof StagePath.Url url
                && url.url().regionMatches(true, 0, local, 0, local.length())
                && url.url().indexOf(0) < 0) {
            return Location.parse(local
                    + engine.settings()
                            .folders()
                            .base()
                            .resolve(url.url().substring(local.length()))
                            .normalize());
        }
        return engine.stages()
                .resolve(
                        path,
                        new Options(List.of(), ""),
                        namespace,
                        engine.store().definitions().current())
                .location();
    }

    Result tell() {
        List<Line> lines = new ArrayList<>();
        Set<String> tablesTold = new HashSet<>();
        for (PipeStatus status : statuses) {
            ReadyPipe pipe = pipes.ready().get(status.name());
            if (pipe == null) {
                lines.add(new Line(status.name().toString(), null, stopped(status)));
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

    private Finding stopped(PipeStatus status) {
        BrokenPipe broken = pipes.broken().get(status.name());
        return broken != null
                        && !broken.covered().isEmpty()
                        && broken.covered().stream().noneMatch(files -> files.isInside(file))
                ? new Finding(Verdict.OUTSIDE_LOCATION, "The pipe is stopped, and has never covered this file.")
                : new Finding(
                        Verdict.PIPE_STOPPED,
                        "The pipe loads nothing until its statement compiles again: " + status.reason());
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
        FileRecords records = known.records();
        Optional<ObjectInfo> present;
        try {
            present = pipe.lookUp(file);
        } catch (IOException e) {
            return lastKnown(pipe, records, false)
                    .orElse(new Finding(Verdict.NOT_YET_SEEN, "The pipe has not heard of it."))
                    .and("Its present state cannot be looked up: " + e.getMessage());
        }
        if (present.isEmpty()) {
            return lastKnown(pipe, records, false)
                    .filter(finding -> finding.status() != Verdict.OLDER_THAN_PIPE)
                    .or(() -> newest(pipe, LoadStatus.MISSING))
                    .orElse(new Finding(
                            Verdict.NOT_FOUND,
                            "The pipe would take " + file + ", but there is no such file. Check its name with LIST."));
        }
        String etag = present.get().etag();
        KnownFiles.Standing standing = known.standing(file.toString(), etag);
        Finding unseen = new Finding(Verdict.NOT_YET_SEEN, present.get().modified(), notYetSeen(status))
                .and(earlierRows(records));
        if (standing == KnownFiles.Standing.NEW || standing == KnownFiles.Standing.OWED) {
            return unseen;
        }
        boolean isLoaded = records.isLoaded(file.toString(), etag) && !records.isTroubled(file.toString());
        return (isLoaded
                        ? lastLoad(records)
                        : lastKnown(pipe, records, records.isSkipped(file.toString(), etag, pipe.source())))
                .orElse(unseen);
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

    private static String notYetSeen(PipeStatus status) {
        Pipe pipe = status.pipe();
        String next = pipe.autoIngest()
                ? "No event has told of it as it is now. "
                        + (pipe.sweepMillis() == 0 ? "The listing at the next start" : "The next listing")
                        + " will queue it, or ALTER PIPE " + pipe.name() + " REFRESH at once."
                : "The pipe has no AUTO_INGEST, so it loads the file only on ALTER PIPE " + pipe.name() + " REFRESH.";
        return status.state().isHeldUp() ? next + " The pipe is held up: " + status.reason() : next;
    }

    /** The last that happened under the file's name. A skip outranks a failure only if it is of the present version. */
    private Optional<Finding> lastKnown(ReadyPipe pipe, FileRecords records, boolean skippedNow) {
        SetAside aside = records.setAside().get(file.toString());
        Optional<Finding> unloaded;
        if (skippedNow || aside == null) {
            unloaded = records.skipped().containsKey(file.toString())
                    ? newest(pipe, LoadStatus.SKIPPED)
                    : Optional.empty();
        } else {
            unloaded = switch (aside.reason()) {
                case OLDER ->
                    Optional.of(new Finding(
                            Verdict.OLDER_THAN_PIPE,
                            "It was there before the pipe. ALTER PIPE " + pipe.name()
                                    + " REFRESH loads it, as does backfill."));
                case HELD -> newest(pipe, LoadStatus.HELD);
                case FAILED, UNREADABLE, RELOAD_FAILED ->
                    newest(pipe, LoadStatus.LOAD_FAILED)
                            .map(failure -> failure.and(
                                    records.loaded().isEmpty() && aside.reason() == SetAsideFiles.Reason.FAILED
                                            ? "A corrected file loads by itself; ALTER PIPE can RETRY or SKIP this one."
                                            : "Once that is mended, RETRY it with ALTER PIPE; or SKIP it."));
                case OF_ANOTHER_TABLE -> Optional.empty();
            };
        }
        return unloaded.map(finding -> finding.and(earlierRows(records))).or(() -> lastLoad(records));
    }

    private Optional<Finding> lastLoad(FileRecords records) {
        return Optional.ofNullable(records.loaded().get(file.toString()))
                .map(loaded -> fromHistory(store.history().line(loaded.loadId())));
    }

    private String earlierRows(FileRecords records) {
        return lastLoad(records)
                .map(load -> "Before that: " + load.explanation())
                .orElse("");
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
