package dev.penstock.store.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.files.FileOutcome;
import dev.penstock.store.files.LoadCommit;
import dev.penstock.store.history.Checksum;
import dev.penstock.store.history.FileVersion;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadError;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.RejectedRow;
import dev.penstock.store.history.RowCounts;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.leases.Leases;
import dev.penstock.store.maintenance.DeletedFiles;
import dev.penstock.store.maintenance.Vacuumed;
import dev.penstock.store.queue.UnreadableMessages;
import dev.penstock.store.segments.Segment;
import dev.penstock.store.versions.Snapshot;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The part of {@link StoreContract} about removing what nothing needs. */
abstract class CleanUpContract extends RewriteContract {
    private static final Duration DAY = Duration.ofDays(1);

    @Test
    void onlyOurOwnFilesThatCanNeverBeCommittedAreOrphans() throws IOException {
        load(file("a", "1"));
        load(file("a", "2"));
        LoadCommit running = prepare(file("b", "3"));
        List<String> kept = storedKeys();
        String folder = table.generation() + "/";
        for (String foreign : List.of(
                "notes.txt",
                folder + "1-0.arrow.bak",
                folder + "01-7.arrow",
                "old/1-7.arrow",
                folder + "999-0.arrow")) {
            put(backend.root() + foreign, new byte[1]);
            kept.add(foreign);
        }
        Lease revoked = store.leases().open(table);
        store.committer().abandon(revoked);
        long bytes = prepare(store, revoked, null, List.of(file("c", "4")))
                .segments()
                .get(0)
                .segment()
                .bytes();

        assertThat(store.cleaner().removeOrphans()).isEqualTo(new DeletedFiles(1, bytes));

        assertThat(storedKeys()).containsExactlyInAnyOrderElementsOf(kept);
        assertThat(commit(running)).isEqualTo(DONE);
        assertThat(rows()).containsExactly("2", "3");
    }

    @Test
    void aCommittedLeaseIsForgottenInTimeAndItsWriterCanThenDeleteNothing() throws IOException {
        LoadCommit first = prepare(file("a", "1"));
        commit(first);
        cleanUp();
        assertThat(texts("SELECT state FROM leases")).containsOnly("COMMITTED");

        expireLeases();
        load(file("b", "2"));
        cleanUp();

        assertThat(texts("SELECT state FROM leases")).hasSize(1);
        assertThat(commit(first)).isInstanceOf(CommitResult.Unknown.class);
        store.committer().abandon(first.lease());
        assertThat(rows()).containsExactly("1", "2");
        long firstLoad = catalog.read(handle -> Leases.firstLoadId(handle, table));
        assertThat(firstLoad).isEqualTo(first.lease().loadId(0));

        table = replaceTable();
        cleanUp();
        store.cleaner().expire(DAY, DAY);
        assertThat(
                        texts(
                                "SELECT generation FROM first_leases UNION ALL SELECT generation FROM load_ranges UNION ALL SELECT table_id FROM table_versions"))
                .isEmpty();
    }

    @Test
    void rejectedRowsAndUnreadableMessagesExpireAndTheHistoryDoesNot() {
        fail("old", 2500);
        store.cleaner().expire(DAY, DAY);
        catalog.write(handle -> handle.execute("UPDATE loads SET finished_at = 0")
                + handle.execute("UPDATE copy_jobs SET noticed_at = noticed_at - ?", DAY.toMillis()));
        fail("new", 1);
        store.unreadableMessages()
                .keep(Stream.concat(Collections.nCopies(250, ARRIVED).stream(), Stream.of(Instant.now()))
                        .map(received -> new UnreadableMessages.Kept("l", "s", "r", new byte[1], received))
                        .toList());

        store.cleaner().expire(Duration.ZERO, Duration.ZERO);
        assertThat(texts("SELECT raw_text FROM rejected_rows")).hasSize(2501);
        assertThat(store.unreadableMessages().newest(1000)).hasSize(251);

        store.cleaner().expire(DAY, DAY);
        assertThat(texts("SELECT raw_text FROM rejected_rows")).containsExactly("new");
        assertThat(texts("SELECT query_id FROM copy_jobs")).containsExactly("new");
        assertThat(store.unreadableMessages().newest(1000)).hasSize(1);
        assertThat(history()).containsExactly("new LOAD_FAILED", "old LOAD_FAILED");
    }

    @Test
    void vacuumErasesWhatEveryTableOfTheNameLeftAndNothingOfOthers() throws IOException {
        load(file("earlier", "0"));
        fail("secret", 2);
        table = replaceTable();
        load(file("a", "1", "2"));
        PreparedMerge merge = prepareMerge();
        delete(segments().get(0), 0);
        List<String> stored = storedKeys();
        stored.remove(merge.change().added().get(0).segment().key());

        Vacuumed ofAnother = store.cleaner().vacuum(TABLE.parent().child("U"));
        assertThat(ofAnother).isEqualTo(new Vacuumed(new DeletedFiles(0, 0), new DeletedFiles(0, 0), 0, 0));
        assertThat(storedKeys()).containsExactlyInAnyOrderElementsOf(stored);

        Vacuumed erased = store.cleaner().vacuum(TABLE);
        assertThat(List.of(erased.segments().files(), erased.rejectedRows(), erased.errors()))
                .containsExactly(2L, 2L, 1L);
        assertOnlyLiveSegmentsAreStored();
        assertThat(texts("SELECT error FROM loads WHERE error IS NOT NULL"))
                .singleElement()
                .asString()
                .doesNotContain("secret");
        assertThat(commit(merge)).isInstanceOf(CommitResult.Rejected.class);
        assertThat(rows()).containsExactly("2");
    }

    @Test
    void aRetiredSegmentGoesOnceNoReaderOnAnyNodePinsIt() throws IOException {
        load(file("a", "1"));
        TableStore other = new TableStore(catalog, store.warehouse());
        other.nodes().beat(DAY);
        Snapshot early = other.versions().snapshot(List.of(TABLE));
        load(file("a", "2"));
        cleanUp();
        other.pins().publish();
        cleanUp();
        assertThat(rows(early.segments(table))).containsExactly("1");

        try (Snapshot late = other.versions().snapshot(List.of(TABLE))) {
            early.close();
            other.pins().publish();
            cleanUp();
            assertOnlyLiveSegmentsAreStored();

            load(file("a", "3"));
            catalog.write(handle -> handle.execute("UPDATE nodes SET expires_at = expires_at - ?", DAY.toMillis() / 2));
            cleanUp();
            assertThat(rows(late.segments(table))).containsExactly("2");
            catalog.write(handle -> handle.execute("UPDATE nodes SET expires_at = 0"));
            cleanUp();
            assertOnlyLiveSegmentsAreStored();
        }
    }

    @Test
    void filesThatWereShownHaveNoDeletedRowsAndOutlastTheirRetirement() throws IOException {
        load(file("a", "1", "2"));
        delete(segments().get(0), 0);
        List<Segment> shown = store.rewriter().filesToShow(TABLE, DAY);
        load(file("a", "3"));
        cleanUp();
        assertThat(shown).map(Segment::rows).containsExactly(1L);
        assertThat(storedKeys()).hasSize(2).contains(shown.get(0).key());
        store.cleaner().vacuum(TABLE);
        assertOnlyLiveSegmentsAreStored();
    }

    /** Commits a COPY whose file fails. The name is also that of the statement, and the text of each rejected row. */
    private void fail(String name, int rejectedRows) {
        Lease lease = store.leases().open(table);
        LoadError error = LoadError.ofFile("'" + name + "' is bad.");
        Load load = new Load(
                lease.loadId(0),
                name,
                LoadStatus.LOAD_FAILED,
                new FileVersion(1, new Checksum(1, List.of()), "etag"),
                RowCounts.NONE,
                1,
                error,
                "",
                ARRIVED,
                IntStream.range(0, rejectedRows)
                        .mapToObj(row -> new RejectedRow(error, row, row, name))
                        .toList());
        assertThat(commit(
                        new LoadCommit(lease, table, List.of(), List.of(new FileOutcome.NotLoaded(load)), null, name)))
                .isEqualTo(DONE);
    }
}
