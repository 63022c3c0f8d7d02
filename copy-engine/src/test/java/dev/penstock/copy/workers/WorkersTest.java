package dev.penstock.copy.workers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.copy.workers.MemoryBudget.Use;
import dev.penstock.objectstore.folder.FolderStore;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class WorkersTest {
    private static final long MEBIBYTE = 1 << 20;

    @AutoClose
    private final Workers workers = new Workers(1, 256 * MEBIBYTE, 1 << 20);

    @Test
    void aJobThatRunsLongDoesNotKeepTheOnlyThreadFromOtherClients() throws IOException {
        CompletableFuture<Boolean> otherRan = new CompletableFuture<>();
        Subtask<Boolean> hog = Subtask.start(workers.parsing("hog"), otherRan::join);

        workers.parsing("other").execute(() -> otherRan.complete(true));

        assertThat(hog.await()).isTrue();
    }

    @Test
    void aClientWithManyLargeFilesLeavesRoomForAnother() {
        MemoryAccount first = workers.budget().open("first", new FolderStore());
        List<Reservation> held = Stream.generate(() -> first.tryReserve(Use.FILE, 16 * MEBIBYTE))
                .takeWhile(Objects::nonNull)
                .toList();

        assertThat(held).hasSize(4);
        assertThat(workers.budget().open("second", new FolderStore()).tryReserve(Use.FILE, 24 * MEBIBYTE))
                .isNotNull();
    }

    @Test
    void aQueryThatHoldsASliceNeverWaitsForAnother() {
        MemoryAccount query = workers.budget().open("query", new FolderStore());
        var unused = query.reserve(Use.SCAN, Long.MAX_VALUE);

        assertThat(workers.budget().open("other", new FolderStore()).tryReserve(Use.SCAN, MEBIBYTE))
                .isNull();
        assertThat(workers.budget().open("query", new FolderStore()).tryReserve(Use.SCAN, MEBIBYTE))
                .isNotNull();
    }
}
