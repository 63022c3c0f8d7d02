package dev.penstock.store.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.penstock.objectstore.access.ObjectWriter;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.commit.CommitResult.Rejected;
import dev.penstock.store.commit.DefinitionEditor;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.files.LoadCommit;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.leases.Leases;
import dev.penstock.store.maintenance.Compactor;
import dev.penstock.store.maintenance.Rewrite;
import dev.penstock.store.segments.WrittenSegment;
import dev.penstock.store.versions.TableChange;
import dev.penstock.store.versions.TableSegment;
import dev.penstock.store.versions.TableVersion;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The part of {@link StoreContract} about compaction and DELETE. */
abstract class RewriteContract extends CommitContract {
    record PreparedMerge(Lease lease, TableChange change) {}

    @Test
    void smallNeighboursBecomeOneSegmentWithTheSameRowsFromTheSameFiles() throws IOException {
        List<String> loaded = loadEach("f", 9);
        assertThat(compact().merges()).isZero();
        loaded.addAll(loadEach("g", 1));
        List<TableSegment> before = segments();

        assertThat(compact())
                .isEqualTo(
                        new Compactor.Round(1, 10, 10, segments().get(0).file().bytes(), List.of()));

        assertThat(segments()).hasSize(1);
        assertThat(rows()).isEqualTo(loaded);
        assertThat(filesOfRows()).isEqualTo(loaded);
        assertThat(rows(before)).as("for a query that began before").isEqualTo(loaded);
        cleanUp();
        assertOnlyLiveSegmentsAreStored();
    }

    @Test
    void aLoadThatCommitsLateKeepsItsPlace() throws IOException {
        List<String> loaded = loadEach("before", 5);
        LoadCommit slow = prepare(file("slow", "slow"));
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
        LoadCommit slow = prepare(file("slow", "slow"));
        loadEach("after", 5);
        compact();

        store.committer().abandon(slow.lease());
        assertThat(compact().segments()).isEqualTo(10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"TRUNCATE", "DELETE", "REPLACE"})
    void aMergeThatCommitsAfterAChangeBringsNoOldRowBack(String change) throws IOException {
        List<String> expected = loadEach("f", 10);
        PreparedMerge merge = prepareMerge();
        switch (change) {
            case "TRUNCATE" -> {
                table = replaceTable();
                expected.clear();
            }
            case "DELETE" -> assertThat(delete(segments().get(3), 0)).isEqualTo(DONE);
            default -> load(file("f3"));
        }
        expected.remove("f3");

        assertThat(commit(merge).equals(DONE)).isEqualTo(!change.equals("TRUNCATE"));
        assertThat(rows()).isEqualTo(expected);
        cleanUp();
        assertOnlyLiveSegmentsAreStored();
    }

    @Test
    void compactionGivesWayToADeleteThatHasBegunAndLoadsDoNot() throws IOException {
        List<String> expected = loadEach("f", 11);
        PreparedMerge merge = prepareMerge();
        try (Deletion deletion = new Deletion(store, table)) {
            deletion.remove(segments().get(0).id(), bits(0));
            assertThat(commit(merge)).isInstanceOf(Rejected.class);
            assertThat(compact().merges()).isZero();
            expected.addAll(loadEach("meanwhile", 1));
            assertThat(deletion.commit(null)).isEqualTo(DONE);
        }

        assertThat(compact().segments()).isEqualTo(11);
        assertThat(rows()).isEqualTo(expected.subList(1, 12));
    }

    @Test
    void aMergeWaitsItsTurnBehindADeleteAndTakesOverItsDeletions() throws IOException {
        load(file("a", "a1", "a2"));
        load(file("b", "b1", "b2"));
        PreparedMerge merge = prepareMerge();
        CompletableFuture<CommitResult> merged;
        try (Deletion deletion = new Deletion(store, table)) {
            deletion.remove(segments().get(1).id(), bits(0));
            merged =
                    Turnstile.aside(() -> store.compactor().commit(merge.lease(), merge.change(), Duration.ofHours(1)));
            await().until(() ->
                    texts("SELECT id FROM leases WHERE state = 'OPEN'").size() == 3);
            assertThat(deletion.commit(null)).isEqualTo(DONE);
        }

        assertThat(merged.join()).isEqualTo(DONE);
        assertThat(segments()).hasSize(1);
        assertThat(rows()).containsExactly("a1", "a2", "b2");
        assertThat(texts("SELECT id FROM leases WHERE state = 'OPEN'")).isEmpty();
    }

    @Test
    void ofTwoMergesOfTheSameSegmentsOnlyOneCommits() throws IOException {
        load(file("a", "1", "2"));
        PreparedMerge first = prepareMerge();
        PreparedMerge second = prepareMerge();
        delete(segments().get(0), 0);

        assertThat(commit(first)).isEqualTo(DONE);
        assertThat(commit(second)).isInstanceOf(Rejected.class);
        assertThat(rows()).containsExactly("2");
    }

    @Test
    void aReplacementThatAMergeOvertakesStillCommits() throws IOException {
        load(file("a", "a1"), file("b", "b1"));
        load(file("c", "c1"));
        PreparedMerge merge = prepareMerge();
        LoadCommit replacement = prepare(file("a", "a2"));

        List<CommitResult> results = race(() -> commit(merge), () -> commit(replacement));

        assertThat(results).containsExactly(DONE, DONE);
        assertThat(rows()).containsExactly("b1", "c1", "a2");
        cleanUp();
        assertOnlyLiveSegmentsAreStored();
    }

    @Test
    void anOverwriteIsNotPutOffByAMergeButByAnyChangeOfRows() throws IOException {
        loadEach("f", 10);
        TableVersion beforeMerge = store.versions().current(table);
        compact();
        overwrite(beforeMerge);
        assertThat(rows()).isEmpty();

        TableVersion beforeLoad = store.versions().current(table);
        load(file("f0", "other"));
        assertThatThrownBy(() -> overwrite(beforeLoad)).hasMessageContaining("changed while the statement ran");
        assertThat(rows()).containsExactly("other");
    }

    @Test
    void aDeleteWritesNoSegmentAndCountsByLoad() throws IOException {
        load(file("a", "a1", "a2"), file("b", "b1"), file("c", "c1"));
        load(file("d", "d1", "d2"));
        load(file("e", "e1"));
        List<TableSegment> before = segments();
        backend.objects().delete(backend.root() + before.get(1).file().key());
        List<String> stored = storedKeys();

        try (Deletion deletion = new Deletion(store, table)) {
            deletion.remove(before.get(0).id(), bits(1, 2));
            deletion.remove(before.get(1).id(), bits(0, 1));
            assertThat(deletion.commit(null)).isEqualTo(DONE);
        }
        assertThat(rows()).containsExactly("a1", "c1", "e1");
        assertThat(filesOfRows()).containsExactly("a", "c", "e");
        assertThat(storedKeys()).containsExactlyInAnyOrderElementsOf(stored);

        delete(segments().get(0), 0);
        assertThat(texts("SELECT location || row_count FROM deleted_rows JOIN loads ON id = load_id ORDER BY id"))
                .containsExactly("a2", "b1", "d2");
    }

    @Test
    void aDeleteOfRowsThatWentOrMovedMeanwhileChangesNothing() throws IOException {
        load(file("a", "1", "2", "3"));
        TableSegment stale = segments().get(0);
        delete(stale, 0);

        assertThat(delete(stale, 0, 1)).isInstanceOf(Rejected.class);
        store.cleaner().vacuum(TABLE);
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
            parts.add(written.withArrival(lease.loadId(0)));
        }
        commit(new LoadCommit(lease, table, parts, List.of(), null));

        delete(segments().get(0), 0);

        store.cleaner().vacuum(TABLE);
        assertThat(rows()).containsExactly("2", "3", "4");
        assertThat(segments()).map(TableSegment::file).endsWith(parts.get(1).segment());
    }

    @Test
    void aMergeThatFailsIsReportedAndTriedAgain() throws IOException {
        List<String> loaded = loadEach("f", 10);
        String key = backend.root() + segments().get(4).file().key();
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

    @Test
    void aVacuumFinishesThoughDeletesNeverStop() throws IOException {
        String[] values = IntStream.range(0, 5000).mapToObj(Integer::toString).toArray(String[]::new);
        load(file("a", values));
        load(file("b", values));
        AtomicBoolean vacuumed = new AtomicBoolean();
        CompletableFuture<Boolean> deleting = Turnstile.aside(() -> {
            while (!vacuumed.get()) {
                try (Deletion deletion = new Deletion(store, table)) {
                    for (TableSegment segment : segments()) {
                        BitSet firstVisible = new BitSet();
                        firstVisible.set((int) segment.hidden().nextAbsentValue(0));
                        deletion.remove(segment.id(), firstVisible);
                    }
                    assertThat(deletion.commit(null)).isInstanceOf(CommitResult.Done.class);
                }
            }
            return true;
        });
        await().until(() -> !segments().get(0).hidden().isEmpty());

        try {
            assertThat(store.cleaner().vacuum(TABLE).segments().files()).isGreaterThanOrEqualTo(2);
        } finally {
            vacuumed.set(true);
        }
        assertThat(deleting.join()).isTrue();
    }

    @Test
    void statementsThatRemoveRowsTakeTurnsAndAWaitCanBeCancelled() throws IOException {
        load(file("a", "1", "2"));
        CompletableFuture<Lease> second;
        try (Deletion first = new Deletion(store, table)) {
            Cancellation cancellation = new Cancellation();
            CompletableFuture<Lease> cancelled = Turnstile.aside(() -> {
                try (Cancellation.Scope bound = cancellation.bind()) {
                    return store.committer().takeTurn(table);
                }
            });
            second = Turnstile.aside(() -> store.committer().takeTurn(table));
            await().until(() ->
                    texts("SELECT id FROM leases WHERE state = 'OPEN'").size() == 3);
            cancellation.cancel();
            assertThatThrownBy(cancelled::join).hasCauseInstanceOf(CancellationException.class);
            load(file("b", "3"));
            assertThat(second).isNotDone();
        }
        store.committer().abandon(second.join());
        assertThat(texts("SELECT id FROM leases WHERE state = 'OPEN'")).isEmpty();
    }

    @Test
    void compactionFoldsInManyDeletedRowsAfterAMinuteAndFewAfterAnHour() throws IOException {
        load(file("few", "1", "2", "3", "4", "5", "6"));
        load(file("many", "7", "8"));
        delete(segments().get(0), 0);
        delete(segments().get(1), 0);
        assertThat(compact().merges()).isZero();
        ageDeletions(Duration.ofMinutes(1));
        compact();
        assertThat(segments()).map(segment -> segment.file().rows()).containsExactly(6L, 1L);
        ageDeletions(Duration.ofHours(1));
        compact();
        assertThat(segments()).map(segment -> segment.file().rows()).containsExactly(5L, 1L);
        assertThat(rows()).containsExactly("2", "3", "4", "5", "6", "8");
    }

    void ageDeletions(Duration age) {
        catalog.write(handle ->
                handle.execute("UPDATE table_segments SET first_deleted_at = first_deleted_at - ?", age.toMillis()));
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
    PreparedMerge prepareMerge() throws IOException {
        Lease lease = store.leases().open(table, Leases.Purpose.COMPACTION);
        return new PreparedMerge(
                lease,
                new Rewrite(catalog, store.warehouse(), lease, table)
                        .of(segments().stream().map(TableSegment::id).toList(), () -> false)
                        .orElseThrow());
    }

    CommitResult commit(PreparedMerge merge) {
        return store.compactor().commit(merge.lease(), merge.change(), Duration.ZERO);
    }

    CommitResult delete(TableSegment segment, int... rows) throws IOException {
        try (Deletion deletion = new Deletion(store, table)) {
            deletion.remove(segment.id(), bits(rows));
            return deletion.commit(null);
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

    private void overwrite(TableVersion seen) {
        Table emptied = table.withGeneration(store.definitions().reserveIds(1).getAsLong());
        table = store.editor()
                .change(
                        draft -> {
                            draft.put(emptied);
                            return emptied;
                        },
                        new DefinitionEditor.InitialRows(store.leases().open(emptied), emptied, List.of(), seen, null));
    }

    private static BitSet bits(int... rows) {
        BitSet bits = new BitSet();
        IntStream.of(rows).forEach(bits::set);
        return bits;
    }
}
