package dev.penstock.service.pipes;

import static java.util.Objects.requireNonNull;

import dev.penstock.service.runtime.HumanText;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.files.FileOutcome;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A committed micro-batch: the one event from which both its log line and its metrics come.
 *
 * @param loading from the claim to synced segments
 */
record BatchReport(QualifiedName pipe, List<FileOutcome> files, Duration loading, Duration committing) {
    private static final Logger LOG = LoggerFactory.getLogger(BatchReport.class);
    private static final int MAX_FILES_NAMED = 10;

    /** The lines that the batch added to the history. */
    List<Load> loads() {
        return files.stream().flatMap(file -> file.line().stream()).toList();
    }

    long total(ToLongFunction<Load> measure) {
        return loads().stream().mapToLong(measure).sum();
    }

    long bytesRead() {
        return total(load -> load.rows().parsed() > 0 ? load.version().size() : 0);
    }

    void log() {
        List<Load> loads = loads();
        if (loads.isEmpty()) {
            return;
        }
        Map<LoadStatus, Long> byStatus =
                loads.stream().collect(Collectors.groupingBy(Load::status, TreeMap::new, Collectors.counting()));
        String statuses = byStatus.entrySet().stream()
                .map(entry -> HumanText.count(entry.getValue(), "file") + " " + entry.getKey())
                .collect(Collectors.joining(", "));
        long rows = total(load -> load.rows().loaded());
        long bytes = bytesRead();
        long millis = loading.plus(committing).toMillis();
        LOG.atInfo()
                .addKeyValue("pipe", pipe.toString())
                .addKeyValue("files", loads.size())
                .addKeyValue("rows", rows)
                .addKeyValue("bytes", bytes)
                .addKeyValue("millis", millis)
                .log(
                        "{}: {}; {} from {} in {} ms",
                        pipe,
                        statuses,
                        HumanText.count(rows, "row"),
                        HumanText.describeBytes(bytes),
                        millis);
        loads.stream()
                .filter(load -> load.error() != null)
                .limit(MAX_FILES_NAMED)
                .forEach(load -> LOG.atWarn()
                        .addKeyValue("pipe", pipe.toString())
                        .addKeyValue("file", load.location())
                        .addKeyValue("status", load.status().name())
                        .log(
                                "{}: {} {}. {}",
                                pipe,
                                load.location(),
                                load.status(),
                                requireNonNull(load.error()).describe()));
    }
}
