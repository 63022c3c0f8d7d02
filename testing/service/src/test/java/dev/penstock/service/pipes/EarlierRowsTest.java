package dev.penstock.service.pipes;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.DaemonTest;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a pipe does about a file's earlier rows once statements have changed the table. */
class EarlierRowsTest extends DaemonTest {
    @BeforeEach
    void loadAFile() throws IOException {
        penstock.land("g.csv", "1,ann\n2,bob\n3,cy\n");
        penstock.start(pipe(FOLDER, "backfill: true"));
        penstock.awaitIds(1, 2, 3);
    }

    @Test
    void growthBringsBackNoRowThatWasDeletedOrTruncated() throws IOException {
        penstock.sql("DELETE FROM t WHERE name = 'ann'");
        penstock.land("g.csv", "1,ann\n2,bob\n3,cy\n4,dee\n");
        penstock.awaitIds(2, 3, 4);

        penstock.sql("TRUNCATE TABLE t");
        penstock.land("g.csv", "1,ann\n2,bob\n3,cy\n4,dee\n5,eve\n");
        penstock.awaitIds(5);

        penstock.sql("ALTER PIPE p RELOAD FILES = ('g.csv')");
        penstock.awaitIds(1, 2, 3, 4, 5);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE OR REPLACE TABLE t AS SELECT * FROM t",
                "INSERT OVERWRITE INTO t SELECT * FROM t",
                "CREATE TABLE kept AS SELECT * FROM t; DELETE FROM t WHERE id > 0; INSERT INTO t SELECT * FROM kept"
            })
    void aTableThatWasRebuiltFromItselfIsNotDoubledByGrowthOrAReload(String rebuild) throws IOException {
        for (String statement : rebuild.split(";", -1)) {
            penstock.sql(statement);
        }
        penstock.land("g.csv", "1,ann\n2,bob\n3,cy\n4,dee\n");
        penstock.awaitIds(1, 2, 3, 4);

        penstock.sql("ALTER PIPE p RELOAD FILES = ('g.csv')");
        eventually(() -> assertThat(penstock.sql("EXPLAIN FILE 'g.csv'").toString())
                .contains("HELD", "Its earlier rows cannot be replaced"));
        penstock.awaitIds(1, 2, 3, 4);
    }
}
