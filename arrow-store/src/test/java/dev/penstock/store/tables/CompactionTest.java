package dev.penstock.store.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.objectstore.folder.FolderStore;
import dev.penstock.store.catalog.Dialect;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.columns.Values;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.location.DataFolder;
import dev.penstock.store.segments.BatchEncoder;
import dev.penstock.store.segments.LineageRun;
import dev.penstock.store.segments.SegmentWriter;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.versions.RowIds;
import dev.penstock.store.versions.Snapshot;
import dev.penstock.store.versions.TableChange;
import dev.penstock.store.versions.TableSegment;
import dev.penstock.store.versions.VersionHolds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.roaringbitmap.RoaringBitmap;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteDataSource;

/** What compaction costs, which is the same on every catalog. This one does not sync, so that it can take many loads. */
class CompactionTest extends StoreFixture {
    private final AtomicLong instructions = new AtomicLong();

    @TempDir
    Path folder;

    @Override
    Backend newBackend() {
        SQLiteDataSource database = new SQLiteDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                Connection connection = super.getConnection();
                ProgressHandler.setHandler(connection, 100, new ProgressHandler() {
                    @Override
                    protected int progress() {
                        instructions.addAndGet(100);
                        return 0;
                    }
                });
                return connection;
            }
        };
        database.setUrl("jdbc:sqlite:" + DataFolder.catalogFile(folder));
        database.setJournalMode("WAL");
        database.setSynchronous("OFF");
        return new Backend(
                Dialect.SQLITE, database, new FolderStore(), folder.toString().substring(1) + "/tables/");
    }

    @Override
    void crashAndRestart() {
        store.close();
        connect();
    }

    @Test
    void aTrickleOfAThousandFilesHasEachRowCopiedAtMostThreeTimes() throws IOException {
        List<String> loaded = new ArrayList<>();
        long copied = 0;
        int maxSegments = 0;
        for (int i = 0; i < 1000; i++) {
            load(file("f" + i, "r" + i));
            loaded.add("r" + i);
            copied += store.compactor().runRound().rows();
            maxSegments = Math.max(maxSegments, segments().size());
        }

        assertThat(rows()).isEqualTo(loaded);
        assertThat(segments()).hasSize(1);
        assertThat(copied).isBetween(1000L, 3000L);
        assertThat(maxSegments).isEqualTo(27);
    }

    @Test
    void scatteredUpdatesWithThePastKeptLeaveFewSegmentsAndLines() throws IOException {
        int updates = 300;
        List<String> original =
                IntStream.range(0, 10_000).mapToObj(row -> "r" + row).toList();
        load(new File("a", original));
        catalog.write(handle -> {
            VersionHolds.hold(handle, table, "a reader", 1);
            return true;
        });
        Random random = new Random(1);
        for (int update = 1; update <= updates; update++) {
            updateOnePercent(random);
            if (update % 10 == 0) {
                catalog.write(handle ->
                        handle.execute("UPDATE table_segments SET first_deleted_at = first_deleted_at - 10000"));
                assertThat(store.compactor().runRound().failures()).isEmpty();
                cleanUp();
            }
        }

        assertThat(rows()).hasSize(10_000);
        try (Snapshot first = store.versions().snapshot(table, 1)) {
            assertThat(rows(first.segments(table)).stream().sorted().toList())
                    .isEqualTo(original.stream().sorted().toList());
        }
        assertThat(storedKeys()).hasSizeLessThan(40);
        long lines = catalog.read(handle -> handle.select("SELECT count(*) FROM removed_rows")
                .mapTo(long.class)
                .one());
        assertThat(lines).isLessThan(8L * updates);
    }

    private void updateOnePercent(Random random) throws IOException {
        Lease lease = store.committer().takeTurn(table);
        Map<Long, RoaringBitmap> removed = new HashMap<>();
        List<LineageRun> ids = new ArrayList<>();
        for (TableSegment segment : segments()) {
            RowIds rowIds = new RowIds(store.versions().lineage(segment));
            segment.visible().stream()
                    .filter(position -> random.nextInt(100) == 0)
                    .forEach(position -> {
                        removed.computeIfAbsent(segment.id(), id -> new RoaringBitmap())
                                .add(position);
                        ids.add(new LineageRun(ids.size(), 1, rowIds.at(position), LineageRun.OF_COMMIT));
                    });
        }
        try (SegmentWriter writer = store.warehouse().writer(lease, table)) {
            Column values = Values.column(ColumnType.Text.VARCHAR, Collections.nCopies(ids.size(), "updated"));
            writer.appendExisting(new BatchEncoder(table).encode(new ColumnBatch(List.of(values), ids.size())), ids);
            TableChange update = new TableChange(
                    table, TableChange.Reason.UPDATE, writer.finish(), new TableChange.Removal.Positions(removed));
            assertThat(store.committer().commit(lease, update, null)).isEqualTo(DONE);
        }
    }

    @Test
    void aRoundCostsWhatIsNewAndNotWhatIsStored() throws IOException {
        store.editor().change(draft -> {
            for (int i = 1; i <= 1000; i++) {
                draft.put(new Table(
                        TABLE.parent().child("T" + i),
                        draft.newId(),
                        10_000 + i,
                        table.columns(),
                        table.compression(),
                        ""));
            }
            return draft;
        });
        // Half are in one table. Every other one is small, and stuck between large neighbours.
        catalog.write(handle -> handle.execute("""
                WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 100000)
                INSERT INTO table_segments (id, generation, arrival, path, row_count, byte_count, checksum, ranges, table_id,
                    table_name, arrival_row, merges, min_row_id, max_row_id, min_version, max_version, run_count, changed_version)
                SELECT n, CASE WHEN n > 50000 THEN ? ELSE 10001 + (n - 1) / 50 END, n, '', 1, (1 - n % 2) << 26, 0, x'', ?,
                    '', 0, 0, -n, -n, 0, 0, 1, 0 FROM numbers""", table.generation(), table.id()));
        assertThat(store.compactor().runRound().merges()).isZero();
        for (int i = 0; i < 10; i++) {
            load(file("f" + i, "r"));
        }
        instructions.set(0);

        assertThat(store.compactor().runRound().segments()).isEqualTo(10);
        store.compactor().runRound();
        load(file("f0", "replaced"));
        cleanUp();
        assertThat(instructions.get()).as("SQLite's instructions").isBetween(100L, 20_000L);
    }

    @Test
    void theFolderOfAGenerationGoesOnceItIsEmptyAndNoWriterNeedsIt() throws IOException {
        load(file("a", "1"));
        Path generation = folder.resolve("tables/" + table.generation());
        Path foreign = Files.createDirectory(folder.resolve("tables/mine"));
        Lease writer = store.leases().open(table);
        table = replaceTable();
        cleanUp();

        store.cleaner().removeOrphans();
        assertThat(generation).isEmptyDirectory();

        store.committer().abandon(writer);
        store.cleaner().removeOrphans();
        assertThat(generation).doesNotExist();
        assertThat(foreign).exists();
    }
}
