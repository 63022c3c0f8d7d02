package dev.penstock.store.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.columns.Values;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.segments.BatchEncoder;
import dev.penstock.store.segments.EncodedBatch;
import dev.penstock.store.segments.LineageRun;
import dev.penstock.store.segments.SegmentWriter;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.versions.Changes;
import dev.penstock.store.versions.FileRun;
import dev.penstock.store.versions.Snapshot;
import dev.penstock.store.versions.TableChange;
import dev.penstock.store.versions.TableSegment;
import dev.penstock.store.versions.VersionHolds;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

/** Holds {@code snapshot} and {@code changes} to a plain in-memory model, through every kind of change. */
abstract class VersionsContract extends CleanUpContract {
    private static final String HOLDER = "a reader";

    /** @param version the one that added or last updated the row */
    private record Row(long id, long version, String value, String file) {}

    /** The table at each version. */
    private final List<Set<Row>> model = new ArrayList<>(List.of(Set.of()));

    private long nextRowId;
    private long oldest;

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void everyKeptVersionAndEveryDifferenceIsAsInTheModel(long offset) throws IOException {
        long seed = Long.getLong("seed", 0) + offset;
        Random random = new Random(seed);
        holdFrom(0);
        long merges = 0;
        PreparedMerge copied = null;
        for (int step = 0; step < 90; step++) {
            Set<Row> next = new HashSet<>(model.get(model.size() - 1));
            switch (random.nextInt(16)) {
                case 0, 1, 2 -> deleteOrUpdate(next, random, false);
                case 3, 4 -> deleteOrUpdate(next, random, true);
                case 5 -> insert(next, random);
                case 6 -> holdFrom(random.nextLong(oldest, (oldest + model.size()) / 2 + 1));
                case 7, 8 -> {
                    ageDeletions(Duration.ofHours(1));
                    merges += compact().merges();
                }
                case 9, 11 -> {
                    // A merge commits some steps after it has copied its rows.
                    merges += copied != null && commit(copied).equals(DONE) ? 1 : 0;
                    copied = segments().isEmpty() ? null : prepareMerge();
                }
                case 10 -> truncateSometimes(next, random);
                default -> loadOrReplace(next, random);
            }
            while (model.size() <= currentVersion()) {
                model.add(next);
            }
            cleanUp();
            long from = random.nextLong(oldest, model.size());
            check(from, random.nextLong(from, model.size()), "seed " + seed + ", step " + step);
            assertThat(read(segments())).as("seed %d, step %d", seed, step).isEqualTo(next);
        }
        assertThat(merges).isPositive();
        if (copied != null) {
            store.committer().abandon(copied.lease());
        }
        for (long version = oldest; version < model.size(); version++) {
            check(version, model.size() - 1, "seed " + seed);
        }

        catalog.write(handle -> {
            VersionHolds.release(handle, table.id(), HOLDER);
            return true;
        });
        cleanUp();
        assertOnlyLiveSegmentsAreStored();
        assertThat(texts("SELECT version FROM removed_rows UNION ALL SELECT version FROM table_changes"))
                .isEmpty();
    }

    @Test
    void aVersionThatIsNotKeptIsRefusedByName() throws IOException {
        load(file("a", "1"));
        load(file("b", "2"));
        String refusal = "Table MAIN.PUBLIC.T has no version 1. It keeps those from 2 to 2.";
        assertThatThrownBy(() -> store.versions().snapshot(table, 1)).hasMessage(refusal);
        assertThatThrownBy(() -> store.versions().changes(table, 1, 2)).hasMessage(refusal);
        assertThatThrownBy(() -> holdFrom(1)).hasMessage(refusal);
    }

    @Test
    void compactionKeepsOnlyTheRemovedRowsForThePastAndVacuumWaitsForTheirReader() throws IOException {
        load(file("a", "1", "2", "3"));
        holdFrom(1);
        delete(segments().get(0), 1);
        commit(prepareMerge());
        cleanUp();
        assertThat(texts("SELECT row_count FROM table_segments ORDER BY row_count"))
                .containsExactly("1", "2");
        assertThatThrownBy(() -> store.cleaner().vacuum(TABLE)).hasMessageContaining(HOLDER);

        holdFrom(2);
        store.cleaner().vacuum(TABLE);
        assertOnlyLiveSegmentsAreStored();
    }

    @Test
    void theChangesInALargeSegmentAreReadFromTheirOwnBatchesAndSplitPastRowsKeepTheirVersions() throws IOException {
        List<String> values =
                IntStream.range(0, 440_000).mapToObj(row -> "v" + row).toList();
        load(new File("a", values));
        commit(prepareMerge());
        holdFrom(2);
        delete(
                segments().get(0),
                IntStream.range(0, 220_000).map(row -> 2 * row).toArray());
        delete(
                segments().get(0),
                IntStream.range(0, 1000).map(row -> 2 * row + 400_001).toArray());
        for (int pass = 0; pass < 2; pass++) {
            try (Changes changes = store.versions().changes(table, 3, 4);
                    Snapshot whole = store.versions().snapshot(table, 2)) {
                assertThat(rows(changes.removed()))
                        .isEqualTo(IntStream.range(0, 1000)
                                .mapToObj(row -> values.get(2 * row + 400_001))
                                .toList());
                assertThat(rows(whole.segments(table)).stream().sorted().toList())
                        .isEqualTo(values.stream().sorted().toList());
            }
            assertThat(commit(prepareMerge())).isEqualTo(DONE);
            cleanUp();
        }
        assertThat(texts("SELECT id FROM table_segments WHERE ended_version IS NOT NULL"))
                .hasSizeGreaterThan(1);
    }

    private void check(long from, long to, String description) throws IOException {
        Set<Row> before = model.get((int) from);
        Set<Row> after = model.get((int) to);
        try (Snapshot snapshot = store.versions().snapshot(table, from);
                Changes changes = store.versions().changes(table, from, to)) {
            assertThat(read(snapshot.segments(table)))
                    .as("%s: version %d", description, from)
                    .isEqualTo(before);
            assertThat(read(changes.added()))
                    .as("%s: added from %d to %d", description, from, to)
                    .isEqualTo(minus(after, before));
            assertThat(read(changes.removed()))
                    .as("%s: removed from %d to %d", description, from, to)
                    .isEqualTo(minus(before, after));
        }
    }

    private void loadOrReplace(Set<Row> next, Random random) throws IOException {
        List<File> files = random.ints(0, 25)
                .distinct()
                .limit(1 + random.nextInt(3))
                .mapToObj(name -> new File("f" + name, values(random)))
                .toList();
        load(files.toArray(File[]::new));
        for (File file : files) {
            next.removeIf(row -> file.location().equals(row.file()));
            file.rows().forEach(value -> next.add(new Row(nextRowId++, model.size(), value, file.location())));
        }
    }

    private void insert(Set<Row> next, Random random) throws IOException {
        List<String> values = values(random);
        Lease lease = store.leases().open(table);
        try (SegmentWriter writer = store.warehouse().writer(lease, table)) {
            writer.append(encode(values));
            assertThat(store.committer().commit(lease, TableChange.insert(table, writer.finish()), null))
                    .isEqualTo(DONE);
        }
        values.forEach(value -> next.add(new Row(nextRowId++, model.size(), value, null)));
    }

    private void deleteOrUpdate(Set<Row> next, Random random, boolean update) throws IOException {
        Lease lease = store.committer().takeTurn(table);
        double share = random.nextDouble(0.6);
        Map<Long, RoaringBitmap> removed = new HashMap<>();
        try (SegmentWriter writer = store.warehouse().writer(lease, table)) {
            for (TableSegment segment : segments()) {
                for (Map.Entry<Integer, Row> found : byPosition(segment).entrySet()) {
                    Row row = found.getValue();
                    if (random.nextDouble() < share) {
                        removed.computeIfAbsent(segment.id(), id -> new RoaringBitmap())
                                .add(found.getKey());
                        next.remove(row);
                        if (update) {
                            writer.appendExisting(
                                    encode(List.of(row.value() + "'")),
                                    List.of(new LineageRun(0, 1, row.id(), LineageRun.OF_COMMIT)));
                            next.add(new Row(row.id(), model.size(), row.value() + "'", row.file()));
                        }
                    }
                }
            }
            TableChange change = new TableChange(
                    table,
                    update ? TableChange.Reason.UPDATE : TableChange.Reason.DELETE,
                    writer.finish(),
                    new TableChange.Removal.Positions(removed));
            assertThat(store.committer().commit(lease, change, null)).isEqualTo(DONE);
        }
    }

    private void truncateSometimes(Set<Row> next, Random random) {
        if (random.nextInt(3) == 0) {
            table = store.editor().change(draft -> {
                Table emptied = table.withGeneration(draft.newId());
                draft.put(emptied);
                return emptied;
            });
            next.clear();
        }
    }

    private void holdFrom(long version) {
        oldest = catalog.write(handle -> {
            VersionHolds.hold(handle, table, HOLDER, version);
            return version;
        });
    }

    private long currentVersion() {
        return store.versions().current(table).current();
    }

    private Set<Row> read(List<TableSegment> segments) throws IOException {
        List<Row> rows = new ArrayList<>();
        for (TableSegment segment : segments) {
            rows.addAll(byPosition(segment).values());
        }
        assertThat(rows.stream().map(Row::id).distinct()).hasSameSizeAs(rows);
        return Set.copyOf(rows);
    }

    private Map<Integer, Row> byPosition(TableSegment segment) throws IOException {
        List<LineageRun> lineage = store.versions().lineage(segment);
        List<FileRun> files = store.versions().files(segment);
        Iterator<Object> values = rows(List.of(segment)).iterator();
        Map<Integer, Row> rows = new TreeMap<>();
        for (int position : segment.visible()) {
            LineageRun run = lineage.stream()
                    .filter(each -> each.endRow() > position)
                    .findFirst()
                    .orElseThrow();
            FileRun file = files.stream()
                    .filter(each -> each.endRow() > position)
                    .findFirst()
                    .orElseThrow();
            rows.put(position, new Row(run.rowIdAt(position), run.version(), (String) values.next(), file.location()));
        }
        assertThat(values).isExhausted();
        return rows;
    }

    private EncodedBatch encode(List<String> values) {
        return new BatchEncoder(table)
                .encode(new ColumnBatch(List.of(Values.column(ColumnType.Text.VARCHAR, values)), values.size()));
    }

    private static List<String> values(Random random) {
        return random.ints(1 + random.nextInt(12), 0, 1000)
                .mapToObj(Integer::toString)
                .toList();
    }

    private static Set<Row> minus(Set<Row> rows, Set<Row> others) {
        return rows.stream().filter(row -> !others.contains(row)).collect(Collectors.toSet());
    }
}
