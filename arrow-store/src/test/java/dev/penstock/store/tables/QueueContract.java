package dev.penstock.store.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.penstock.objectstore.access.ByteRange;
import dev.penstock.store.files.FileOutcome.AlreadyLoaded;
import dev.penstock.store.files.FileOutcome.NotLoaded;
import dev.penstock.store.files.FileOutcome.Postponed;
import dev.penstock.store.history.Checksum;
import dev.penstock.store.history.FileVersion;
import dev.penstock.store.history.HistoryFilter;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadError;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.LoadedFile;
import dev.penstock.store.history.LocationSearch;
import dev.penstock.store.history.RowCounts;
import dev.penstock.store.queue.Announcement;
import dev.penstock.store.queue.Claim;
import dev.penstock.store.queue.PipeScopes.Scope;
import dev.penstock.store.queue.QueuedFile;
import dev.penstock.store.queue.SetAsideFiles.Count;
import dev.penstock.store.queue.SetAsideFiles.Reason;
import dev.penstock.store.queue.SetAsideFiles.SetAside;
import dev.penstock.store.queue.UnreadableMessages.Kept;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The part of {@link StoreContract} about files that wait. */
abstract class QueueContract extends OrderContract {
    @Test
    void aFileIsCountedOnceFromItsAnnouncementToItsCommit() throws IOException {
        assertThat(announce("a", "b", "a")).isEqualTo(2);
        assertThat(announce("b", "c")).isEqualTo(1);
        Claim claim = store.queue().claim(PIPE, table, 2, 1000).orElseThrow();

        assertThat(claim.full()).isTrue();
        assertThat(waiting()).isEqualTo(3);
        assertThat(store.waiting().backlogs().get(PIPE.toString()).oldest().arrived())
                .isEqualTo(ARRIVED);
        assertThat(history()).containsExactly("c QUEUED", "b LOADING", "a LOADING");

        assertThat(commit(prepare(claim, file("a", "1"), file("b")))).isEqualTo(DONE);
        assertThat(waiting()).isEqualTo(1);
        assertThat(commit(prepare(claim().orElseThrow(), file("c", "2")))).isEqualTo(DONE);
        assertThat(store.waiting().backlogs()).isEmpty();
        assertThat(history()).containsExactly("c LOADED", "b LOADED", "a LOADED");
        assertThat(rows()).containsExactly("1", "2");
    }

    @Test
    void aFileLargerThanABatchComesAlone() {
        announce("small");
        store.queue().announce(List.of(new Announcement(PIPE, "large", 5000, ARRIVED)));
        announce("last");

        for (String location : List.of("small", "large", "last")) {
            assertThat(claim().orElseThrow().files())
                    .extracting(QueuedFile::location)
                    .containsExactly(location);
        }
        assertThat(claim()).isEmpty();
    }

    @Test
    void anAnnouncementDuringALoadIsNotDequeuedByIt() throws IOException {
        announce("a", "b");
        Claim claim = claim().orElseThrow();
        assertThat(announce("a")).isZero();
        assertThat(claim()).isEmpty();
        commit(prepare(claim, file("a", "1"), file("b", "2")));
        assertThat(waiting()).isEqualTo(1);

        LoadedFile seen = store.loadedFiles().find(TABLE, List.of("a")).get("a");
        assertThat(settle(claim().orElseThrow(), new AlreadyLoaded("a", seen, "new")))
                .isEqualTo(DONE);
        assertThat(waiting()).isZero();
        assertThat(store.loadedFiles()
                        .find(TABLE, List.of("a"))
                        .get("a")
                        .version()
                        .etag())
                .isEqualTo("new");
        assertThat(rows()).containsExactly("1", "2");
    }

    @Test
    void aPostponedFileWaitsForItsDelayOrAnAnnouncement() {
        announce("soon", "late");
        settle(
                claim().orElseThrow(),
                new Postponed("soon", "", Duration.ofMillis(20)),
                new Postponed("late", "", Duration.ofHours(1)));
        assertThat(waiting()).isEqualTo(2);

        Claim soon = await().until(this::claim, Optional::isPresent).orElseThrow();
        assertThat(soon.files())
                .extracting(file -> file.location() + file.attempts())
                .containsExactly("soon1");

        announce("soon", "late");
        settle(soon, new Postponed("soon", "", Duration.ofHours(1)));
        assertThat(claim().orElseThrow().files()).hasSize(2);
    }

    @Test
    void aFailedFileIsSetAsideUntilItLoads() throws IOException {
        announce("a");
        Claim claim = claim().orElseThrow();
        Load failed = failure(claim, "bad");
        settle(claim, new NotLoaded(failed));
        store.setAside()
                .addOlder(
                        PIPE,
                        TABLE,
                        List.of(new SetAside("a", Reason.OLDER, "x"), new SetAside("b", Reason.OLDER, "x")));

        assertThat(store.loads(null, null, Map.of(), 9).get(0).load()).isEqualTo(failed);
        assertThat(store.setAside().countUnresolved()).containsExactly(new Count(PIPE.toString(), Reason.FAILED, 1));
        load(file("a", "1"));
        assertThat(store.recordsOf(table, PIPE_DEFINITION, backend.objects(), List.of("a", "b"))
                        .setAside())
                .containsOnlyKeys("b");
    }

    @Test
    void aSearchFindsItsTextInEitherCaseAndTakesNoneOfItAsAWildcard() {
        announce("a");
        Claim claim = claim().orElseThrow();
        settle(claim, new NotLoaded(failure(claim, "bad")));
        announce("in/B_1!%.json", "in/bb1!x.json");
        LocationSearch search = new LocationSearch(List.of("A", "b_1!%"));

        assertThat(store.waiting().search(PIPE, TABLE, search, 9))
                .extracting(line -> line.load().location())
                .containsExactly("in/B_1!%.json");
        assertThat(store.history().stream(HistoryFilter.ALL.matching(Set.of(LoadStatus.LOAD_FAILED), false, search)))
                .hasSize(1);
        assertThat(store.history().stream(HistoryFilter.ALL.matching(Set.of(LoadStatus.REPLACED), false, search)))
                .isEmpty();
        assertThat(store.history().stream(
                        HistoryFilter.ALL.matching(Set.of(), false, new LocationSearch(List.of("_")))))
                .isEmpty();
    }

    @Test
    void aNulInAnyTextBlocksNothing() {
        assertThat(announce("a", "b\0")).isEqualTo(2);
        Claim claim = claim().orElseThrow();
        assertThat(settle(claim, new NotLoaded(failure(claim, "x\0")))).isEqualTo(DONE);
        store.unreadableMessages().keep(List.of(new Kept("l", "\0", "x\0", new byte[] {0}, ARRIVED)));

        assertThat(store.loads(null, PIPE, Map.of(), 9).get(0).load()).isEqualTo(failure(claim, "x\uFFFD"));
        assertThat(store.unreadableMessages().newest(9).get(0).body()).containsExactly(0);
    }

    @Test
    void aScopeKeepsItsFirstStart() {
        store.scopes().begin(PIPE, "s3://b/", "");
        Scope first = store.scopes().of(PIPE).get(0);
        store.scopes().markListed(PIPE, "s3://b/", "");
        store.scopes().begin(PIPE, "s3://b/", "");

        assertThat(store.scopes().of(PIPE)).containsExactly(new Scope("s3://b/", "", first.since(), true));
    }

    private static Load failure(Claim claim, String text) {
        return new Load(
                claim.lease().loadId(0),
                "a",
                LoadStatus.LOAD_FAILED,
                new FileVersion(1, new Checksum(-2, List.of(new ByteRange(4, 5), new ByteRange(20, 7))), "etag"),
                new RowCounts(3, 0, 1),
                new LoadError(text, "100038", "22018", 4, 5, text),
                text,
                ARRIVED);
    }
}
