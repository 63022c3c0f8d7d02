package dev.penstock.store.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.objectstore.folder.FolderStore;
import dev.penstock.store.catalog.Dialect;
import dev.penstock.store.catalog.StoreException;
import java.nio.file.Path;
import java.util.stream.IntStream;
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

    private void limitPages(int pages) {
        catalog.write(handle -> handle.select("PRAGMA max_page_count = " + pages)
                .mapTo(long.class)
                .one());
    }
}
