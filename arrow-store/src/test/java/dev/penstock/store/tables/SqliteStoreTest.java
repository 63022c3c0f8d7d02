package dev.penstock.store.tables;

import static dev.penstock.store.tables.FaultyDatabase.Fault.COMMIT_LOST;
import static dev.penstock.store.tables.FaultyDatabase.Fault.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.objectstore.folder.FolderStore;
import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.Dialect;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.location.DataFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.SQLiteDataSource;

class SqliteStoreTest extends StoreContract {
    @TempDir
    Path folder;

    @Override
    Backend newBackend() {
        SQLiteDataSource database = new SQLiteDataSource();
        database.setUrl("jdbc:sqlite:" + DataFolder.catalogFile(folder));
        database.setJournalMode("WAL");
        return new Backend(
                Dialect.SQLITE, database, new FolderStore(), folder.toString().substring(1) + "/tables/");
    }

    @Override
    void crashAndRestart() {
        store.close();
        store = TableStore.open(folder);
    }

    @Test
    void writingGoesOnAfterAFullDiskIsFreed() {
        String[] many = IntStream.range(0, 2000).mapToObj(i -> "file-" + i).toArray(String[]::new);
        announce("before");
        limitPages(1);

        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> announce(many))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContaining("full");
            assertThat(waiting()).isEqualTo(1);
            limitPages(1);
        }

        limitPages(1_000_000);
        assertThat(announce(many)).isEqualTo(2000);
        crashAndRestart();
        assertThat(waiting()).isEqualTo(2001);
    }

    @Test
    void aWriteThatFailsInAGroupFailsAlone() {
        List<CompletableFuture<Boolean>> writes;
        try (Turnstile turnstile = new Turnstile(catalog)) {
            writes = List.of(
                    queue(turnstile, "first", handle -> {}),
                    queue(turnstile, "bad statement", handle -> handle.execute("DELETE FROM nowhere")),
                    queue(turnstile, "error", handle -> {
                        throw new StackOverflowError();
                    }),
                    queue(turnstile, "last", handle -> {}));
        }

        assertThat(writes.get(0).join() && writes.get(3).join()).isTrue();
        assertThatThrownBy(writes.get(1)::join)
                .cause()
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("nowhere");
        assertThatThrownBy(writes.get(2)::join).cause().isInstanceOf(StackOverflowError.class);
        assertThat(marks()).containsExactly("first", "last");
    }

    @Test
    void whenAGroupsCommitFailsNoneOfItsWritesClaimsSuccess() {
        assertWholeGroupFails(handle -> {}, NONE, COMMIT_LOST);
    }

    @Test
    void whenTheDatabaseUndoesAGroupMidWayNoneOfItsWritesClaimsSuccess() {
        assertWholeGroupFails(handle -> handle.execute("ROLLBACK"));
    }

    private void assertWholeGroupFails(Consumer<Handle> middle, FaultyDatabase.Fault... commits) {
        List<CompletableFuture<Boolean>> writes;
        try (Turnstile turnstile = new Turnstile(catalog)) {
            writes = List.of(
                    queue(turnstile, "a", handle -> {}),
                    queue(turnstile, "b", middle),
                    queue(turnstile, "c", handle -> {}));
            faults.nextCommits(commits);
        }

        writes.forEach(write -> assertThatThrownBy(write::join).cause().isInstanceOf(StoreException.class));
        assertThat(marks()).isEmpty();
        Stream.of("d", "e").forEach(name -> catalog.write(handle -> mark(handle, name)));
        assertThat(marks()).containsExactly("d", "e");
    }

    private CompletableFuture<Boolean> queue(Turnstile turnstile, String name, Consumer<Handle> then) {
        return turnstile.queue(() -> catalog.write(handle -> {
            mark(handle, name);
            then.accept(handle);
            return true;
        }));
    }

    private void limitPages(int pages) {
        catalog.write(handle -> handle.select("PRAGMA max_page_count = " + pages)
                .mapTo(long.class)
                .one());
    }

    @Test
    void commitsAskMacOsToFlushTheDrivesCache(@TempDir Path other) {
        try (Catalog own = Catalog.sqlite(other.resolve("catalog.db"))) {
            boolean full = own.write(handle ->
                    handle.select("PRAGMA fullfsync").mapTo(boolean.class).one());
            assertThat(full).isTrue();
        }
    }
}
