package dev.penstock.service.faults;

import dev.penstock.objectstore.access.Location;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.history.HistoryFilter;
import dev.penstock.store.history.HistoryLine;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.segments.Segment;
import dev.penstock.store.segments.SegmentReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The oracle: every row of the table and every line of its history, as they should be or as they are found. */
record Contents(List<String> history, List<String> rows) {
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
        return new Contents(history, rows);
    }

    static Contents of(Node node) throws IOException {
        List<String> rows = new ArrayList<>();
        for (Segment segment : node.segments()) {
            SegmentReader reader =
                    node.store.warehouse().read(segment, node.table().columns());
            for (ColumnBatch batch = reader.next(); batch != null; batch = reader.next()) {
                for (int row = 0; row < batch.rows(); row++) {
                    rows.add(text(batch, row));
                }
            }
        }
        List<String> history = node.store.history().stream(HistoryFilter.ALL)
                .map(HistoryLine::load)
                .map(load -> line(
                        Location.parse(load.location()).key(),
                        load.status(),
                        load.rows().loaded()))
                .toList();
        return new Contents(history, rows);
    }

    Contents without(Predicate<String> deleted) {
        return new Contents(history, rows.stream().filter(deleted.negate()).toList());
    }

    /** Short enough to read in a failure. */
    @Override
    public String toString() {
        Map<String, Long> rowsByVersion = rows.stream()
                .collect(Collectors.groupingBy(
                        row -> row.replaceFirst(",(\\d+),.*", " v$1"), TreeMap::new, Collectors.counting()));
        return "history " + history + ", rows " + rowsByVersion;
    }

    private static String line(String file, LoadStatus status, long rows) {
        return file + " " + status + " " + rows;
    }

    private static String text(ColumnBatch batch, int row) {
        return IntStream.range(0, Node.COLUMNS.size())
                .mapToObj(column -> ((TextColumn) batch.column(column)).getString(row))
                .collect(Collectors.joining(","));
    }
}
