package dev.penstock.service.pipes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.DaemonTest;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class EvolvingPipesTest extends DaemonTest {
    private static final int PIPES = 4;

    @Test
    void parallelLoadsAddTheSameColumnOnceAndLoseNoValue() throws IOException {
        StringBuilder config = new StringBuilder("""
                setup: |
                  CREATE TABLE t (id INT) ENABLE_SCHEMA_EVOLUTION = TRUE;
                  CREATE STAGE s URL = 'file://landing/' FILE_FORMAT = (TYPE = JSON);
                pipes:
                """);
        for (int pipe = 1; pipe <= PIPES; pipe++) {
            config.append(
                    "  p%d: {copy: COPY INTO t FROM @s/%d/ MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE, backfill: true}\n"
                            .formatted(pipe, pipe));
            penstock.land(pipe + "/a.json", "{\"id\": %d, \"shared\": %d, \"own%d\": 1}".formatted(pipe, pipe, pipe));
        }

        penstock.start(config.toString());

        penstock.awaitIds(1, 2, 3, 4);
        assertThat(penstock.rows("SELECT SUM(shared) + SUM(own1) + SUM(own2) + SUM(own3) + SUM(own4) FROM t"))
                .containsExactly("14");
        assertThat(penstock.rows("DESC TABLE t")).hasSize(2 + PIPES);
        assertThat(penstock.rows("SHOW LOADS")).hasSize(PIPES);

        penstock.start();

        assertThat(penstock.rows("SELECT SUM(shared) FROM t")).containsExactly("10");
    }

    @Test
    void aPipesRejectedRowsAreKeptUpToTheCap() throws IOException {
        penstock.land("a.csv", "1,a\n" + "bad,\"two\nlines\"\n".repeat(1500));

        penstock.start(pipe(FOLDER, "backfill: true").replace("FROM @s", "FROM @s ON_ERROR = CONTINUE"));

        penstock.awaitLoads("a.csv PARTIALLY_LOADED");
        String rejected = "TABLE(VALIDATE_PIPE_LOAD(PIPE_NAME => 'p', START_TIME => '2020-01-01'))";
        assertThat(penstock.rows("SELECT COUNT(*) || ' ' || MAX(line) || ' ' || MAX(row_number) FROM " + rejected))
                .containsExactly("1000 2000 1001");
        assertThat(penstock.rows("SELECT DISTINCT rejected_record FROM " + rejected))
                .containsExactly("bad,\"two\nlines\"");
    }

    @Test
    void snowflakesDefaultsInferNothing() throws IOException {
        penstock.land("a.csv", "1.5,\"a\\,b\"\n");
        penstock.land("b.csv", "2;b\n");

        penstock.start("file-defaults: snowflake\n" + pipe(FOLDER, "backfill: true"));

        penstock.awaitLoads("a.csv LOADED", "b.csv LOAD_FAILED");
        assertThat(penstock.rows("SELECT id || name FROM t")).containsExactly("2\"a,b\"");
    }
}
