package dev.penstock.service.control;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Bucket;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.testservers.FaultyProxy;
import java.io.IOException;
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

    private void assertExplained(String key, String status, String words) throws IOException {
        assertThat(penstock.rows("EXPLAIN FILE 's3://" + bucket.name + "/" + key + "'", "status", "explanation"))
                .singleElement()
                .asString()
                .startsWith(status + " ")
                .contains(words);
    }
}
