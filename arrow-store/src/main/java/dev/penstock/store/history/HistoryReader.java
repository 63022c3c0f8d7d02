package dev.penstock.store.history;

import static java.util.Objects.requireNonNull;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.leases.Lease;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Reads the history and its rejected rows a page at a time, so that any length of it takes little memory. */
public final class HistoryReader {
    private static final int PAGE = 1000;

    private final Catalog catalog;

    public HistoryReader(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Newest first. */
    public Iterator<HistoryLine> lines(HistoryFilter wanted) {
        HistoryFilter filter = catalog.read(handle -> new HistoryQuery(handle, wanted).narrowed());
        return new Iterator<>() {
            private final Deque<HistoryLine> page = new ArrayDeque<>();
            private long lastId = filter.lastId();

            @Override
            public boolean hasNext() {
                if (page.isEmpty() && lastId >= filter.firstId()) {
                    page.addAll(catalog.read(
                            handle -> LoadHistory.newest(handle, filter.ids(filter.firstId(), lastId), PAGE)));
                    lastId = page.size() < PAGE ? -1 : page.getLast().load().id() - 1;
                }
                return !page.isEmpty();
            }

            @Override
            public HistoryLine next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return page.removeFirst();
            }
        };
    }

    public Stream<HistoryLine> stream(HistoryFilter filter) {
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(lines(filter), Spliterator.ORDERED), false);
    }

    /**
     * A cursor in a pipe's history.
     *
     * @param openLeases batches that were still running, and will commit ids below {@code nextId}
     */
    public record Mark(long nextId, List<Long> openLeases) {
        public static final Mark START = new Mark(0, List.of());
    }

    public record Page(List<HistoryLine> lines, Mark next) {}

    /**
     * Returns the pipe's lines since the cursor, each once. Only batches that were still running at the cursor can
     * exceed the limit.
     */
    public Page since(QualifiedName pipe, Mark mark, Instant finishedFrom, int limit) {
        HistoryFilter ofPipe = HistoryFilter.ALL.of(null, pipe);
        HistoryFilter recent =
                ofPipe.finished(finishedFrom, ofPipe.finishedUntil()).ids(mark.nextId(), Long.MAX_VALUE);
        return catalog.read(handle -> {
            List<HistoryLine> lines = new ArrayList<>();
            mark.openLeases()
                    .forEach(lease -> lines.addAll(new HistoryQuery(handle, ofPipe.ofLease(lease)).oldest(limit)));
            List<HistoryLine> later = new HistoryQuery(handle, new HistoryQuery(handle, recent).narrowed())
                    .oldest(Math.max(1, limit - lines.size()));
            lines.addAll(later);
            List<HistoryLine> last = later.isEmpty() ? LoadHistory.newest(handle, ofPipe, 1) : later;
            long next = Math.max(
                    mark.nextId(),
                    last.isEmpty() ? 0 : last.get(last.size() - 1).load().id() + 1);
            return new Page(
                    lines,
                    new Mark(
                            next,
                            handle.select(
                                            "SELECT DISTINCT lease_id FROM queue WHERE lease_id < ? AND pipe || '' = ?",
                                            Lease.idOf(next),
                                            pipe.toString())
                                    .mapTo(long.class)
                                    .list()));
        });
    }

    public List<HistoryLine> inOrderOfTime(HistoryFilter filter, int limit) {
        return catalog.read(handle -> new HistoryQuery(handle, filter).inOrderOfTime(limit));
    }

    /** The latest page of what has become of one file, in any table, newest first. */
    public List<HistoryLine> ofFile(String location) {
        return catalog.read(handle -> LoadHistory.ofFile(handle, location, PAGE));
    }

    public HistoryLine line(long loadId) {
        return catalog.read(handle -> LoadHistory.byId(handle, loadId));
    }

    public Optional<HistoryLine> lastLoaded(QualifiedName pipe) {
        return catalog.read(handle -> LoadHistory.lastLoaded(handle, pipe));
    }

    /** The rejected rows that were kept for a load. If none were, its file-level error stands as one row. */
    public List<RejectedRow> rejectedRows(Load load) {
        if (load.error() == null) {
            return List.of();
        }
        List<RejectedRow> kept = catalog.read(handle -> handle.select(
                        "SELECT * FROM rejected_rows WHERE load_id = ? ORDER BY row_number", load.id())
                .map((row, context) -> new RejectedRow(
                        requireNonNull(LoadHistory.error(row)),
                        row.getLong("row_number"),
                        row.getLong("start_line"),
                        row.getString("raw_text")))
                .list());
        return kept.isEmpty() ? List.of(RejectedRow.ofFile(load.error())) : kept;
    }

    /** By the pipe's name. A pipe that has loaded nothing is left out. */
    public Map<String, PipeTotals> pipeTotals() {
        return catalog.read(PipeTotals::all);
    }
}
