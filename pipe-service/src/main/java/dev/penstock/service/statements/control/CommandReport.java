package dev.penstock.service.statements.control;

import dev.penstock.objectstore.access.Location;
import dev.penstock.query.rows.ResultBatches;
import dev.penstock.service.pipes.ReadyPipe;
import dev.penstock.service.runtime.HumanText;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.sql.tree.Statement.PipeCommand.Verb;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Builds the result of ALTER PIPE's REFRESH, RETRY, RELOAD or SKIP: a row for each file that it acted on, and for each
 * name in FILES that had no effect.
 */
final class CommandReport {
    private static final int MAX_ROWS = 100_000;

    private enum Status {
        NOT_COVERED,
        NOT_FOUND,
        NOTHING_TO_DO,
        SENT,
        SKIPPED,
        WOULD_SEND,
        WOULD_SKIP
    }

    private record Line(String location, Status status) {}

    private final PipePaths paths;
    private final ReadyPipe pipe;
    private final Verb verb;
    private final FileChoice choice;
    private final List<Line> lines = new ArrayList<>();
    private final Map<Status, Long> counts = new EnumMap<>(Status.class);

    /** Each name in FILES that nothing has been done with, and whether its file is there. */
    private final Map<String, Boolean> untouched = new LinkedHashMap<>();

    private long unfinished;

    CommandReport(PipePaths paths, Verb verb, FileChoice choice) {
        this.paths = paths;
        this.pipe = paths.pipe();
        this.verb = verb;
        this.choice = choice;
        if (choice.named() != null) {
            choice.named().forEach(location -> untouched.put(location, false));
        }
    }

    void present(String location) {
        untouched.replace(location, true);
    }

    void unfinished() {
        unfinished++;
    }

    void done(String location) {
        untouched.remove(location);
        if (verb == Verb.SKIP) {
            add(location, choice.dryRun() ? Status.WOULD_SKIP : Status.SKIPPED);
        } else {
            add(location, choice.dryRun() ? Status.WOULD_SEND : Status.SENT);
        }
    }

    Result finish(boolean stageWasAsked) {
        untouched.forEach((location, present) -> add(
                location,
                !pipe.takes(Location.parse(location))
                        ? Status.NOT_COVERED
                        : present || !stageWasAsked || !choice.allows(location)
                                ? Status.NOTHING_TO_DO
                                : Status.NOT_FOUND));
        lines.sort(Comparator.comparing(Line::status).thenComparing(Line::location));
        ResultBatches rows = new ResultTable<Line>()
                .text(
                        "File",
                        line -> line.status() == Status.NOT_FOUND ? line.location() : paths.display(line.location()))
                .text("Status", line -> line.status().name())
                .of(lines);
        return new Result(rows, notices());
    }

    private List<String> notices() {
        List<String> notices = new ArrayList<>();
        if (unfinished > 0) {
            notices.add(
                    HumanText.count(unfinished, "file") + " may still be being written, and will be taken once still.");
        }
        if (counts.isEmpty() && unfinished == 0) {
            notices.add(nothingToDo());
        } else if (counts.size() > 1 || lines.size() > 1) {
            notices.add(counts.entrySet().stream()
                    .map(count -> HumanText.count(count.getValue(), "file") + " " + count.getKey())
                    .collect(Collectors.joining(", ", "", lines.size() == MAX_ROWS ? ". Not all may be shown." : ".")));
        }
        if (untouched.containsValue(false)) {
            notices.add("Check the names: a path is read as below " + paths.below("")
                    + ", and a whole URL or @stage/path as it is.");
        }
        if (counts.containsKey(Status.SENT) && pipe.definition().paused()) {
            notices.add("The pipe is paused, so they load once it is resumed.");
        }
        return notices;
    }

    private String nothingToDo() {
        if (!choice.bare()) {
            return "No file that starts with " + choice.prefix() + ", and is otherwise chosen, needs a " + verb + ".";
        }
        return switch (verb) {
            case REFRESH -> "Every file is loaded, failed, held or skipped.";
            case RETRY -> "No file has failed.";
            case RELOAD -> "No file is held. To reload others, state FILES or PREFIX.";
            case SKIP -> "No file has failed or is held. To skip others, state FILES, PREFIX or MODIFIED_BEFORE.";
        };
    }

    private void add(String location, Status status) {
        counts.merge(status, 1L, Long::sum);
        if (lines.size() < MAX_ROWS) {
            lines.add(new Line(location, status));
        }
    }
}
