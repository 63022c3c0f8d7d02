package dev.penstock.service.control;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Bucket;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.testservers.FaultyProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExplainFileTest extends DaemonTest {
    private final Bucket bucket = new Bucket();

    @Test
    void eachReasonForAFileNotBeingLoadedIsTold() throws IOException {
        bucket.put("in/old.csv", "0,o");
        bucket.letFilesAge();
        penstock.start(pipe(bucket.stage(), "pattern: '[^/]*[.]csv'", "sweep-every: off")
                .replace("@s", "@s/in/"));
        eventually(() -> assertExplained("in/old.csv", "OLDER_THAN_PIPE", "REFRESH loads it"));
        for (String key : List.of("out/a.csv", "IN/a.csv", "in/2024/a.csv", "in/.a.csv", "in/B.CSV", "in/c.csv ")) {
            bucket.put(key, "9,z");
        }
        assertExplained("IN/a.csv", "OUTSIDE_LOCATION", "letter case");
        assertExplained(
                "in/B.CSV", "PATTERN_MISSED", "letter case. Rename the file, or start the pipe's PATTERN with (?i)");
        assertExplained("in/c.csv ", "PATTERN_MISSED", "ends with a blank");
        assertExplained("in/2024/a.csv", "PATTERN_MISSED", "is in a folder");
        assertExplained("in/c.csv", "NOT_FOUND", "whose name ends in a blank");
        assertExplained("in/none.txt", "NOT_FOUND", "Nor would the pipe take it");
        assertExplained("out/a.csv", "OUTSIDE_LOCATION", "start with s3://" + bucket.name + "/in/");
        assertExplained("in/2024/a.csv", "PATTERN_MISSED", "'[^/]*[.]csv' must match all of '2024/a.csv'");
        assertExplained("in/.a.csv", "NOT_DATA", "start with a dot");
        assertExplained("in/a b.csv", "NOT_FOUND", "no such file");

        bucket.put("in/a b.csv", "1,a");
        bucket.put("in/bad.csv", "x,b");
        assertExplained("in/a b.csv", "NOT_YET_SEEN", "The listing at the next start");
        penstock.rows("ALTER PIPE p PAUSE");
        penstock.rows("ALTER PIPE p REFRESH FILES = ('a b.csv', 'bad.csv')");
        assertExplained("in/a b.csv", "PAUSED", "RESUME");
        penstock.rows("ALTER PIPE p RESUME");
        eventually(() -> assertExplained("in/a b.csv", "LOADED", "Pipe MAIN.PUBLIC.P loaded 1 row."));
        assertExplained("in/bad.csv", "LOAD_FAILED", "Line 1, column \"T\"[\"ID\":1]");
        assertThat(penstock.rows("EXPLAIN FILE '@s/in/a b.csv'", "at"))
                .isEqualTo(penstock.rows("SHOW LOADS LIMIT 1", "finished_at"));

        penstock.rows("ALTER PIPE p SKIP");
        assertExplained("in/bad.csv", "SKIPPED", "RELOAD");
        penstock.rows("DELETE FROM t WHERE id = 1");
        assertExplained("in/a b.csv", "LOADED", "DELETE has since removed 1.");
        penstock.rows("TRUNCATE t");
        assertExplained("in/a b.csv", "LOADED", "emptied");
        bucket.put("in/a b.csv", "2,a");
        assertExplained("in/a b.csv", "NOT_YET_SEEN", "Before that: Pipe MAIN.PUBLIC.P loaded 1 row.");
        penstock.rows("ALTER PIPE p REFRESH PREFIX = 'a'");
        eventually(() -> assertExplained("in/a b.csv", "HELD", "RELOAD"));
    }

    @Test
    void aQueuedFileSaysWhatItWaitsFor() throws IOException {
        try (FaultyProxy proxy = bucket.proxy()) {
            penstock.start(setup(bucket.stage("", proxy.endpoint())));
            penstock.rows("CREATE PIPE p PIPE_EXECUTION_PAUSED = TRUE AS COPY INTO t FROM @s");
            bucket.put("a.csv", "1,a");
            assertExplained("a.csv", "NOT_YET_SEEN", "no AUTO_INGEST");
            penstock.rows("ALTER PIPE p REFRESH");
            proxy.refuseConnections();
            penstock.rows("ALTER PIPE p RESUME");

            eventually(() -> assertExplained("a.csv", "QUEUED", "Cannot read s3://"));
            assertThat(penstock.rows("SHOW PIPE STATUS", "state")).containsExactly("STALLED_STAGE_ERROR");
        }
    }

    @Test
    void everyPipeAndEveryCopyHasALineWithTheNearestFirst() throws IOException {
        penstock.land("a.csv", "1,a");
        penstock.start(setup(FOLDER));
        for (String statement : List.of(
                "CREATE TABLE u LIKE t",
                "CREATE TABLE v LIKE t",
                "CREATE PIPE a AS COPY INTO t FROM @s/other/",
                "CREATE PIPE b AS COPY INTO v FROM @s",
                "DROP TABLE v",
                "COPY INTO u FROM @s")) {
            penstock.rows(statement);
        }

        assertThat(penstock.rows("EXPLAIN FILE 'file://landing/./a.csv'", "pipe", "table", "status"))
                .containsExactly(
                        "null MAIN.PUBLIC.U LOADED",
                        "MAIN.PUBLIC.B null PIPE_STOPPED",
                        "MAIN.PUBLIC.A MAIN.PUBLIC.T OUTSIDE_LOCATION");
    }

    @Test
    void aFileIsFoundByAnyNameThatItGoesBy() throws IOException {
        penstock.land("week/friday.txt", "1,a");
        penstock.start(setup(FOLDER) + "  CREATE PIPE p AS COPY INTO t FROM @s PATTERN = '.*[.]csv';");
        String path = penstock.path("landing/week/friday.txt").toString();
        for (String name : List.of(
                "friday.txt",
                "week/friday.txt",
                "landing/week/friday.txt",
                "s/week/friday.txt",
                path,
                "file://" + path,
                "@s/week/friday.txt ",
                " friday.txt\\n")) {
            assertThat(explain(name))
                    .as(name)
                    .startsWith("file://" + path + " PATTERN_MISSED")
                    .contains("widen the pipe's PATTERN");
        }
        for (String name : List.of("Friday.txt", "@s/Week/friday.txt")) {
            assertThat(explain(name)).contains("NOT_FOUND", path + "', which differs in letter case");
        }
        assertThat(explain("friday")).contains("NOT_FOUND", "There is 'file://" + path + "'.");
        assertThat(explain("../penstock.yml")).contains("NOT_FOUND", "Check its name with LIST");
        assertThat(explain(penstock.config().toString()))
                .isEqualTo(explain(penstock.path("absent.yml").toString()).replace("absent.yml", "penstock.yml"));
        assertThat(penstock.refusal("EXPLAIN FILE ' '")).contains("takes a file's name");
    }

    @Test
    void aFileThatACopyLoadedHasChangedOnlyIfItsContentHas() throws IOException {
        penstock.land("in/a.csv", "x,a");
        penstock.start(setup(FOLDER));
        penstock.refusal("COPY INTO t FROM @s");
        assertThat(explain("a.csv")).contains("LOAD_FAILED Line 1");
        penstock.land("in/a.csv", "1,a");
        assertThat(explain("a.csv")).contains("CHANGED");
        penstock.rows("COPY INTO t FROM @s");
        penstock.land("in/a.csv", "1,a");
        assertThat(explain("a.csv")).contains("LOADED A COPY loaded 1 row.");
        for (String content : List.of("2,b", "1,a\n2,b")) {
            penstock.land("in/a.csv", content);
            assertThat(explain("a.csv")).contains("CHANGED Its content has changed since", "A COPY loaded 1 row.");
        }
        Files.delete(penstock.path("landing/in/a.csv"));
        assertThat(explain("a.csv")).contains("LOADED");
        assertThat(penstock.rows("SHOW LOADS", "status", "is_current"))
                .containsExactly("LOADED true", "LOAD_FAILED false");
    }

    private String explain(String name) throws IOException {
        List<String> lines = penstock.rows("EXPLAIN FILE '" + name + "'", "file", "status", "explanation");
        assertThat(lines).hasSize(1);
        return lines.get(0);
    }

    private void assertExplained(String key, String status, String words) throws IOException {
        assertThat(penstock.rows("EXPLAIN FILE 's3://" + bucket.name + "/" + key + "'", "status", "explanation"))
                .singleElement()
                .asString()
                .startsWith(status + " ")
                .contains(words);
    }
}
