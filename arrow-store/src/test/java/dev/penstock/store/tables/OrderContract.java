package dev.penstock.store.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.files.LoadCommit;
import dev.penstock.store.files.PipeCommands.Version;
import dev.penstock.store.queue.Announcement;
import dev.penstock.store.queue.Claim;
import dev.penstock.store.queue.QueuedFile;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

/** What an operator's orders, and crashes, do to a pipe's queue. */
abstract class OrderContract extends StoreFixture {
    @Test
    void aSkipStopsTheBatchThatHasTheFileInHand() throws IOException {
        announce("a", "b");
        LoadCommit underWay = prepare(claim().orElseThrow(), file("a", "1"), file("b", "2"));

        assertThat(skip(Long.MAX_VALUE, "a")).containsExactly("a");

        assertThat(commit(underWay)).isInstanceOf(CommitResult.Rejected.class);
        assertThat(history()).containsExactly("b QUEUED", "a SKIPPED");
        assertThat(waiting()).isOne();
        assertOnlyLiveSegmentsAreStored();
    }

    @Test
    void aSkipStopsAStatementThatHasTheFileInHand() throws IOException {
        LoadCommit underWay = prepare(file("a", "1"));

        skip(0, "a");

        assertThat(commit(underWay)).isInstanceOf(CommitResult.Rejected.class);
        assertThat(rows()).isEmpty();
    }

    @Test
    void aSkipSparesWhatWasLoadedOrAnnouncedSinceItLooked() throws IOException {
        long looked = store.queue().now();
        load(file("loaded", "1"));
        announce("announced");

        assertThat(skip(looked, "loaded", "announced")).containsExactly("announced");

        assertThat(history()).containsExactly("announced QUEUED", "announced SKIPPED", "loaded LOADED");
    }

    @Test
    void anOrderToReloadIsUsedOnceEvenIfItComesDuringALoad() throws IOException {
        announce("a");
        Claim first = claim().orElseThrow();
        store.pipeCommands().requeue(PIPE, TABLE, List.of(new Announcement(PIPE, "a", 1, ARRIVED)), true);
        commit(prepare(first, file("a", "1")));
        Claim second = claim().orElseThrow();
        announce("a");
        commit(prepare(second, file("a", "2")));

        assertThat(Stream.of(first, second, claim().orElseThrow())
                        .map(claim -> claim.files().get(0).reload()))
                .containsExactly(false, true, false);
    }

    @Test
    void aFileThatWasLoadingAtThreeCrashesWaitsAndIsThenTriedAlone() {
        announce("a", "b");
        for (int crash = 0; crash < 3; crash++) {
            assertThat(locations(claim().orElseThrow())).containsExactly("a", "b");
            crashAndRestart();
        }
        announce("a", "b", "c");

        assertThat(store.waiting().find(PIPE, "a").orElseThrow().error()).contains("3 times");
        List<List<String>> batches = new ArrayList<>();
        await().until(() -> {
            claim().ifPresent(claim -> batches.add(locations(claim)));
            return batches.size() == 3;
        });
        assertThat(batches).containsExactlyInAnyOrder(List.of("a"), List.of("b"), List.of("c"));
    }

    @Test
    void theWaitAfterCrashesGrowsOutlastsAnnouncementsAndEndsOnAnOrder() {
        announce("a");
        catalog.write(handle -> handle.execute("UPDATE queue SET crashes = 100"));
        assertThat(claim()).isPresent();
        crashAndRestart();
        announce("a");
        assertThat(claim()).isEmpty();
        long due = Jdbi.create(backend.database())
                .withHandle(handle -> handle.select("SELECT due_at FROM queue")
                        .mapTo(long.class)
                        .one());
        assertThat(Duration.ofMillis(due - store.queue().now())).isBetween(Duration.ofHours(4), Duration.ofHours(5));

        store.pipeCommands().requeue(PIPE, TABLE, List.of(new Announcement(PIPE, "a", 1, ARRIVED)), false);

        assertThat(claim()).isPresent();
    }

    @Test
    void theQueueListsEachAnnouncedVersionOnce() {
        Stream.of("v1", "v2", "", "v1", "a><b")
                .forEach(etag -> store.queue().announce(List.of(new Announcement(PIPE, "a", 1, etag, ARRIVED))));

        assertThat(claim().orElseThrow().files().get(0).etags()).containsExactlyInAnyOrder("v1", "v2");
    }

    private List<String> skip(long seenAt, String... locations) {
        return store
                .pipeCommands()
                .skip(
                        PIPE_DEFINITION,
                        table,
                        backend.objects(),
                        Stream.of(locations)
                                .map(location -> new Version(location, 1, "etag"))
                                .toList(),
                        seenAt)
                .stream()
                .map(Version::location)
                .toList();
    }

    private static List<String> locations(Claim claim) {
        return claim.files().stream().map(QueuedFile::location).toList();
    }
}
