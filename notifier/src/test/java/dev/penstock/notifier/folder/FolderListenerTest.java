package dev.penstock.notifier.folder;

import static dev.penstock.notifier.delivery.RecordingInbox.awaitTrouble;
import static dev.penstock.notifier.delivery.RecordingInbox.eventually;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import dev.penstock.notifier.delivery.Arrival;
import dev.penstock.notifier.delivery.RecordingInbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Elsewhere the JDK may poll for changes every few seconds, which these waits do not allow for. */
@EnabledOnOs(OS.LINUX)
@Execution(ExecutionMode.CONCURRENT)
class FolderListenerTest {
    @TempDir
    private Path top;

    private Path landing;
    private final RecordingInbox inbox = new RecordingInbox();
    private final AtomicInteger losses = new AtomicInteger();
    private final FolderListener listener = new FolderListener(this::listAfterLoss);

    @BeforeEach
    void createFolder() throws IOException {
        landing = Files.createDirectory(top.resolve("landing"));
    }

    @AfterEach
    void closeListener() {
        assertTimeout(Duration.ofSeconds(3), listener::close);
    }

    @Test
    void onlyNewFinishedFilesAndNoticedOnesAreAnnounced() throws IOException {
        append("landing/old.csv");
        Path listed = append("landing/sub/listed.csv");
        start(landing);

        listener.notice(listed);
        listener.notice(append("landing/a.tmp"));
        append("landing/b.part");
        Files.delete(append("landing/gone.csv"));
        Path renamed = Files.move(append("landing/c.tmp"), landing.resolve("c.csv"));

        assertAnnounced(listed, renamed, append("landing/sub/a b+100%.csv"));
        assertThat(inbox.stored().arrivals()).allMatch(arrival -> arrival.size() == 4);
        assertThat(losses).hasValue(0);
    }

    @Test
    void aSteadyCopyIsAnnouncedWholeASecondAfterItEnds() throws Exception {
        start(landing);
        for (int chunk = 0; chunk < 150; chunk++) {
            append("landing/big.csv");
            Thread.sleep(10);
        }

        assertThat(timeToAnnounce(append("landing/big.csv"), 1))
                .isBetween(Duration.ofMillis(950), Duration.ofMillis(1950));
        assertThat(inbox.stored().arrivals()).extracting(Arrival::size).containsExactly(151L * 4);
    }

    @Test
    void aFileThatGrowsAfterAPauseWaitsLonger() throws IOException {
        start(landing);
        assertAnnounced(append("landing/log.csv"));

        assertThat(timeToAnnounce(append("landing/log.csv"), 2)).isGreaterThan(Duration.ofMillis(1950));
        assertThat(inbox.stored().arrivals()).extracting(Arrival::size).containsExactly(4L, 8L);
    }

    @Test
    void filesInNewMovedAndRenamedSubfoldersAreAnnouncedWhereTheyNowAre() throws IOException {
        append("outside/deep/a.csv");
        append("landing/before/deep/b.csv");
        append("landing/leaving/c.csv");
        start(landing);

        Files.move(top.resolve("outside"), landing.resolve("moved"));
        Files.move(landing.resolve("before"), landing.resolve("after"));
        Files.move(landing.resolve("leaving"), top.resolve("left"));
        append("left/d.csv");
        Path movedIn = landing.resolve("moved/deep/a.csv");
        Path renamed = landing.resolve("after/deep/b.csv");
        Path created = append("landing/new/deep/e.csv");
        assertAnnounced(movedIn, renamed, created);

        assertAnnounced(movedIn, renamed, created, append("landing/after/deep/f.csv"), append("landing/moved/g.csv"));
    }

    @Test
    void aFolderThatAppearsIsRecreatedOrIsSwappedHasItsFilesAnnounced() throws IOException {
        Path swapped = Files.createDirectory(top.resolve("swapped"));
        start(landing, swapped, top.resolve("not/yet"));

        Files.delete(landing);
        Files.move(swapped, top.resolve("retired"));
        append("retired/x.csv");

        assertAnnounced(append("landing/a.csv"), append("swapped/b.csv"), append("not/yet/sub/c.csv"));
        assertThat(listener.status().error()).isNull();
    }

    @Test
    void watchingReplacesTheSetOfFolders() throws IOException {
        Path kept = append("landing/kept/old.csv").getParent();
        Path added = append("added/old.csv").getParent();
        start(landing);

        listener.watch(Set.of(kept, added));
        append("landing/dropped.csv");

        assertAnnounced(append("landing/kept/a.csv"), append("added/b.csv"));
    }

    @Test
    void aFolderWatchedUnderTwoNamesIsAnnouncedUnderBoth() throws IOException {
        Path link = Files.createSymbolicLink(top.resolve("link"), landing);
        start(landing, link);

        assertAnnounced(append("landing/a.csv"), link.resolve("a.csv"));
    }

    @Test
    void aFolderThatCannotBeWatchedShowsAsTroubleAndAsksForAListing() throws IOException {
        Path blocked = append("landing/blocked");
        start(blocked);
        awaitTrouble(listener, "Cannot watch a folder: " + blocked + ": it is not a folder.");
        eventually().until(() -> losses.get() == 1);

        Files.delete(blocked);
        Path file = append("landing/blocked/a.csv");

        eventually().until(() -> inbox.urls().contains("file://" + file));
        assertThat(listener.status().error()).isNull();
    }

    @Test
    void aFailingInboxIsRetriedAndLosesNothing() throws IOException {
        inbox.fail();
        start(landing);
        Path first = append("landing/a.csv");
        awaitTrouble(listener, "No space left on device");
        Path second = append("landing/b.csv");

        inbox.recover();

        assertAnnounced(first, second);
    }

    @Test
    void tenThousandFilesThatOverflowTheWatcherAllArriveInBatches() throws IOException {
        listener.watch(Set.of(landing));
        List<String> urls = new ArrayList<>();
        for (int file = 0; file < 10_000; file++) {
            urls.add("file://" + Files.createFile(landing.resolve(file + ".csv")));
        }
        urls.add("file://" + append("landing/unseen/a.csv"));

        listener.start(inbox);

        eventually().until(() -> new HashSet<>(inbox.urls()).containsAll(urls));
        assertThat(losses).hasPositiveValue();
        assertThat(inbox.offered())
                .hasSizeLessThan(200)
                .allMatch(delivery -> delivery.arrivals().size() <= 1000);
        Path later = append("landing/unseen/b.csv");
        eventually().until(() -> inbox.urls().contains("file://" + later));
    }

    private void start(Path... folders) {
        listener.start(inbox);
        listener.watch(Set.of(folders));
    }

    private void listAfterLoss() {
        try (Stream<Path> files = Files.walk(landing)) {
            files.forEach(listener::notice);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        losses.incrementAndGet();
    }

    private Path append(String name) throws IOException {
        Path file = top.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, "1,2\n", CREATE, APPEND);
    }

    private Duration timeToAnnounce(Path file, int arrivals) {
        long startNanos = System.nanoTime();
        inbox.awaitArrivals(arrivals);
        assertThat(inbox.urls()).containsOnly("file://" + file);
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    private void assertAnnounced(Path... files) {
        List<String> urls = Stream.of(files).map(file -> "file://" + file).toList();
        eventually().untilAsserted(() -> {
            assertThat(inbox.urls()).containsExactlyInAnyOrderElementsOf(urls);
            assertThat(listener.status().backlog()).isZero();
        });
    }
}
