package dev.penstock.service.api.ingest;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.objectstore.access.Location;
import dev.penstock.service.pipes.PipeService;
import dev.penstock.service.pipes.ReadyPipe;
import dev.penstock.service.statements.loads.StageListing;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.history.HistoryFilter;
import dev.penstock.store.history.HistoryLine;
import dev.penstock.store.history.HistoryReader;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadError;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.queue.Announcement;
import dev.penstock.store.tables.TableStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Implements Snowpipe's REST API for one pipe. A bad request throws an {@link IllegalArgumentException} whose message
 * is for users.
 */
public final class PipeApi {
    private static final int MAX_ENTRIES = 10_000;
    private static final Pattern MARK = Pattern.compile("1_[0-9]{1,18}(_[0-9]{1,11}){0,500}");

    private final TableStore store;
    private final PipeService service;
    private final ReadyPipe pipe;
    private final StageListing paths;

    PipeApi(TableStore store, PipeService service, ReadyPipe pipe) {
        this.store = store;
        this.service = service;
        this.pipe = pipe;
        this.paths = new StageListing(pipe.source(), pipe.plan().files());
    }

    /**
     * Queues the files durably. None is reported as skipped, because whether a file is already loaded is checked only
     * later.
     */
    public JsonNode insertFiles(SubmittedFiles submitted, String requestId) throws IOException {
        ObjectNode reply = JsonNodeFactory.instance
                .objectNode()
                .put("requestId", requestId)
                .put("status", "success")
                .put("responseCode", "SUCCESS");
        reply.putArray("skippedFiles");
        ArrayNode unmatched = reply.putArray("unmatchedPatternFiles");
        List<Announcement> accepted = new ArrayList<>();
        Instant now = Instant.now();
        for (SubmittedFiles.File file : submitted.files()) {
            Location location = locate(file.path());
            if (pipe.takes(location)) {
                accepted.add(new Announcement(pipe.name(), location.toString(), file.size(), now));
            } else {
                unmatched.addObject().put("path", file.path());
            }
        }
        service.submit(pipe.name(), accepted);
        return reply;
    }

    /** Reports the loads that finished after the mark, or with no mark, within the recent period. */
    public JsonNode insertReport(@Nullable String beginMark, Duration recent) {
        HistoryReader.Page page = beginMark == null
                ? store.history()
                        .since(
                                pipe.name(),
                                HistoryReader.Mark.START,
                                Instant.now().minus(recent),
                                MAX_ENTRIES)
                : store.history().since(pipe.name(), parseMark(beginMark), Instant.EPOCH, MAX_ENTRIES);
        ObjectNode reply = report(page.lines(), true).put("nextBeginMark", formatMark(page.next()));
        reply.putObject("statistics")
                .put(
                        "activeFilesCount",
                        store.waiting().sizes().getOrDefault(pipe.name().toString(), 0L));
        return reply;
    }

    public JsonNode loadHistoryScan(Instant start, Instant end) {
        if (!start.isBefore(end)) {
            throw new IllegalArgumentException("startTimeInclusive must be before endTimeExclusive.");
        }
        List<HistoryLine> found = store.history()
                .inOrderOfTime(
                        HistoryFilter.ALL.of(null, pipe.name()).finished(start, end.minusNanos(1)), MAX_ENTRIES + 1);
        boolean complete = found.size() <= MAX_ENTRIES;
        Instant reached = found.isEmpty()
                ? end
                : requireNonNull(found.get(found.size() - 1).finished());
        // The next page starts at the last timestamp, so leave all entries with that timestamp to it.
        List<HistoryLine> lines = found.stream()
                .filter(line -> complete || !reached.equals(line.finished()))
                .toList();
        return report(lines, complete)
                .put("startTimeInclusive", start.toString())
                .put("endTimeExclusive", end.toString())
                .put(
                        "rangeStartTime",
                        String.valueOf(lines.isEmpty() ? start : lines.get(0).finished()))
                .put("rangeEndTime", reached.toString());
    }

    private ObjectNode report(List<HistoryLine> lines, boolean complete) {
        ObjectNode reply = JsonNodeFactory.instance
                .objectNode()
                .put("pipe", pipe.name().toString())
                .put("completeResult", complete);
        ArrayNode files = reply.putArray("files");
        lines.forEach(line -> describe(line, files.addObject()));
        return reply;
    }

    private void describe(HistoryLine line, ObjectNode entry) {
        Load load = line.load();
        String folder = paths.locate("").toString();
        String stageLocation = load.location().startsWith(folder)
                ? folder
                : Location.parse(load.location()).root().toString();
        LoadStatus status = load.status() == LoadStatus.REPLACED
                ? LoadStatus.LOADED
                : load.status().addsRows() ? load.status() : LoadStatus.LOAD_FAILED;
        entry.put("path", load.location().substring(stageLocation.length()))
                .put("stageLocation", stageLocation)
                .put("fileSize", load.version().size())
                .put("timeReceived", load.arrived().toString())
                .put("lastInsertTime", String.valueOf(line.finished()))
                .put("rowsInserted", load.rows().loaded())
                .put("rowsParsed", load.rows().parsed())
                .put("errorsSeen", load.errorCount())
                .put("errorLimit", load.errorLimit())
                .put("complete", true)
                .put("status", status.name());
        LoadError error = load.error();
        if (error != null) {
            entry.put("firstError", error.message());
        }
        if (error != null && error.line() > 0) {
            entry.put("firstErrorLineNum", error.line())
                    .put("firstErrorCharacterPos", error.character())
                    .put("firstErrorColumnName", error.column());
        }
        if (status == LoadStatus.LOAD_FAILED && load.status() != status) {
            entry.put("systemError", "The file is " + load.status() + ".");
        }
    }

    private Location locate(String path) {
        try {
            return paths.locate(path);
        } catch (SqlException e) {
            throw new IllegalArgumentException(
                    "The path '" + path + "' has an empty part, which a folder cannot. Nothing was queued.", e);
        }
    }

    private static String formatMark(HistoryReader.Mark mark) {
        return "1_" + mark.nextId()
                + mark.openLeases().stream().map(lease -> "_" + lease).collect(Collectors.joining());
    }

    private static HistoryReader.Mark parseMark(String text) {
        if (!MARK.matcher(text).matches()) {
            throw new IllegalArgumentException("beginMark takes the nextBeginMark of an earlier report.");
        }
        List<Long> numbers = Stream.of(text.split("_", -1)).map(Long::valueOf).toList();
        return new HistoryReader.Mark(
                numbers.get(1), numbers.stream().skip(2).distinct().toList());
    }
}
