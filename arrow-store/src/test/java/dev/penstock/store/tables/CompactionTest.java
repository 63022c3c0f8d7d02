package dev.penstock.store.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.objectstore.folder.FolderStore;
import dev.penstock.store.catalog.Dialect;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.commit.Deletion;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.segments.Segment;
import dev.penstock.store.segments.SegmentReader;
import dev.penstock.store.upkeep.Compactor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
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
        int mostSegments = 0;
        for (int i = 0; i < 1000; i++) {
            load(file("f" + i, "r" + i));
            loaded.add("r" + i);
            copied += store.compactor().runRound().rows();
            mostSegments = Math.max(mostSegments, segments().size());
        }

        assertThat(rows()).isEqualTo(loaded);
        assertThat(segments()).hasSize(1);
        assertThat(copied).isBetween(1000L, 3000L);
        assertThat(mostSegments).isEqualTo(27);
    }

    @Test
    void mergesAndDeletesOfAnySizeKeepEveryOtherRowInOrderAndWithItsFile() throws IOException {
        Random random = new Random(4);
        List<String> expected = new ArrayList<>();
        long merges = 0;
        for (int i = 0; i < 120; i++) {
            String name = "f" + i;
            int variety = random.nextBoolean() ? 5 : 1_000_000;
            List<String> rows = random.ints(1 + random.nextInt(i < 60 ? 40 : 12_000), 0, variety)
                    .mapToObj(value -> name + ":" + value)
                    .toList();
            load(new File(name, rows));
            expected.addAll(rows);
            merges += store.compactor().runRound().merges();
            if (i % 10 == 9) {
                expected = deleteSome(expected, random);
            }
        }

        assertThat(merges).isGreaterThan(3);
        assertThat(rows()).isEqualTo(expected);
        assertThat(filesOfRows())
                .isEqualTo(expected.stream()
                        .map(row -> row.substring(0, row.indexOf(':')))
                        .toList());
    }

    @Test
    void loadsReplacementsAndDeletesAllCommitBesideCompactionThatNeverRests() throws IOException {
        Random random = new Random(2);
        List<String> expected = new ArrayList<>();
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Long> merges = Turnstile.aside(() -> Stream.generate(store.compactor()::runRound)
                .takeWhile(round -> !done.get())
                .mapToLong(Compactor.Round::merges)
                .sum());
        try {
            for (int i = 0; i < 200; i++) {
                String name = "f" + (i % 7 == 6 ? i - 1 - random.nextInt(6) : i);
                load(file(name, name + ":" + i));
                expected.removeIf(row -> row.startsWith(name + ":"));
                expected.add(name + ":" + i);
                if (i % 50 == 49) {
                    expected = deleteSome(expected, random);
                }
            }
        } finally {
            done.set(true);
        }

        assertThat(merges.join()).isPositive();
        assertThat(rows()).isEqualTo(expected);
        tidy();
        assertOnlyLiveSegmentsAreStored();
    }

    @Test
    void aMergedSegmentHasFullBatchesAndADictionary() throws IOException {
        for (int i = 0; i < 10; i++) {
            load(new File(
                    "f" + i,
                    IntStream.range(0, 10_000)
                            .mapToObj(row -> "station " + row % 100)
                            .toList()));
        }
        store.compactor().runRound();

        SegmentReader reader = store.warehouse().read(segments().get(0), table.columns());
        List<ColumnBatch> batches = List.of(reader.next(), reader.next());
        assertThat(reader.next()).isNull();
        assertThat(batches.get(0).rows()).isBetween(65_536, 67_000);
        assertThat(((TextColumn) batches.get(0).column(0)).strings().size()).isEqualTo(100);
    }

    @Test
    void aRoundCostsWhatIsNewAndNotWhatIsStored() throws IOException {
        store.definitions().change(draft -> {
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
                INSERT INTO segments (id, generation, arrival, path, row_count, byte_count, checksum, ranges)
                SELECT n, CASE WHEN n > 50000 THEN ? ELSE 10001 + (n - 1) / 50 END, n, '', 1, (1 - n % 2) << 26, 0, x'' FROM numbers""", table.generation()));
        assertThat(store.compactor().runRound().merges()).isZero();
        for (int i = 0; i < 10; i++) {
            load(file("f" + i, "r"));
        }
        instructions.set(0);

        assertThat(store.compactor().runRound().segments()).isEqualTo(10);
        store.compactor().runRound();
        load(file("f0", "replaced"));
        tidy();
        assertThat(instructions.get()).as("SQLite's instructions").isBetween(100L, 20_000L);
    }

    @Test
    void theFolderOfAGenerationGoesOnceItIsEmptyAndNoWriterNeedsIt() throws IOException {
        load(file("a", "1"));
        Path generation = folder.resolve("tables/" + table.generation());
        Path foreign = Files.createDirectory(folder.resolve("tables/mine"));
        Lease writer = store.leases().open(table);
        table = replaceTable();
        tidy();

        store.cleaner().removeOrphans();
        assertThat(generation).isEmptyDirectory();

        store.committer().abandon(writer);
        store.cleaner().removeOrphans();
        assertThat(generation).doesNotExist();
        assertThat(foreign).exists();
    }

    /** Deletes scattered rows and one long run from each segment, and gives the rows that should be left. */
    private List<String> deleteSome(List<String> rows, Random random) throws IOException {
        List<String> left = new ArrayList<>();
        Iterator<String> each = rows.iterator();
        try (Deletion deletion = store.committer().startDeletion(table)) {
            for (Segment segment : segments()) {
                int count = (int) segment.rows();
                BitSet gone = new BitSet();
                random.ints(1 + count / 100, 0, count).forEach(gone::set);
                int start = random.nextInt(count);
                gone.set(start, Math.min(count, start + count / 20));
                deletion.remove(segment.id(), gone);
                for (int row = 0; row < count; row++) {
                    String value = each.next();
                    if (!gone.get(row)) {
                        left.add(value);
                    }
                }
            }
            assertThat(deletion.commit()).isEqualTo(DONE);
        }
        return left;
    }
}
