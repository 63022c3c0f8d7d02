package dev.penstock.drivertests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import net.snowflake.ingest.SimpleIngestManager;
import net.snowflake.ingest.connection.HistoryResponse;
import net.snowflake.ingest.connection.IngestResponseException;
import org.junit.jupiter.api.Test;

class IngestSdkTest extends DriverTest {
    @Test
    void submittedFilesAreSeenLoadedOrFailed() throws Exception {
        Files.writeString(folder.resolve("good.csv"), "1\n2\n");
        Files.writeString(folder.resolve("bad.csv"), "three\n");
        sql.execute("CREATE TABLE t (id INT)");
        sql.execute("CREATE STAGE landing");
        sql.execute("CREATE PIPE p AS COPY INTO t FROM @landing");
        sql.execute("PUT 'file://" + folder + "/*.csv' @landing");
        Instant start = Instant.now().minusSeconds(1);

        try (SimpleIngestManager pipe = manager("P")) {
            assertThat(pipe.ingestFiles(
                                    SimpleIngestManager.wrapFilepaths(Set.of("good.csv.gz", "bad.csv.gz")),
                                    UUID.randomUUID())
                            .getResponseCode())
                    .isEqualTo("SUCCESS");

            String[] outcomes = {"good.csv.gz LOADED 2 null", "bad.csv.gz LOAD_FAILED 0 1"};
            await().atMost(Duration.ofSeconds(45))
                    .untilAsserted(() -> assertThat(pipe.getHistory(null, null, null).files)
                            .map(IngestSdkTest::outcome)
                            .containsExactlyInAnyOrder(outcomes));
            assertThat(pipe.getHistory(
                                    null, 600, pipe.getHistory(null, null, null).getNextBeginMark())
                            .files)
                    .isEmpty();
            assertThat(pipe.getHistoryRange(
                                    null,
                                    start.toString(),
                                    Instant.now().plusSeconds(1).toString())
                            .files)
                    .map(IngestSdkTest::outcome)
                    .containsExactlyInAnyOrder(outcomes);
        }
        assertThat(rows("SELECT id FROM t ORDER BY id")).containsExactly("1", "2");
    }

    @Test
    void aMissingPipeIsReported() throws Exception {
        try (SimpleIngestManager pipe = manager("MISSING")) {
            assertThatThrownBy(() -> pipe.getHistory(null, null, null))
                    .isInstanceOfSatisfying(
                            IngestResponseException.class,
                            error -> assertThat(error.getErrorCode()).isEqualTo(404));
        }
    }

    /** Given a scheme, a host and a port, it sends everything there, telemetry included. */
    private SimpleIngestManager manager(String pipe) throws Exception {
        return new SimpleIngestManager(
                "penstock",
                "lou",
                database + ".PUBLIC." + pipe,
                server.lousKeys.getPrivate(),
                "http",
                server.url.getHost(),
                server.url.getPort());
    }

    private static String outcome(HistoryResponse.FileEntry file) {
        assertThat(file.isComplete()).isTrue();
        assertThat(file.getLastInsertTime()).isAfterOrEqualTo(file.getTimeReceived());
        return file.getPath() + " " + file.getStatus() + " " + file.getRowsInserted() + " "
                + file.getFirstErrorLineNum();
    }
}
