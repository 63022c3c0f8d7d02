package dev.penstock.copy.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.copy.workers.MemoryAccount;
import dev.penstock.copy.workers.MemoryBudget;
import dev.penstock.copy.workers.Reservation;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.files.FileOutcome;
import dev.penstock.store.history.LoadStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.function.Uncheck;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InterruptedLoadsTest extends SiteTest {
    private final Cancellation cancellation = new Cancellation();

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 6})
    void aCancelledLoadAddsNoRow(int atRead) throws IOException {
        site.slices(1 << 10);
        site.source = beforeRead(atRead, cancellation::cancel);
        String[] names = {site.write("small", "1;a\n"), site.write("large", numbered(50_000))};

        try (Cancellation.Scope bound = cancellation.bind()) {
            assertThatThrownBy(() -> site.copy("", names)).isInstanceOf(CancellationException.class);
        }
        assertThat(site.rows()).isEmpty();
    }

    @Test
    void aCancelledLoadDoesNotWaitForMemoryThatAnotherFileHolds() throws IOException {
        String name = site.write("large", numbered(50_000));
        try (Reservation all = site.workers.budget().reserveForRewrite(Long.MAX_VALUE);
                Cancellation.Scope bound = cancellation.bind()) {
            var unused = CompletableFuture.runAsync(() -> {
                Awaitility.await().until(site.workers.budget()::isShort);
                cancellation.cancel();
            });
            assertThatThrownBy(() -> site.copy("", name)).isInstanceOf(CancellationException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 50_000})
    void aSegmentThatCannotBeWrittenFailsTheLoadAndNotTheFile(int rows) throws IOException {
        site.load("", "0,first\n");
        Path folder = site.segmentFiles().get(0).getParent();
        Path aside = Files.move(folder, folder.resolveSibling("aside"));
        Files.createFile(folder);
        String[] names = {site.write("a", numbered(rows)), site.write("b", numbered(rows))};
        assertThatThrownBy(() -> site.copy("", names)).isInstanceOf(ObjectStoreException.Unavailable.class);
        Files.delete(folder);
        Files.move(aside, folder);
        site.copy("", names);
        assertThat(site.rows()).hasSize(1 + 2 * rows);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 50_000})
    void anAbortingLoadReportsTheFileThatStoppedIt(int rows) throws IOException {
        String csv = numbered(rows);
        assertThat(site.copy("", site.write("a", csv), site.write("bad", csv + "x,y\n"), site.write("c", csv)))
                .filteredOn(file -> status(file) != LoadStatus.LOADED)
                .singleElement()
                .satisfies(file -> assertThat(error(file.line().orElseThrow())).startsWith((rows + 1) + ":1 "));
    }

    /** Read on from the old offset, the first of these parses cleanly and the others do not. */
    @ParameterizedTest
    @ValueSource(strings = {"2,b\n", "22,bb\n", "2,\"b\"\n"})
    void aFileOverwrittenWhileItIsReadIsPostponedAndNotBlamed(String newRow) throws IOException {
        site.write("f", "1,a\n".repeat(800_000));
        site.source = beforeRead(5, () -> Uncheck.run(() -> site.write("f", newRow.repeat(800_000))));
        assertThat(site.copy("", "f").get(0)).isInstanceOf(FileOutcome.Postponed.class);
        assertThat(site.segmentFiles()).isEmpty();
    }

    /** The first reads compare the file with its loaded version, and the later ones load it. */
    @ParameterizedTest
    @ValueSource(ints = {1, 20})
    void aGrownFileThatIsEvictedStartsAgainAndStillReplacesItsRows(int stallAtRead) throws IOException {
        site.workers(128 << 20, 1 << 16);
        site.copy("", site.write("f", numbered(20_000)));
        site.write("f", numbered(150_000));
        MemoryBudget budget = site.workers.budget();
        MemoryAccount olderSlowReader = budget.open(this, site.source);
        olderSlowReader.rate().beginWait();
        Awaitility.await().until(olderSlowReader::isSlow);

        CompletableFuture<Boolean> evicted = new CompletableFuture<>();
        site.source = beforeRead(stallAtRead, () -> {
            var unused = CompletableFuture.runAsync(
                    () -> budget.reserveForRewrite(32 << 20).close());
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException e) {
                evicted.complete(true);
                Thread.currentThread().interrupt();
            }
        });
        try (Reservation slowLane = olderSlowReader.reserve(MemoryBudget.Use.FILE, 12 << 20)) {
            site.copy("", "f");
        }

        assertThat(evicted).isCompleted();
        assertThat(site.rows().equals(rowsOf(numbered(150_000)))).isTrue();
    }

    private ObjectStore beforeRead(int number, Runnable action) {
        AtomicInteger reads = new AtomicInteger();
        return HookedStore.around(site.source, (key, position) -> {
            if (reads.incrementAndGet() == number) {
                action.run();
            }
        });
    }
}
