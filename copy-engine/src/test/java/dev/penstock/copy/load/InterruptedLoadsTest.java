package dev.penstock.copy.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.store.commit.FileOutcome;
import dev.penstock.store.history.LoadStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InterruptedLoadsTest extends SiteTest {
    private final AtomicInteger looks = new AtomicInteger();

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 10, 100})
    void aCancelledLoadAddsNoRow(int afterLooks) throws IOException {
        site.slices(1 << 10);
        site.cancelled = () -> looks.getAndIncrement() >= afterLooks;
        String[] names = {site.write("small", "1;a\n"), site.write("large", numbered(50_000))};
        assertThatThrownBy(() -> site.copy("", names)).isInstanceOf(CancellationException.class);
        assertThat(site.rows()).isEmpty();
    }

    @Test
    void aCancelledLoadDoesNotWaitForMemoryThatAnotherFileHolds() throws IOException {
        site.cancelled = () -> looks.getAndIncrement() >= 2;
        String name = site.write("large", numbered(50_000));
        try (var all = site.workers.budget().reserveForFile(Long.MAX_VALUE, () -> false)) {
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
        site.cancelled = () -> {
            if (looks.incrementAndGet() == 10) {
                Uncheck.run(() -> site.write("f", newRow.repeat(800_000)));
            }
            return false;
        };
        assertThat(site.copy("", "f").get(0)).isInstanceOf(FileOutcome.Postponed.class);
        assertThat(site.segmentFiles()).isEmpty();
    }
}
