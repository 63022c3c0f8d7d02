package dev.penstock.service.pipes;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Bucket;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.testservers.PostgresServer;
import java.io.IOException;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/** A catalog that fails or is slow for a while is not held against a file or a stage. */
class CatalogFaultsTest extends DaemonTest {
    @Test
    void aFileThatMeetsACatalogErrorWhileItIsParsedIsTriedAgain() throws IOException, SQLException {
        penstock.start("""
                setup: |
                  CREATE TABLE t (id INT AUTOINCREMENT, name VARCHAR);
                  CREATE STAGE s URL = 'file://landing/';
                pipes:
                  p: {copy: COPY INTO t (name) FROM @s}
                """);
        try (Connection catalog = openCatalog();
                Statement sql = catalog.createStatement()) {
            sql.execute("CREATE TRIGGER broken BEFORE INSERT ON sequences BEGIN SELECT RAISE(ABORT, 'no room'); END");
            penstock.land("a.csv", "a\n");
            eventually(() -> assertThat(
                            penstock.rows("SHOW PIPE STATUS", "state", "reason").get(0))
                    .startsWith("STALLED_EXECUTION_ERROR")
                    .contains("no room"));
            sql.execute("DROP TRIGGER broken");
        }

        penstock.awaitLoads("a.csv LOADED");
    }

    /** Counted as listing time, the wait would put the next sweep off for ten times as long. */
    @Test
    void aSweepThatWaitsForTheCatalogIsRepeatedAtItsUsualInterval() throws IOException, SQLException {
        Bucket bucket = new Bucket();
        Duration wait = Duration.ofSeconds(3);
        penstock.start(pipe(bucket.stage(), "sweep-every: 100ms"));
        bucket.put("a.csv", "1,a");
        penstock.awaitIds(1);

        try (Connection catalog = openCatalog();
                Statement sql = catalog.createStatement()) {
            sql.execute("BEGIN IMMEDIATE");
            bucket.put("b.csv", "2,b");
            Awaitility.await().pollDelay(wait).until(() -> true);
        }
        penstock.awaitIds(1, 2);

        bucket.put("c.csv", "3,c");
        Awaitility.await()
                .atMost(wait.multipliedBy(5))
                .until(() -> penstock.ids().size() == 3);
    }

    @Test
    void onPostgresqlAFileWithTooLongAUrlFailsOnceAndTheOthersLoad() throws IOException {
        // Random, since PostgreSQL would compress a repetitive name until it fits.
        Random random = new Random(1);
        String folders = Stream.generate(() -> new BigInteger(1000, random).toString(36))
                .limit(17)
                .collect(Collectors.joining("/"));
        penstock.land(folders + "/long.csv", "1,a");
        penstock.land("short.csv", "2,b");
        penstock.start(PostgresServer.shared().newCatalog("3s") + pipe(FOLDER, "backfill: true", "sweep-every: 100ms"));
        penstock.awaitIds(2);
        penstock.awaitMetric("penstock_failed_files" + P, 1);

        penstock.land("later.csv", "3,c");
        penstock.awaitIds(2, 3);
        assertThat(penstock.rows("SHOW LOADS STATUS = LOAD_FAILED", "error"))
                .singleElement()
                .asString()
                .contains("over 2000 bytes");

        penstock.rows("CREATE TABLE copied LIKE t");
        assertThat(penstock.rows("COPY INTO copied FROM @s ON_ERROR = SKIP_FILE", "status"))
                .containsExactlyInAnyOrder("LOAD_FAILED", "LOADED", "LOADED");
    }

    @Test
    void queryTimeoutEndsAnInsertThatWaitsForTheCatalog() throws IOException, SQLException {
        penstock.start("query-timeout: 1s\n" + setup(FOLDER));
        try (Connection catalog = openCatalog();
                Statement sql = catalog.createStatement()) {
            sql.execute("BEGIN IMMEDIATE");
            assertThat(penstock.refusal("INSERT INTO t VALUES (1, 'a')")).contains("query-timeout");
        }
    }

    private Connection openCatalog() throws SQLException {
        return DriverManager.getConnection("jdbc:sqlite:" + penstock.path("data/catalog.db"));
    }
}
