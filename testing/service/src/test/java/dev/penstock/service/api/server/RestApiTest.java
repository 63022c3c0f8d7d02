package dev.penstock.service.api.server;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.service.fixture.Reply;
import dev.penstock.store.location.DataFolder;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RestApiTest extends DaemonTest {
    private static final String PIPE = "/v1/data/pipes/MAIN.PUBLIC.P/";

    @BeforeEach
    void start() throws IOException {
        penstock.start(setup(FOLDER) + "  CREATE PIPE p AS COPY INTO t FROM @s/in/ PATTERN = '.*[.]csv';");
    }

    @Test
    void submittedFilesLoadOnceAndAreReportedFromAMarkOnOrByTime() throws IOException {
        penstock.land("in/a b.csv", "1,a\n");
        penstock.land("in/bad.csv", "2,b\nx,c\n");
        penstock.land("in/unnamed.csv", "9,z\n");
        Instant start = Instant.now().minusSeconds(1);

        JsonNode queued = insert(
                        "application/json",
                        "{\"files\": [{\"path\": \"a b.csv\", \"size\": 4}, {\"path\": \"notes.txt\"}]}")
                .json();
        penstock.awaitIds(1);
        JsonNode first = get("insertReport").json();
        insert("text/plain", "a b.csv\r\n/bad.csv\n\ngone.csv\n");

        assertThat(queued.path("responseCode").asText()).isEqualTo("SUCCESS");
        assertThat(queued.path("unmatchedPatternFiles").findValuesAsText("path"))
                .containsExactly("notes.txt");
        assertThat(summary(first)).containsExactly("a b.csv LOADED 1");
        eventually(() -> assertThat(summary(get("insertReport?beginMark="
                                + first.path("nextBeginMark").asText())
                        .json()))
                .containsExactlyInAnyOrder("bad.csv LOAD_FAILED 0", "gone.csv LOAD_FAILED 0"));
        JsonNode scan = get("loadHistoryScan?startTimeInclusive=" + start.atOffset(ZoneOffset.ofHours(2)))
                .json();
        assertThat(summary(scan)).hasSize(3).startsWith("a b.csv LOADED 1");
        assertThat(scan.findValuesAsText("firstErrorLineNum")).containsExactly("2");
        assertThat(scan.path("completeResult").asBoolean()).isTrue();
        assertThat(summary(get("loadHistoryScan?startTimeInclusive=2020-01-01T00:00:00Z&endTimeExclusive=" + start)
                        .json()))
                .isEmpty();
        assertThat(penstock.ids()).containsExactly(1);
    }

    @Test
    void thePagesOfAScanHoldEachLoadOnce() throws IOException {
        Jdbi.create("jdbc:sqlite:" + DataFolder.catalogFile(penstock.path("data")))
                .useHandle(handle -> handle.execute("""
                WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10500)
                INSERT INTO loads (id, table_name, pipe, location, status, finished_at, size, checksum, etag,
                    rows_parsed, rows_loaded, rows_rejected, error_line, error_character, notes, arrived_at)
                SELECT i, 'T', 'MAIN.PUBLIC.P', 's3://b/' || i, 'LOADED', i / 300, 0, 0, '', 0, 0, 0, 0, 0, '', 0 FROM n"""));
        JsonNode first =
                get("loadHistoryScan?startTimeInclusive=" + Instant.EPOCH).json();
        JsonNode second = get("loadHistoryScan?startTimeInclusive="
                        + first.path("rangeEndTime").asText())
                .json();

        assertThat(List.of(first, second))
                .map(page -> page.path("completeResult").asBoolean())
                .containsExactly(false, true);
        assertThat(Stream.of(first, second).flatMap(page -> page.findValuesAsText("path").stream()))
                .hasSize(10_500)
                .doesNotHaveDuplicates();
    }

    @Test
    void noPathLeavesThePipesLocation() throws IOException {
        Path secret = penstock.write("landing/secret.csv", "9,z\n");

        for (String path :
                List.of("../secret.csv", "x/../../secret.csv", "./a.csv", "file://" + secret, "x".repeat(1025))) {
            assertThat(insert("text/plain", "fine.csv\n" + path).status())
                    .as(path)
                    .isEqualTo(400);
        }
        insert("text/plain", secret + "\n@s/secret.csv");

        eventually(() -> assertThat(penstock.rows("SHOW LOADS", "status")).containsExactly("MISSING", "MISSING"));
        assertThat(penstock.rows("SHOW LOADS", "file"))
                .allMatch(file -> file.startsWith("file://" + penstock.path("landing/in") + "/"));
    }

    @Test
    void aNameThatNoFileCanHaveEndsItsTurnAndStallsNothing() throws IOException {
        penstock.land("in/other.csv", "1,a\n");

        insert("text/plain", "x".repeat(400) + ".csv");

        eventually(() -> assertThat(penstock.rows("SHOW PIPE STATUS", "state", "waiting"))
                .containsExactly("RUNNING 0"));
    }

    @Test
    void mistakesGetTheStatusesOfSnowpipe() throws IOException {
        assertThat(insert("application/json", "{}").message()).contains("names no file");
        assertThat(insert("application/json", "").status()).isEqualTo(400);
        assertThat(insert("text/plain", "a.csv\n".repeat(5001)).status()).isEqualTo(429);
        assertThat(get("loadHistoryScan").message()).contains("startTimeInclusive is missing");
        assertThat(get("insertReport?beginMark=x").status()).isEqualTo(400);
        assertThat(penstock.send(penstock.loggedIn("/v1/data/pipes/MAIN.PUBLIC.Q/insertReport"))
                        .status())
                .isEqualTo(404);
        assertThat(penstock.send(penstock.loggedIn("/v1/data/pipes/main.public.p/insertReport"))
                        .status())
                .isEqualTo(200);
    }

    private Reply insert(String type, String body) throws IOException {
        return penstock.send(penstock.loggedIn(PIPE + "insertFiles")
                .header("Content-Type", type)
                .POST(BodyPublishers.ofString(body)));
    }

    private Reply get(String call) throws IOException {
        return penstock.send(penstock.loggedIn(PIPE + call));
    }

    private static List<String> summary(JsonNode report) {
        return report.path("files")
                .valueStream()
                .map(file -> file.path("path").asText() + " "
                        + file.path("status").asText() + " " + file.path("rowsInserted"))
                .toList();
    }
}
