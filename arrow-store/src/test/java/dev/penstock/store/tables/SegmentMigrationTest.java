package dev.penstock.store.tables;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SegmentMigrationTest {
    @Test
    void segmentsFromBeforeCompactionKeepTheirOrder(@TempDir Path folder) {
        String url = "jdbc:sqlite:" + DataFolder.catalogFile(folder);
        Flyway.configure()
                .dataSource(url, "", "")
                .locations("classpath:dev/penstock/store/migrations")
                .placeholders(Map.of(
                        "key",
                        "INTEGER PRIMARY KEY",
                        "identity",
                        "INTEGER PRIMARY KEY AUTOINCREMENT",
                        "bytes",
                        "BLOB",
                        "clustered",
                        "WITHOUT ROWID"))
                .target("4")
                .load()
                .migrate();
        Jdbi catalog = Jdbi.create(url);
        catalog.useHandle(handle -> {
            handle.execute("""
                    INSERT INTO segments VALUES
                        (1, 7, 50, 'retired', 9, 1, 0, x'', 1), (2, 7, 50, 'second', 3, 1, 0, x'', NULL),
                        (3, 7, 50, 'third', 4, 1, 0, x'', NULL), (4, 7, 40, 'first', 5, 1, 0, x'', NULL),
                        (5, 7, 50, 'fourth', 1, 1, 0, x'', NULL)""");
            handle.execute("INSERT INTO row_runs VALUES (4, 0, 2, 40), (4, 2, 3, 41)");
        });

        TableStore.open(folder).close();

        List<String> live = catalog.withHandle(
                handle -> handle.select("""
                        SELECT path || ' at ' || arrival_row || ', runs ' || run_count FROM segments
                        WHERE retired_at IS NULL ORDER BY arrival, arrival_row""").mapTo(String.class).list());
        assertThat(live)
                .containsExactly(
                        "first at 0, runs 2", "second at 0, runs 0", "third at 3, runs 0", "fourth at 7, runs 0");
    }
}
