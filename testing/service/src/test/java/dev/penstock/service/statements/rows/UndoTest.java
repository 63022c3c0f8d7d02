package dev.penstock.service.statements.rows;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.store.backup.Backup;
import dev.penstock.store.location.StoreSettings;
import dev.penstock.store.tables.ReadOnlyStore;
import dev.penstock.store.verify.Verifier;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The past, and renamed tables, beside pipes, backups and a short disk. */
class UndoTest extends DaemonTest {
    @Test
    void aPipeSkipsWhatEitherOfTwoSwappedTablesLoadedAndAReloadDoublesNothing() throws IOException {
        penstock.start("");
        penstock.land("a.csv", "1,a\n");
        penstock.cli(
                "-q",
                "CREATE TABLE t (id INT, name VARCHAR); CREATE STAGE s %s; COPY INTO t FROM @s; CREATE TABLE next CLONE t"
                        .formatted(FOLDER));
        penstock.land("a.csv", "1,a\n2,b\n");
        penstock.land("b.csv", "3,c\n");
        penstock.rows("COPY INTO t FROM @s");
        penstock.land("c.csv", "4,d\n");
        penstock.rows("COPY INTO next FROM @s FILES = ('c.csv')");
        penstock.rows("ALTER TABLE t SWAP WITH next");

        penstock.land("d.csv", "5,e\n");
        penstock.rows("CREATE PIPE p AUTO_INGEST = TRUE BACKFILL = TRUE AS COPY INTO t FROM @s");
        penstock.awaitIds(1, 4, 5);
        penstock.rows("ALTER PIPE p RELOAD FILES = ('a.csv', 'b.csv', 'c.csv')");

        penstock.awaitIds(1, 2, 3, 4, 5);
        eventually(
                () -> assertThat(penstock.rows("SHOW PIPE STATUS", "waiting")).containsExactly("0"));
        assertThat(penstock.ids()).containsExactly(1, 2, 3, 4, 5);
        assertThat(penstock.rows("SELECT id FROM next ORDER BY id")).containsExactly("1", "2", "3");
        assertThat(faults("data")).isEmpty();
    }

    @Test
    void aBackupHasThePastTheDroppedTablesAndWhatStreamsHaveYetToRead() throws IOException {
        penstock.start("");
        penstock.cli("-q", """
                CREATE TABLE t (id INT) DATA_RETENTION_TIME_IN_DAYS = 0; INSERT INTO t VALUES (1), (2); CREATE STREAM s ON TABLE t;
                DELETE FROM t WHERE id = 1; SHOW SEGMENTS IN TABLE t; INSERT INTO t VALUES (3);
                CREATE TABLE gone AS SELECT 4 AS id; PUT file://%s @%%gone; DROP TABLE gone""".formatted(penstock.write("a.csv", "5")));
        StoreSettings settings = StoreSettings.in(penstock.path("data"));
        try (ReadOnlyStore store = ReadOnlyStore.open(settings)) {
            Backup.take(store, settings, penstock.path("backup"));
        }
        assertThat(faults("backup")).isEmpty();
        penstock.stop();
        Files.move(penstock.path("data"), penstock.path("lost"));
        Files.move(penstock.path("backup"), penstock.path("data"));
        penstock.start();

        assertThat(penstock.rows("SELECT id, METADATA$ACTION FROM s ORDER BY id"))
                .containsExactly("1 DELETE", "3 INSERT");
        penstock.rows("UNDROP TABLE gone");
        penstock.rows("COPY INTO gone");
        assertThat(penstock.rows("SELECT id FROM gone ORDER BY id")).containsExactly("4", "5");
    }

    @Test
    void aShortDiskErasesThePastButNotWhatAStreamHasYetToRead() throws IOException {
        penstock.start("min-free-disk: 99999g");
        penstock.cli("-q", """
                CREATE TABLE t AS SELECT 1 AS id; CREATE STREAM s ON TABLE t; TRUNCATE t; CREATE TABLE gone AS SELECT 2 AS id; DROP TABLE gone""");

        eventually(
                () -> assertThat(penstock.rows("SHOW TABLES HISTORY", "name")).containsExactly("T"));
        assertThat(penstock.rows("SELECT id, METADATA$ACTION FROM s")).containsExactly("1 DELETE");
    }

    @Test
    void theConfigKeepsATablesRetentionUnlessItStatesOneAndItsTablesKeepTheirNames() throws IOException {
        penstock.start(setup(FOLDER));
        penstock.rows("ALTER TABLE t SET DATA_RETENTION_TIME_IN_DAYS = 0");
        penstock.rows("CREATE TABLE u LIKE t");
        penstock.stop();
        penstock.start();

        assertThat(penstock.rows("SHOW TABLES", "name", "retention_time")).containsExactly("T 0", "U 1");
        assertThat(penstock.sql("ALTER TABLE t RENAME TO v").message()).contains("The config declares table");
        assertThat(penstock.sql("ALTER TABLE u SWAP WITH t").message()).contains("The config declares table");
    }

    private List<String> faults(String folder) {
        List<String> faults = new ArrayList<>();
        try (ReadOnlyStore store = ReadOnlyStore.open(StoreSettings.in(penstock.path(folder)))) {
            Verifier.verify(store, faults::add);
        }
        return faults;
    }
}
