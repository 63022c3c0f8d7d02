package dev.penstock.service.faults;

import dev.penstock.objectstore.access.Location;
import dev.penstock.store.history.HistoryFilter;
import dev.penstock.store.history.HistoryLine;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.versions.TableSegment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The oracle: every row of the table and every line of its history, as they should be or as they are found. */
record Contents(List<String> history, List<String> rows, long deletedRows) {
    Contents {
        history = history.stream().sorted().toList();
        rows = rows.stream().sorted().toList();
    }

    /** What loading the files in order must give, worked out from them alone. */
    static Contents afterLoading(List<SourceFile> files) {
        List<String> history = new ArrayList<>();
        List<String> rows = new ArrayList<>();
        for (SourceFile file : files) {
            boolean replaced = files.contains(file.next());
            history.add(line(file.name(), replaced ? LoadStatus.REPLACED : LoadStatus.LOADED, file.rowCount()));
            rows.addAll(replaced ? List.of() : file.rows());
        }
        return new Contents(history, rows, 0);
    }

    static Contents of(Node node) throws IOException {
        List<String> rows = new ArrayList<>();
        for (TableSegment segment : node.segments()) {
            rows.addAll(node.rowsOf(segment));
        }
        List<String> history = node.store.history().stream(HistoryFilter.ALL)
                .map(HistoryLine::load)
                .map(load -> line(
                        Location.parse(load.location()).key(),
                        load.status(),
                        load.rows().loaded()))
                .toList();
        return new Contents(history, rows, node.deletedRows());
    }

    Contents withRows(Stream<String> others) {
        return new Contents(history, others.toList(), deletedRows);
    }

    /** After a load that took only the last rows of a file that grew. */
    Contents afterGrowth(SourceFile grown, int rowsTaken) {
        return new Contents(
                Stream.concat(history.stream(), Stream.of(line(grown.name(), LoadStatus.LOADED, rowsTaken)))
                        .toList(),
                Stream.concat(rows.stream().filter(row -> !row.startsWith(grown.name() + ",")), grown.rows().stream())
                        .toList(),
                deletedRows);
    }

    Contents without(Predicate<String> deleted) {
        List<String> kept = rows.stream().filter(deleted.negate()).toList();
        return new Contents(history, kept, rows.size() - kept.size());
    }

    /** Short enough to read in a failure. */
    @Override
    public String toString() {
        Map<String, Long> rowsByVersion = rows.stream()
                .collect(Collectors.groupingBy(
                        row -> row.replaceFirst(",(\\d+),.*", " v$1"), TreeMap::new, Collectors.counting()));
        return "history " + history + ", rows " + rowsByVersion + ", deleted " + deletedRows;
    }

    private static String line(String file, LoadStatus status, long rows) {
        return file + " " + status + " " + rows;
    }
}
