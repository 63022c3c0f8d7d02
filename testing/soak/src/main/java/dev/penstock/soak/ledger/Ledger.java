package dev.penstock.soak.ledger;

import static java.util.Objects.requireNonNull;

import dev.penstock.soak.files.DataFile;
import dev.penstock.soak.rig.Report;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * What has been written to the bucket, and how much of it queries have seen. It judges each answer, which must come in
 * the order that the queries ran. Thread-safe.
 */
public final class Ledger {
    private final Report report;
    private final NavigableMap<Integer, Entry> entries = new TreeMap<>();
    private final NavigableSet<Integer> awaited = new TreeSet<>();

    private static final class Entry {
        final List<DataFile> versions = new ArrayList<>();
        int versionSeen;

        DataFile latest() {
            return versions.get(versions.size() - 1);
        }
    }

    /** The end of a run, in rows. */
    public record Balance(long files, long bad, long overwrites, long rows, long lost, long doubled) {}

    public Ledger(Report report) {
        this.report = report;
    }

    /** Call it before the file may load. */
    public synchronized void record(DataFile file) {
        entries.computeIfAbsent(file.id(), id -> new Entry()).versions.add(file);
        if (!file.bad()) {
            awaited.add(file.id());
        }
    }

    public synchronized DataFile latest(int id) {
        return requireNonNull(entries.get(id)).latest();
    }

    /** One more than the highest id. */
    public synchronized int end() {
        return entries.isEmpty() ? 0 : entries.lastKey() + 1;
    }

    /** How many good files no query has yet seen in their latest version. */
    public synchronized int awaitedCount() {
        return awaited.size();
    }

    /** All good files below this id have been seen in their latest version. */
    public synchronized int firstAwaited() {
        return awaited.isEmpty() ? end() : awaited.first();
    }

    /** Reports each file that an answer shows in part, twice, or older than before, or no longer shows. */
    public synchronized void judge(IdRange asked, List<Sighting> answer) {
        Set<Integer> shown = new HashSet<>();
        for (Sighting sighting : answer) {
            report.require(shown.add(sighting.file()), "A query saw two versions of file " + sighting.file() + ".");
            judge(sighting);
        }
        entries.subMap(asked.from(), asked.until()).forEach((id, entry) -> {
            if (entry.versionSeen > 0 && !shown.contains(id)) {
                report.fault("A query missed file " + id + ", which an earlier one saw.");
            }
        });
    }

    /** Judges the whole table and its history, once nothing is left to load. */
    public synchronized Balance settle(List<Sighting> table, List<HistoryLine> history) {
        judge(new IdRange(0, end()), table);
        Map<Integer, List<Sighting>> sightings = table.stream().collect(Collectors.groupingBy(Sighting::file));
        Map<Integer, List<HistoryLine>> lines = history.stream().collect(Collectors.groupingBy(HistoryLine::file));
        report.require(entries.keySet().containsAll(lines.keySet()), "The history has a file that was never sent.");
        long owed = 0;
        long present = 0;
        for (Entry entry : entries.values()) {
            DataFile file = entry.latest();
            owed += file.bad() ? 0 : file.rows();
            present += sightings.getOrDefault(file.id(), List.of()).stream()
                    .filter(sighting -> sighting.version() == file.version() && !file.bad())
                    .mapToLong(Sighting::distinctLines)
                    .sum();
            judgeHistory(entry, lines.getOrDefault(file.id(), List.of()));
        }
        long rows = table.stream().mapToLong(Sighting::rows).sum();
        report.require(owed == present, "Rows lost: " + (owed - present) + ".");
        report.require(rows == present, "Rows doubled: " + (rows - present) + ".");
        return new Balance(
                entries.size(),
                entries.values().stream().filter(entry -> entry.latest().bad()).count(),
                entries.values().stream()
                        .mapToLong(entry -> entry.versions.size() - 1)
                        .sum(),
                rows,
                owed - present,
                rows - present);
    }

    private void judge(Sighting sighting) {
        Entry entry = entries.get(sighting.file());
        if (entry == null || sighting.version() < 1 || sighting.version() > entry.versions.size()) {
            report.fault("A query saw a file that was never sent: " + sighting);
            return;
        }
        DataFile file = entry.versions.get(sighting.version() - 1);
        if (file.bad()) {
            report.fault("A query saw rows of a bad file: " + sighting);
        } else if (sighting.rows() > sighting.distinctLines()) {
            report.fault("A query saw rows twice: " + sighting + " of " + file);
        } else if (!sighting.equals(Sighting.whole(file))) {
            report.fault("A query saw part of a file, or wrong values: " + sighting + " of " + file);
        } else if (file.version() < entry.versionSeen) {
            report.fault("A query saw an old version come back: " + sighting);
        }
        entry.versionSeen = Math.max(entry.versionSeen, file.version());
        if (entry.versionSeen == entry.versions.size()) {
            awaited.remove(file.id());
        }
    }

    /** A version that was overwritten before its turn has no line, so there may be fewer lines than versions. */
    private void judgeHistory(Entry entry, List<HistoryLine> lines) {
        DataFile file = entry.latest();
        var last = file.bad()
                ? new HistoryLine(file.id(), "LOAD_FAILED", 0)
                : new HistoryLine(file.id(), "LOADED", file.rows());
        List<HistoryLine> others = new ArrayList<>(lines);
        boolean agrees = others.remove(last)
                && others.size() < entry.versions.size()
                && others.stream().map(HistoryLine::status).allMatch(Set.of("REPLACED", "LOAD_FAILED")::contains);
        if (!agrees) {
            report.fault("The history of " + file + " is " + lines);
        }
    }
}
