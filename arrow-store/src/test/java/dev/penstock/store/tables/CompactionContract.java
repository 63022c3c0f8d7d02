package dev.penstock.store.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.maintenance.Compactor;
import dev.penstock.store.segments.SegmentReader;
import dev.penstock.store.versions.TableSegment;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Compaction among loads, replacements and deletes. */
abstract class CompactionContract extends VersionsContract {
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
        cleanUp();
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

        SegmentReader reader = store.warehouse().read(segments().get(0).file(), table.columns());
        List<ColumnBatch> batches = List.of(reader.next(), reader.next());
        assertThat(reader.next()).isNull();
        assertThat(batches.get(0).rows()).isBetween(65_536, 67_000);
        assertThat(((TextColumn) batches.get(0).column(0)).strings().size()).isEqualTo(100);
    }

    /** Deletes scattered rows and one long run from each segment, and gives the rows that should be left. */
    private List<String> deleteSome(List<String> rows, Random random) throws IOException {
        List<String> left = new ArrayList<>();
        Iterator<String> each = rows.iterator();
        try (Deletion deletion = new Deletion(store, table)) {
            for (TableSegment segment : segments()) {
                int count = (int) segment.rows();
                BitSet gone = new BitSet();
                random.ints(1 + count / 100, 0, count).forEach(gone::set);
                int start = random.nextInt(count);
                gone.set(start, Math.min(count, start + count / 20));
                int[] positions = segment.visible().toArray();
                BitSet removed = new BitSet();
                gone.stream().forEach(row -> removed.set(positions[row]));
                deletion.remove(segment.id(), removed);
                for (int row = 0; row < count; row++) {
                    String value = each.next();
                    if (!gone.get(row)) {
                        left.add(value);
                    }
                }
            }
            assertThat(deletion.commit(null)).isEqualTo(DONE);
        }
        return left;
    }
}
