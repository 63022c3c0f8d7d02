package dev.penstock.store.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.objectstore.access.ObjectWriter;
import dev.penstock.store.commit.Commit;
import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.commit.CommitResult.Rejected;
import dev.penstock.store.commit.Deletion;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.leases.Leases;
import dev.penstock.store.maintenance.Compactor;
import dev.penstock.store.segments.NewGeneration;
import dev.penstock.store.segments.Rewrite;
import dev.penstock.store.segments.Segment;
import dev.penstock.store.segments.WrittenSegment;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The part of {@link StoreContract} about compaction and DELETE. */
abstract class RewriteContract extends CommitContract {
    @Test
    void smallNeighboursBecomeOneSegmentWithTheSameRowsFromTheSameFiles() throws IOException {
        List<String> loaded = loadEach("f", 9);
        assertThat(compact().merges()).isZero();
        loaded.addAll(loadEach("g", 1));
        List<Segment> before = segments();

        assertThat(compact())
                .isEqualTo(new Compactor.Round(1, 10, 10, segments().get(0).bytes(), List.of()));

        assertThat(segments()).hasSize(1);
        assertThat(rows()).isEqualTo(loaded);
        assertThat(filesOfRows()).isEqualTo(loaded);
        assertThat(rows(before)).as("for a query that began before").isEqualTo(loaded);
        tidy();
        assertOnlyLiveSegmentsAreStored();
    }

    @Test
    void aLoadThatCommitsLateKeepsItsPlace() throws IOException {
        List<String> loaded = loadEach("before", 5);
        Commit slow = prepare(file("slow", "slow"));
        loaded.add("slow");
        loaded.addAll(loadEach("after", 5));

        assertThat(compact().merges()).isZero();
        assertThat(commit(slow)).isEqualTo(DONE);
        assertThat(compact().segments()).isEqualTo(11);
        assertThat(rows()).isEqualTo(loaded);
    }

    @Test
    void aLoadThatGivesUpLetsItsNeighboursMerge() throws IOException {
        loadEach("before", 5);
        Commit slow = prepare(file("slow", "slow"));
        loadEach("after", 5);
        compact();

        store.committer().abandon(slow.lease());
        assertThat(compact().segments()).isEqualTo(10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"TRUNCATE", "DELETE", "REPLACE"})
    void aMergeThatCommitsAfterAChangeBringsNoOldRowBack(String change) throws IOException {
        List<String> expected = loadEach("f", 10);
        Rewrite merge = prepareMerge();
        switch (change) {
            case "TRUNCATE" -> {
                table = replaceTable();
                expected.clear();
            }
            case "DELETE" -> assertThat(delete(segments().get(3), 0)).isEqualTo(DONE);
            default -> load(file("f3"));
        }
        expected.remove("f3");

        assertThat(store.committer().commitMerge(merge))
                .isInstanceOfSatisfying(
                        Rejected.class,
                        rejected -> assertThat(rejected.conflict()).isTrue());
        assertThat(rows()).isEqualTo(expected);
        tidy();
        assertOnlyLiveSegmentsAreStored();
    }

    @Test
    void compactionGivesWayToADeleteThatHasBegunAndLoadsDoNot() throws IOException {
        List<String> expected = loadEach("f", 11);
        Rewrite merge = prepareMerge();
        try (Deletion deletion = store.committer().startDeletion(table)) {
            deletion.remove(segments().get(0).id(), bits(0));
            assertThat(store.committer().commitMerge(merge)).isInstanceOf(Rejected.class);
            assertThat(compact().merges()).isZero();
            expected.addAll(loadEach("meanwhile", 1));
            assertThat(deletion.commit()).isEqualTo(DONE);
        }

        assertThat(compact().segments()).isEqualTo(11);
        assertThat(rows()).isEqualTo(expected.subList(1, 12));
    }

    @Test
    void aReplacementThatAMergeOvertakesStillCommits() throws IOException {
        load(file("a", "a1"), file("b", "b1"));
        load(file("c", "c1"));
        Rewrite merge = prepareMerge();
        Commit replacement = prepare(file("a", "a2"));

        List<CommitResult> results = race(() -> store.committer().commitMerge(merge), () -> commit(replacement));

        assertThat(results).containsExactly(DONE, DONE);
        assertThat(rows()).containsExactly("b1", "c1", "a2");
        tidy();
        assertOnlyLiveSegmentsAreStored();
    }

    @Test
    void anOverwriteIsNotPutOffByAMergeButByAnyChangeOfRows() throws IOException {
        loadEach("f", 10);
        List<Segment> seen = segments();
        compact();
        overwrite(seen);

        load(file("f0", "other"));
        assertThatThrownBy(() -> overwrite(seen)).hasMessageContaining("changed while the statement ran");
    }

    @Test
    void aDeleteRewritesOnlyWhatItMustAndCountsByLoad() throws IOException {
        load(file("a", "a1", "a2"), file("b", "b1"), file("c", "c1"));
        load(file("d", "d1", "d2"));
        load(file("e", "e1"));
        List<Segment> before = segments();
        backend.objects().delete(backend.root() + before.get(1).key());

        try (Deletion deletion = store.committer().startDeletion(table)) {
            deletion.remove(before.get(0).id(), bits(1, 2));
            deletion.remove(before.get(1).id(), bits(0, 1));
            assertThat(deletion.commit()).isEqualTo(DONE);
        }
        assertThat(rows()).containsExactly("a1", "c1", "e1");
        assertThat(filesOfRows()).containsExactly("a", "c", "e");
        assertThat(segments()).endsWith(before.get(2));

        delete(segments().get(0), 0);
        assertThat(texts("SELECT location || row_count FROM deleted_rows JOIN loads ON id = load_id ORDER BY id"))
                .containsExactly("a2", "b1", "d2");
    }

    @Test
    void aDeleteOfASegmentThatWasRewrittenMeanwhileChangesNothing() throws IOException {
        load(file("a", "1", "2", "3"));
        Segment stale = segments().get(0);
        delete(stale, 0);

        assertThat(delete(stale, 1)).isInstanceOf(Rejected.class);
        assertThat(rows()).containsExactly("2", "3");
        assertThat(texts("SELECT row_count FROM deleted_rows")).containsExactly("1");
    }

    @Test
    void theSegmentsOfOneLoadStayInOrderWhenTheFirstIsRewritten() throws IOException {
        Lease lease = store.leases().open(table);
        List<WrittenSegment> parts = new ArrayList<>();
        for (File part : List.of(file("a", "1", "2"), file("a", "3", "4"))) {
            WrittenSegment written =
                    prepare(store, lease, null, List.of(part)).segments().get(0);
            parts.add(new WrittenSegment(written.segment(), lease.loadId(0), written.runs()));
        }
        commit(new Commit(lease, table, parts, List.of(), null));

        delete(segments().get(0), 0);

        assertThat(rows()).containsExactly("2", "3", "4");
        assertThat(segments()).endsWith(parts.get(1).segment());
    }

    @Test
    void aMergeThatFailsIsReportedAndTriedAgain() throws IOException {
        List<String> loaded = loadEach("f", 10);
        String key = backend.root() + segments().get(4).key();
        byte[] content;
        try (InputStream stored = backend.objects().open(key)) {
            content = stored.readAllBytes();
        }
        backend.objects().delete(key);

        assertThat(compact().failures()).singleElement().asString().contains("MAIN.PUBLIC.T", "is missing");
        assertThat(storedKeys()).hasSize(9);

        put(key, content);
        assertThat(compact().merges()).isEqualTo(1);
        assertThat(rows()).isEqualTo(loaded);
    }

    /** Loads so many files, one at a time, whose only row is their name. */
    List<String> loadEach(String prefix, int count) throws IOException {
        List<String> names = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            names.add(prefix + i);
            load(file(prefix + i, prefix + i));
        }
        return names;
    }

    Compactor.Round compact() {
        return store.compactor().runRound();
    }

    /** Copies all segments, as compaction does just before it commits. */
    Rewrite prepareMerge() throws IOException {
        Rewrite merge = store.segments().rewrite(store.leases().open(table, Leases.Purpose.COMPACTION), table);
        merge.merge(segments().stream().map(Segment::id).toList(), () -> false);
        return merge;
    }

    CommitResult delete(Segment segment, int... rows) throws IOException {
        try (Deletion deletion = store.committer().startDeletion(table)) {
            deletion.remove(segment.id(), bits(rows));
            return deletion.commit();
        }
    }

    List<String> texts(String query) {
        return catalog.read(handle -> handle.select(query).mapTo(String.class).list());
    }

    void put(String key, byte[] content) throws IOException {
        try (ObjectWriter object = backend.objects().create(key)) {
            object.write(content);
            object.finish();
        }
    }

    private void overwrite(List<Segment> seen) {
        NewGeneration empty = new NewGeneration(store.leases().open(table), table, List.of());
        catalog.write(handle -> {
            empty.commit(handle, store.leases(), table, seen);
            return empty;
        });
    }

    private static BitSet bits(int... rows) {
        BitSet bits = new BitSet();
        IntStream.of(rows).forEach(bits::set);
        return bits;
    }
}
