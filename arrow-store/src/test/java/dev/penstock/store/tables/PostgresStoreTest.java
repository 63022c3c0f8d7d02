package dev.penstock.store.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.penstock.objectstore.s3.S3Access;
import dev.penstock.objectstore.s3.S3Stores;
import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.CatalogAddress;
import dev.penstock.store.catalog.Dialect;
import dev.penstock.store.catalog.Postgres;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.definitions.Schema;
import dev.penstock.store.files.LoadCommit;
import dev.penstock.store.leases.Leases;
import dev.penstock.store.nodes.Nodes;
import dev.penstock.store.queue.Announcement;
import dev.penstock.store.queue.Claim;
import dev.penstock.store.segments.Warehouse;
import dev.penstock.testservers.PostgresServer;
import dev.penstock.testservers.S3Server;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

class PostgresStoreTest extends StoreContract {
    @AutoClose
    private static final S3Stores BUCKETS = new S3Stores();

    private final PostgresServer postgres = PostgresServer.shared();
    private final String url = postgres.createDatabase();

    @Override
    Backend newBackend() {
        PGSimpleDataSource database = new PGSimpleDataSource();
        database.setUrl(url);
        database.setUser(postgres.user());
        database.setPassword(postgres.password());
        S3Server s3 = S3Server.shared();
        S3Access access =
                new S3Access(S3Server.REGION, s3.endpoint(), new S3Access.Keys(S3Server.KEY, S3Server.SECRET, null));
        return new Backend(Dialect.POSTGRESQL, database, BUCKETS.open(s3.createBucket(), access), "lake/");
    }

    @Override
    void crashAndRestart() {
        expireLeases();
        store.close();
        connect();
    }

    @Test
    void twoNodesThatHearOfTheSameFilesLoadEachOnce() throws IOException {
        List<String> locations =
                IntStream.range(0, 40).mapToObj(i -> "file-" + i).toList();
        try (TableStore other = otherNode()) {
            var working = Turnstile.aside(() -> work(other, locations));
            work(store, locations);
            working.join();
        }

        assertThat(rows()).containsExactlyInAnyOrderElementsOf(locations);
        assertThat(history()).hasSize(40).allMatch(line -> line.endsWith(" LOADED"));
        assertThat(store.waiting().backlogs()).isEmpty();
        assertOnlyLiveSegmentsAreStored();
    }

    @Test
    void anotherNodeRevokesOnlyALeaseThatWasNotRenewed() throws IOException {
        try (TableStore other = otherNode()) {
            LoadCommit renewed = prepare(file("a", "1"));
            expireLeases();
            store.leases().renewHeld();
            other.cleaner().cleanUp();
            assertThat(commit(renewed)).isEqualTo(DONE);

            LoadCommit frozen = prepare(file("b", "2"));
            expireLeases();
            other.cleaner().cleanUp();
            assertOnlyLiveSegmentsAreStored();
            assertThat(commit(frozen)).isInstanceOf(CommitResult.Rejected.class);
            assertThat(rows()).containsExactly("1");
        }
    }

    @Test
    void anEditRunsAgainIfAnotherNodeCameFirst() {
        Schema ours = new Schema(TABLE.parent().parent().child("OURS"), "");
        Schema theirs = new Schema(TABLE.parent().parent().child("THEIRS"), "");
        try (TableStore other = otherNode()) {
            store.editor().change(draft -> {
                draft.put(ours);
                return other.editor().change(first -> {
                    first.put(theirs);
                    return first;
                });
            });

            assertThat(other.definitions().current().all(Schema.class)).contains(ours, theirs);
        }
    }

    @Test
    void writesThatDeadlockBothGoThrough() {
        CompletableFuture<Integer> holdsA = new CompletableFuture<>();
        CompletableFuture<Integer> holdsB = new CompletableFuture<>();
        try (Catalog other = otherCatalog()) {
            var theirs = Turnstile.aside(() -> other.write(handle -> {
                holdsB.complete(mark(handle, "b"));
                return holdsA.join() + mark(handle, "a");
            }));
            int ours = catalog.write(handle -> {
                holdsA.complete(mark(handle, "a"));
                return holdsB.join() + mark(handle, "b");
            });

            assertThat(List.of(ours, theirs.join())).containsExactly(2, 2);
        }
    }

    @Override
    List<CommitResult> race(Supplier<CommitResult> first, Supplier<CommitResult> second) {
        List<CommitResult> results = new ArrayList<>();
        faults.beforeNextLeaseCommits(() -> results.add(Turnstile.aside(first).join()));
        results.add(second.get());
        return results;
    }

    @Test
    void aNodeThatFreezesInATransactionLosesItAndItsLocks() {
        CompletableFuture<Integer> locked = new CompletableFuture<>();
        CompletableFuture<Integer> thawed = new CompletableFuture<>();
        var frozen = Turnstile.aside(() -> catalog.write(handle -> {
            locked.complete(mark(handle, "a") + mark(handle, "frozen"));
            return thawed.join();
        }));
        locked.join();

        try (Catalog other = otherCatalog(Duration.ofMillis(600))) {
            var waiting = Turnstile.aside(() -> other.write(handle -> mark(handle, "a")));
            await().until(() -> other.endSilentWriters() == 1);
            assertThat(waiting.join()).isEqualTo(1);
        } finally {
            thawed.complete(0);
        }

        assertThatThrownBy(frozen::join).cause().isInstanceOf(StoreException.class);
        assertThat(marks()).containsExactly("a");
    }

    @Test
    void leasesAreRenewedWhileEveryWriterWaitsForAFrozenNode() {
        store.leases().open(table);
        expireLeases();
        CompletableFuture<Integer> thawed = new CompletableFuture<>();
        List<CompletableFuture<Integer>> writers = IntStream.range(0, 8)
                .mapToObj(i -> Turnstile.aside(() -> catalog.write(handle -> thawed.join())))
                .toList();
        try {
            await().until(() -> thawed.getNumberOfDependents() == writers.size());

            store.leases().renewHeld();
            store.nodes().beat(Duration.ZERO);
        } finally {
            thawed.complete(0);
        }

        assertThat(new Leases(catalog).abandoned(false)).isEmpty();
        assertThat(store.nodes().isLeader()).isTrue();
    }

    @Test
    void anUnfitUrlIsRefusedWithoutBeingShown() {
        assertThatThrownBy(() -> Postgres.requireUrl("postgres://me:hidden@127.0.0.1/db"))
                .hasMessageContaining("jdbc:postgresql://")
                .hasMessageNotContaining("hidden")
                .hasNoCause();
        assertThatThrownBy(() -> Postgres.requireUrl(url + "?reWriteBatchedInserts=true"))
                .hasMessageContaining("Take reWriteBatchedInserts out");
    }

    @Test
    void commitsAreSyncedThoughTheServerWouldNot() {
        Function<Handle, String> setting = handle ->
                handle.select("SHOW synchronous_commit").mapTo(String.class).one();

        assertThat(catalog.read(setting)).isEqualTo("off");
        assertThat(catalog.write(setting)).isEqualTo("on");
    }

    @Test
    void oneNodeIsTheLeaderUntilItLeavesOrFallsSilent() {
        Nodes first = new Nodes(catalog, false);
        Nodes second = new Nodes(catalog, false);
        first.beat(Duration.ZERO);
        second.beat(Duration.ZERO);
        assertThat(List.of(first.isLeader(), second.isLeader())).containsExactly(true, false);
        assertThat(first.count()).isEqualTo(2);

        catalog.write(handle -> handle.execute("UPDATE locks SET expires_at = 0"));
        second.beat(Duration.ZERO);
        first.beat(Duration.ZERO);
        assertThat(List.of(first.isLeader(), second.isLeader())).containsExactly(false, true);

        second.leave();
        first.beat(Duration.ZERO);
        assertThat(List.of(first.isLeader(), second.isLeader())).containsExactly(true, false);
    }

    private Catalog otherCatalog() {
        return otherCatalog(Catalog.DEFAULT_LEASE_TERM);
    }

    private Catalog otherCatalog(Duration leaseTerm) {
        return Catalog.postgresql(new CatalogAddress(url, postgres.user(), postgres.password(), leaseTerm));
    }

    private TableStore otherNode() {
        return new TableStore(otherCatalog(), new Warehouse(backend.objects(), backend.root()));
    }

    private boolean work(TableStore node, List<String> locations) {
        for (List<String> half : List.of(locations.subList(0, 20), locations.subList(20, 40))) {
            node.queue()
                    .announce(half.stream()
                            .map(location -> new Announcement(PIPE, location, 1, ARRIVED))
                            .toList());
            Stream.generate(() -> node.queue().claim(PIPE, table, 3, 1000))
                    .takeWhile(Optional::isPresent)
                    .forEach(claim -> loadNewFiles(node, claim.orElseThrow()));
        }
        return true;
    }

    private void loadNewFiles(TableStore node, Claim claim) {
        List<File> files = claim.files().stream()
                .filter(file ->
                        node.loadedFiles().find(TABLE, List.of(file.location())).isEmpty())
                .map(file -> file(file.location(), file.location()))
                .toList();
        try {
            assertThat(node.loadRecorder().commit(prepare(node, claim.lease(), claim, files)))
                    .isEqualTo(DONE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
