package dev.penstock.service.statements.control;

import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.service.pipes.BrokenPipe;
import dev.penstock.service.pipes.CompiledPipes;
import dev.penstock.service.pipes.PipeState;
import dev.penstock.service.pipes.PipeStatus;
import dev.penstock.service.pipes.ReadyPipe;
import dev.penstock.service.runtime.HumanText;
import dev.penstock.service.statements.control.FileExplanation.Verdict;
import dev.penstock.service.statements.loads.FileNames;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.files.FileRecords;
import dev.penstock.store.files.FileState;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.queue.QueuedFile;
import dev.penstock.store.tables.TableStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Builds the rows of EXPLAIN FILE for one file: what each pipe has done with it and why, and what COPY statements have.
 */
final class ExplainFile {
    record Line(
            String file, @Nullable String pipe, @Nullable String table, FileExplanation finding) {}

    private final FoundFile found;
    private final Location file;
    private final String suggestions;
    private final TableStore store;
    private final Definitions definitions;
    private final List<PipeStatus> statuses;
    private final CompiledPipes pipes;
    private final FileHistoryText past;

    ExplainFile(FoundFile found, String suggestions, TableStore store, List<PipeStatus> statuses, CompiledPipes pipes) {
        this.found = found;
        this.file = found.location();
        this.suggestions = suggestions;
        this.store = store;
        this.definitions = store.definitions().current();
        this.statuses = statuses;
        this.pipes = pipes;
        this.past = new FileHistoryText(
                store,
                definitions,
                file.toString(),
                store.history().ofFile(file.toString()).stream()
                        .filter(line -> !QualifiedName.isTemporary(line.table()))
                        .toList());
    }

    static ResultTable<Line> layout() {
        return new ResultTable<Line>()
                .text("pipe", Line::pipe)
                .text("table", Line::table)
                .text("status", line -> line.finding().status().name())
                .timestamp("at", line -> line.finding().at())
                .text("explanation", line -> line.finding().explanation())
                .text("file", Line::file);
    }

    /** What to do about a file that is not there. */
    static String advice(String suggestions) {
        return suggestions.isEmpty() ? "Check its name with LIST, and that its upload has finished." : suggestions;
    }

    /** Returns the rows, the most relevant first. Adds a notice if there are none. */
    List<Line> tell(List<String> notices) {
        String name = FileNames.display(file.toString(), definitions);
        List<Line> lines = new ArrayList<>();
        Set<String> tablesTold = new HashSet<>();
        for (PipeStatus status : statuses) {
            ReadyPipe pipe = pipes.ready().get(status.name());
            if (pipe == null) {
                lines.add(new Line(name, status.name().toString(), null, stopped(status)));
            } else if (pipe.takes(file)) {
                lines.add(new Line(name, pipe.name().toString(), pipe.table().toString(), taken(pipe, status)));
                tablesTold.add(pipe.table().toString());
            } else {
                lines.add(new Line(name, pipe.name().toString(), pipe.table().toString(), passedOver(pipe)));
            }
        }
        // What a COPY has done, or a pipe that has since moved or gone.
        past.lines().stream()
                .filter(line -> tablesTold.add(line.table()))
                .forEach(line ->
                        lines.add(new Line(name, line.pipe(), line.table(), past.describeAgainst(found, line))));
        if (found.isMissing()
                && lines.stream()
                        .allMatch(line -> line.finding().rank() > notFound().rank())) {
            lines.add(new Line(name, null, null, notFound()));
        }
        if (lines.isEmpty()) {
            notices.add("There are no pipes, and no COPY has loaded " + name + ". COPY INTO a table loads it.");
        }
        lines.sort(Comparator.comparingInt(line -> line.finding().rank()));
        return lines;
    }

    private FileExplanation notFound() {
        return new FileExplanation(
                        Verdict.NOT_FOUND,
                        "There is no such file as '" + FileNames.display(file.toString(), definitions) + "'.")
                .and(advice(suggestions));
    }

    private FileExplanation stopped(PipeStatus status) {
        BrokenPipe broken = pipes.broken().get(status.name());
        return broken != null
                        && !broken.covered().isEmpty()
                        && broken.covered().stream().noneMatch(files -> files.isInside(file))
                ? new FileExplanation(Verdict.OUTSIDE_LOCATION, "The pipe is stopped, and has never covered this file.")
                : new FileExplanation(
                        Verdict.PIPE_STOPPED,
                        "The pipe loads nothing until its statement compiles again: " + status.reason());
    }

    private FileExplanation passedOver(ReadyPipe pipe) {
        boolean inSomePipe = pipes.ready().values().stream()
                .anyMatch(any -> any.plan().files().isInside(file));
        FileExplanation reason = new MismatchReason(pipe, file, inSomePipe, definitions).finding();
        return found.isMissing() && reason.status() != Verdict.OUTSIDE_LOCATION
                ? notFound().and("Nor would the pipe take it. " + reason.explanation())
                : reason;
    }

    private FileExplanation taken(ReadyPipe pipe, PipeStatus status) {
        Optional<QueuedFile> queued = store.waiting().find(pipe.name(), file.toString());
        if (queued.isPresent()) {
            return waiting(queued.get(), status);
        }
        FileRecords records = pipe.recordsOf(List.of(file.toString()), store);
        Optional<ObjectInfo> present;
        try {
            present = pipe.lookUp(file);
        } catch (IOException e) {
            return past.lastKnown(pipe, records, false)
                    .orElse(new FileExplanation(Verdict.NOT_YET_SEEN, "The pipe has not heard of it."))
                    .and("Its present state cannot be looked up: " + FileFinder.describeUnlessCancelled(e));
        }
        if (present.isEmpty()) {
            return past.lastKnown(pipe, records, false)
                    .filter(finding -> finding.status() != Verdict.OLDER_THAN_PIPE)
                    .or(() -> past.newest(pipe, LoadStatus.MISSING))
                    .orElse(notFound().and("The pipe would take it."));
        }
        String etag = present.get().etag();
        FileState state = records.stateOf(file.toString(), etag);
        FileExplanation unseen = new FileExplanation(
                        Verdict.NOT_YET_SEEN, present.get().modified(), notYetSeen(status))
                .and(
                        records.loaded().containsKey(file.toString())
                                ? "It has been written again since it was loaded."
                                : "")
                .and(past.earlierRows(records));
        if (state.isOwed()) {
            return unseen;
        }
        return (state == FileState.LOADED
                        ? past.lastLoad(records)
                        : past.lastKnown(pipe, records, state == FileState.SKIPPED))
                .orElse(unseen);
    }

    private static FileExplanation waiting(QueuedFile queued, PipeStatus pipe) {
        if (queued.claimed()) {
            return new FileExplanation(LoadStatus.LOADING, queued.arrived(), "It is being loaded now.");
        }
        if (pipe.state() == PipeState.PAUSED) {
            return new FileExplanation(
                    Verdict.PAUSED,
                    queued.arrived(),
                    "It is queued, and the pipe is paused. ALTER PIPE " + pipe.name() + " RESUME loads it.");
        }
        String reason = queued.error() != null ? queued.error() : pipe.reason();
        return new FileExplanation(
                LoadStatus.QUEUED,
                queued.arrived(),
                "It waits in a queue of " + HumanText.count(pipe.backlog().files(), "file") + "."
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
}
