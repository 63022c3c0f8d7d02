package dev.penstock.store.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.store.leases.Lease;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Plays a table's life through the policy: a file at a time, each followed by every merge that is chosen. */
class MergePolicyTest {
    private static final int FILES = 25_000;

    private record Life(int maxCopies, double copiesPerRow, int maxSmallSegments, long maxStranded) {}

    @Test
    void equalFilesAreCopiedAtMostFourTimes() {
        Life life = live(() -> 1);

        assertThat(life.maxCopies()).isEqualTo(4);
        assertThat(life.maxSmallSegments()).isLessThanOrEqualTo(37);
    }

    @Test
    void filesOfAMegabyteAreCopiedAtMostOnce() {
        assertThat(live(() -> 20_000).maxCopies()).isEqualTo(1);
    }

    @Test
    void filesOfVeryUnequalSizesAreCopiedAFewTimesAndLeaveFewSegments() {
        Random random = new Random(1);
        Life life = live(() -> (long) Math.pow(10, 4 * random.nextDouble()));

        assertThat(life.maxCopies()).isLessThanOrEqualTo(5);
        assertThat(life.copiesPerRow()).isLessThan(3);
        assertThat(life.maxSmallSegments()).isLessThan(400);
    }

    @Test
    void tinyFilesBetweenLargeOnesEndInOneSegment() {
        Random random = new Random(2);
        Life life = live(() -> random.nextInt(400) == 0 ? 60_000 + random.nextInt(140_000) : 1 + random.nextInt(30));

        assertThat(life.maxStranded()).isEqualTo(1);
        assertThat(life.maxCopies()).isLessThanOrEqualTo(5);
        assertThat(life.copiesPerRow()).isLessThan(1.5);
    }

    @Test
    void aLoadThatWillStandBeforeALargeSegmentKeepsTheSmallOnesOpen() {
        List<SegmentSize> segments = List.of(arrivedUnder(1, 10), arrivedUnder(2, 10), arrivedUnder(4, 32 << 20));

        assertThat(MergePolicy.choose(segments, new TreeSet<>(Set.of(3L)))).isEmpty();
        assertThat(MergePolicy.choose(segments, new TreeSet<>())).containsExactly(segments.subList(0, 2));
    }

    @Test
    void aSegmentThatWasMergedSixTimesIsLeftAlone() {
        List<SegmentSize> worn = Collections.nCopies(20, new SegmentSize(1, 1, 1, 1, 1, 1, 6));

        assertThat(MergePolicy.choose(worn, new TreeSet<>())).isEmpty();
    }

    /** Rows take 50 bytes. Only the newest segments are kept, back to one that is large. */
    private static Life live(LongSupplier rowsPerFile) {
        List<SegmentSize> tail = new ArrayList<>();
        long loaded = 0;
        long copied = 0;
        int maxCopies = 0;
        int maxSmall = 0;
        long maxStranded = 0;
        for (int file = 0; file < FILES; file++) {
            long rows = rowsPerFile.getAsLong();
            loaded += rows;
            tail.add(new SegmentSize(file, 1, file, rows, 50 * rows, 1, 0));
            for (List<SegmentSize> inputs : MergePolicy.choose(List.copyOf(tail), new TreeSet<>())) {
                SegmentSize merged =
                        inputs.stream().reduce(MergePolicyTest::join).orElseThrow();
                int place = tail.indexOf(inputs.get(0));
                tail.subList(place, place + inputs.size()).clear();
                tail.add(
                        place,
                        new SegmentSize(
                                merged.id(),
                                1,
                                merged.arrival(),
                                merged.rows(),
                                merged.bytes(),
                                merged.runs(),
                                merged.merges() + 1));
                copied += merged.rows();
                maxCopies = Math.max(maxCopies, merged.merges() + 1);
            }
            int large = IntStream.range(0, tail.size())
                    .filter(i -> !tail.get(i).isMergeable())
                    .findFirst()
                    .orElse(-1);
            if (large >= 0
                    && MergePolicy.choose(tail.subList(0, large + 1), new TreeSet<>())
                            .isEmpty()) {
                maxStranded = Math.max(maxStranded, large);
                tail.subList(0, large + 1).clear();
            }
            maxSmall = Math.max(maxSmall, tail.size());
        }
        return new Life(maxCopies, (double) copied / loaded, maxSmall, maxStranded);
    }

    private static SegmentSize arrivedUnder(long lease, long bytes) {
        return new SegmentSize(lease, 1, lease * Lease.CAPACITY, 1, bytes, 1, 0);
    }

    private static SegmentSize join(SegmentSize first, SegmentSize next) {
        return new SegmentSize(
                first.id(),
                1,
                first.arrival(),
                first.rows() + next.rows(),
                first.bytes() + next.bytes(),
                first.runs() + next.runs(),
                Math.max(first.merges(), next.merges()));
    }
}
