package dev.penstock.store.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.tables.DataFolder;
import dev.penstock.store.tables.TableStore;
import java.nio.file.Path;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MigrationTest {
    @Test
    void aCatalogOfVersion3KeepsItsHistoryAndItsQueue(@TempDir Path folder) {
        String url = "jdbc:sqlite:" + DataFolder.catalogFile(folder);
        Flyway.configure()
                .dataSource(url, "", "")
                .locations("classpath:dev/penstock/store/migrations")
                .placeholders(Dialect.SQLITE.migrationPlaceholders())
                .target("3")
                .load()
                .migrate();
        Jdbi.create(url).useHandle(handle -> handle.createScript("""
                INSERT INTO loads (id, table_name, location, status, size, checksum, etag, rows_parsed, rows_loaded,
                    rows_rejected, error_line, error_character, notes, arrived_at, finished_at, replaces)
                VALUES (1, 'T', 'a', 'LOADED', 0, 0, '', 0, 0, 0, 0, 0, '', 0, 0, NULL),
                       (2, 'T', 'a', 'LOADED', 0, 0, '', 0, 0, 0, 0, 0, '', 0, 0, 1);
                INSERT INTO queue (pipe, location, size, arrived_at) VALUES ('P', 'b', 1, 0);""").execute());

        try (TableStore store = TableStore.open(folder)) {
            assertThat(store.loads(null, null, Map.of(QualifiedName.of("P"), QualifiedName.of("T")), 10))
                    .map(line -> line.load().location() + " " + line.load().status())
                    .containsExactly("b QUEUED", "a LOADED", "a REPLACED");
        }
    }
}
