package dev.penstock.store.tables;

import static dev.penstock.store.tables.FaultyDatabase.Fault.COMMIT_LOST;
import static dev.penstock.store.tables.FaultyDatabase.Fault.REPLY_LOST;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.commit.CommitResult.Rejected;
import dev.penstock.store.commit.CommitResult.Unknown;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.files.FileOutcome;
import dev.penstock.store.files.FileOutcome.Loaded;
import dev.penstock.store.files.LoadCommit;
import dev.penstock.store.queue.Claim;
import dev.penstock.store.versions.Snapshot;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The part of {@link StoreContract} about loading once. */
abstract class CommitContract extends QueueContract {
    @Test
    void ofWritersRacingOnOneFileOneCommits() throws IOException {
        List<LoadCommit> commits = List.of(prepare(file("a", "1")), prepare(file("a", "1")), prepare(file("a", "1")));

        List<CommitResult> results = commits.stream().map(this::commitAside).toList().stream()
                .map(CompletableFuture::join)
                .toList();

        Rejected late = new Rejected("Another load, or a skip, of the same file came first.", true);
        assertThat(results).containsExactlyInAnyOrder(DONE, late, late);
        assertThat(rows()).containsExactly("1");
        assertThat(history()).containsExactly("a LOADED");
        assertOnlyLiveSegmentsAreStored();
    }

    @Test
    void aCommitAfterItsTableWasReplacedLeavesNothingButItsQueuedFile() throws IOException {
        load(file("old", "0"));
        announce("a");
        LoadCommit commit = prepare(claim().orElseThrow(), file("a", "1"));
        table = replaceTable();

        assertThat(commit(commit))
                .isEqualTo(new Rejected("Table MAIN.PUBLIC.T changed while its rows were being written.", true));
        assertThat(storedKeys()).hasSize(1);
        cleanUp();
        assertThat(storedKeys()).isEmpty();
        assertThat(history()).containsExactly("a QUEUED", "old LOADED");
        assertThat(store.loadedFiles().find(TABLE, List.of("a", "old"))).containsOnlyKeys("old");
    }

    @Test
    void aTableKeepsItsRowsUnderANewName() throws IOException {
        load(file("a", "1"));
        Table renamed = new Table(
                TABLE.parent().child("U"), table.id(), table.generation(), table.columns(), table.compression(), "");
        store.editor().change(draft -> {
            draft.remove(table);
            draft.put(renamed);
            return draft;
        });
        Table original = table;
        table = replaceTable();
        load(file("a", "2"));
        cleanUp();

        assertThat(rows()).containsExactly("2");
        table = original;
        assertThat(rows(store.versions().snapshot(List.of(renamed.name())).segments(renamed)))
                .containsExactly("1");
    }

    @Test
    void aWriterThatWakesAfterCleanUpCannotCommit() throws IOException {
        announce("a");
        Claim frozen = claim().orElseThrow();
        store.leases().stopRenewing(frozen.lease());
        expireLeases();
        cleanUp();
        Claim next = claim().orElseThrow();

        assertThat(commit(prepare(frozen, file("a", "1"))))
                .isEqualTo(new Rejected("The load took so long that its lease was revoked.", true));
        assertThat(storedKeys()).isEmpty();
        assertThat(claim()).isEmpty();
        assertThat(commit(prepare(next, file("a", "1")))).isEqualTo(DONE);
        assertThat(rows()).containsExactly("1");
    }

    @Test
    void aCommitWhoseReplyIsLostIsDone() throws IOException {
        announce("a");
        LoadCommit commit = prepare(claim().orElseThrow(), file("a", "1"));
        faults.nextCommits(REPLY_LOST);

        assertThat(commit(commit)).isEqualTo(DONE);
        assertThat(commit(commit)).as("when repeated").isEqualTo(DONE);
        store.committer().abandon(commit.lease());
        assertThat(rows()).containsExactly("1");
        assertThat(waiting()).isZero();
    }

    @Test
    void aCommitThatNeverArrivesIsRejected() throws IOException {
        LoadCommit commit = prepare(file("a", "1"));
        faults.nextCommits(COMMIT_LOST);

        assertThat(commit(commit))
                .isEqualTo(new Rejected("The catalog cannot be written: the connection broke", false));
        assertThat(storedKeys()).isEmpty();
        assertThat(history()).isEmpty();
    }

    @Test
    void anUnknownOutcomeDeletesNothingUntilTidyingSettlesIt() throws IOException {
        announce("committed");
        LoadCommit committed = prepare(claim().orElseThrow(), file("committed", "1"));
        announce("lost");
        LoadCommit lost = prepare(claim().orElseThrow(), file("lost", "2"));
        faults.nextCommits(REPLY_LOST, COMMIT_LOST, COMMIT_LOST, COMMIT_LOST);

        assertThat(commit(committed)).isInstanceOf(Unknown.class);
        assertThat(commit(lost)).isInstanceOf(Unknown.class);
        assertThat(storedKeys()).hasSize(2);

        expireLeases();
        cleanUp();
        assertThat(rows()).containsExactly("1");
        assertThat(history()).containsExactly("lost QUEUED", "committed LOADED");
        assertOnlyLiveSegmentsAreStored();
    }

    @Test
    void aCommitThatThrowsStillGivesBackItsFiles() throws IOException {
        announce("a");
        Claim claim = claim().orElseThrow();
        Loaded loaded = (Loaded) prepare(claim, file("a", "1")).files().get(0);

        assertThatNullPointerException()
                .isThrownBy(() -> settle(
                        claim,
                        new Loaded(loaded.load(), null, FileOutcome.Replaces.LAST_VERSION, loaded.progress(), false)));
        assertThat(claim()).isPresent();
        assertThat(storedKeys()).isEmpty();
    }

    @Test
    void replacingALoadKeepsTheRowsOfOthersInOrder() throws IOException {
        load(file("a", "a1", "a2"), file("b", "b1"), file("c", "c1"));
        load(file("d", "d1"));
        Snapshot before = store.versions().snapshot(List.of(TABLE));

        load(file("b", "b2"));
        assertThat(rows()).containsExactly("a1", "a2", "c1", "d1", "b2");
        load(file("b", "b1"), file("a"));
        assertThat(rows()).containsExactly("c1", "d1", "b1");
        assertThat(history())
                .containsExactly(
                        "a LOADED", "b LOADED", "b REPLACED", "d LOADED", "c LOADED", "b REPLACED", "a REPLACED");

        store.cleaner().cleanUp();
        assertThat(rows(before.segments(table))).containsExactly("a1", "a2", "b1", "c1", "d1");
        before.close();
        cleanUp();
        assertOnlyLiveSegmentsAreStored();
    }

    @Test
    void aSegmentThatOneRewriteSplitStaysInOrderAfterTheNext() throws IOException {
        List<String> varied = IntStream.range(0, 300).mapToObj(row -> "v" + row).toList();
        load(
                file("first", "1"),
                new File("alike", nCopies(1 << 16, "x")),
                file("second", "2"),
                new File("varied", varied));
        load(file("first"));
        store.cleaner().vacuum(TABLE);
        assertThat(segments()).hasSize(2);
        load(file("second"));
        store.cleaner().vacuum(TABLE);

        assertThat(rows())
                .isEqualTo(Stream.concat(nCopies(1 << 16, "x").stream(), varied.stream())
                        .toList());
    }

    @Test
    void twoReplacementsInOneSegmentBothCommit() throws IOException {
        load(file("a", "a1"), file("b", "b1"), file("c", "c1"));
        List<LoadCommit> commits = List.of(prepare(file("a", "a2")), prepare(file("b", "b2")));

        List<CommitResult> results = race(() -> commit(commits.get(0)), () -> commit(commits.get(1)));

        assertThat(results).containsExactly(DONE, DONE);
        assertThat(rows()).containsExactly("c1", "a2", "b2");
        cleanUp();
        assertOnlyLiveSegmentsAreStored();
    }

    @Test
    void aRestartRemovesADeadWritersSegmentsAndFreesItsFiles() throws IOException {
        load(file("a", "1"));
        announce("b");
        prepare(claim().orElseThrow(), file("b", "2"));
        assertThat(storedKeys()).hasSize(2);

        crashAndRestart();

        assertOnlyLiveSegmentsAreStored();
        Claim again = claim().orElseThrow();
        assertThat(again.files().get(0).attempts()).isEqualTo(1);
        assertThat(commit(prepare(again, file("b", "2")))).isEqualTo(DONE);
        assertThat(rows()).containsExactly("1", "2");
    }

    private CompletableFuture<CommitResult> commitAside(LoadCommit commit) {
        return Turnstile.aside(() -> commit(commit));
    }
}
