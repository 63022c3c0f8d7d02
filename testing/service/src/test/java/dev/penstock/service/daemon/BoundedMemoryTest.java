package dev.penstock.service.daemon;

import static dev.penstock.service.fixture.Penstock.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Command;
import dev.penstock.service.fixture.DaemonTest;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Work that would outgrow the heap if it were not bounded, on a real process with the least memory that it allows. */
class BoundedMemoryTest extends DaemonTest {
    private static final String LEAST_MEMORY = "memory: 512m\n";

    @AutoClose
    private PenstockProcess daemon;

    @Test
    void sparseWideLoadsManyQueriesAndQuietClientsAllFit() throws Exception {
        penstock.configure(LEAST_MEMORY + setup(FOLDER));
        serve("256m");

        loadSparseJsonIntoAWideTable();
        queryOneFileTwentyTimesBesideACopy();
        assertThat(penstock.refusal("SELECT 1 FROM VALUES " + "(1,2,3),".repeat(130_000) + "(1,2,3)"))
                .contains("fit in memory");
        List<Socket> quiet = goQuietJustShortOfLargeBodies();
        assertThat(penstock.rows("SELECT LENGTH('" + "x".repeat(900_000) + "')"))
                .containsExactly("900000");
        for (Socket client : quiet) {
            try (client) {
                assertThat(new String(client.getInputStream().readNBytes(12), UTF_8))
                        .isEqualTo("HTTP/1.1 408");
            }
        }

        assertThat(daemon.output()).doesNotContain("OutOfMemoryError");
        eventually(() ->
                assertThat(penstock.path("data/scratch").toFile().list()).noneMatch(name -> name.startsWith("body")));
    }

    @Test
    void aFileWhoseLoadRunsOutOfMemoryIsTriedAgainAndHoldsUpNoOther() throws Exception {
        penstock.configure(
                setup(FOLDER) + "pipes:\n  p: {copy: COPY INTO t FROM @s TRUNCATECOLUMNS = TRUE, backfill: true}");
        penstock.land("a.csv", "1," + "x".repeat(40 << 20) + "\n");
        serve("100m");
        eventually(() ->
                assertThat(penstock.rows("SHOW PIPE STATUS", "reason").get(0)).contains("ran out of memory"));
        penstock.land("b.csv", "2,b\n");
        penstock.awaitIds(2);

        assertThat(daemon.terminate()).isZero();
        serve("512m");
        penstock.awaitLoads("a.csv LOADED", "b.csv LOADED");
    }

    private void serve(String heap) throws IOException {
        daemon = new PenstockProcess(
                penstock, heap, "serve", "--config", penstock.config().toString());
        daemon.awaitListening();
    }

    /** As columns, the rows take over a thousand times the room that they take in the file. */
    private void loadSparseJsonIntoAWideTable() throws IOException {
        int rows = 80_000;
        penstock.rows(IntStream.range(0, 2000)
                .mapToObj(column -> "c" + column + " VARCHAR")
                .collect(Collectors.joining(", ", "CREATE TABLE wide (", ")")));
        penstock.land(
                "sparse.json",
                IntStream.range(0, rows)
                        .mapToObj(row -> "{\"c" + row % 2000 + "\":\"v\"}\n")
                        .collect(Collectors.joining()));
        Command copy = penstock.cli(
                "-q",
                "COPY INTO wide FROM @s/sparse FILE_FORMAT = (TYPE = JSON) MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE");
        assertThat(copy.status()).as(copy.toString()).isZero();
        assertThat(penstock.rows("SELECT COUNT(c0), COUNT(c1999) FROM wide")).containsExactly("40 40");
    }

    private void queryOneFileTwentyTimesBesideACopy() throws IOException {
        int rows = 60_000;
        penstock.land(
                "large.csv",
                IntStream.range(0, rows)
                        .mapToObj(row -> row + "," + String.valueOf(row).repeat(40) + "\n")
                        .collect(Collectors.joining()));
        List<CompletableFuture<List<String>>> queries = IntStream.range(0, 20)
                .mapToObj(query -> CompletableFuture.supplyAsync(
                        () -> Uncheck.get(() -> penstock.rows("SELECT COUNT($2) FROM @s/large")),
                        work -> new Thread(work).start()))
                .toList();
        assertThat(penstock.rows("COPY INTO t FROM @s/large", "rows_loaded")).containsExactly(String.valueOf(rows));
        assertThat(queries).allSatisfy(query -> assertThat(query.join()).containsExactly(String.valueOf(rows)));
    }

    private List<Socket> goQuietJustShortOfLargeBodies() throws IOException {
        byte[] body = new byte[7 << 20];
        List<Socket> clients = new ArrayList<>();
        while (clients.size() < 50) {
            Socket client = new Socket(penstock.url().getHost(), penstock.url().getPort());
            clients.add(client);
            client.setSoTimeout(60_000);
            String head = "POST /api/v2/statements HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer "
                    + penstock.token() + "\r\nContent-Length: " + (body.length + 1) + "\r\n\r\n";
            client.getOutputStream().write(head.getBytes(UTF_8));
            client.getOutputStream().write(body);
        }
        return clients;
    }
}
