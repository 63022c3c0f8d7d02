package dev.penstock.service.config;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.service.fixture.Bucket;
import dev.penstock.service.fixture.Command;
import dev.penstock.service.fixture.DaemonTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class ConfigTest extends DaemonTest {
    @ParameterizedTest(name = "{0}")
    @CsvFileSource(resources = "mistakes.csv", delimiterString = "=>", quoteCharacter = '`')
    void aMistakeIsReportedWithItsLine(String yaml, int line, String message) throws IOException {
        penstock.write(
                "penstock.yml", yaml.replace("\\n", "\n") + (yaml.contains("server:") ? "" : "\nserver: {port: 0}"));

        assertThatThrownBy(penstock::start)
                .isInstanceOf(ConfigException.class)
                .hasMessage(penstock.config() + ":" + line + ": "
                        + message.replace("{folder}", penstock.path("").toString()));
    }

    @Test
    void serveReportsAMistakeAndFails() {
        assertThat(Command.run(
                        Map.of(), "", "serve", "--config", penstock.config().toString()))
                .isEqualTo(new Command(1, "", "Error: " + penstock.config() + ": There is no such file.\n"));
    }

    @Test
    void variablesComeFromTheEnvironmentAndStayTextInsideAString() throws IOException {
        penstock.environment.putAll(Map.of("TABLE", "t", "NONE", "it's\\n$1", "FILL", "true"));
        penstock.land("a.csv", "1,it's\\n$1\n2,${NONE}\n3,kept");

        penstock.start(pipe(FOLDER, "backfill: ${FILL}")
                .replace("INTO t FROM @s", "INTO ${TABLE} FROM @s FILE_FORMAT = (NULL_IF = ('${NONE}', '$${NONE}'))"));

        eventually(() ->
                assertThat(penstock.rows("SELECT * FROM t ORDER BY id")).containsExactly("1 null", "2 null", "3 kept"));
    }

    @Test
    void filesSavedOnWindowsAreReadAndSetupFilesRunFirst() throws IOException {
        penstock.write("sql/schema.sql", "\uFEFF-- The schema.\r\nCREATE SCHEMA raw;\r\n");
        penstock.configure("\uFEFFsetup-files: [sql/schema.sql]\n" + setup(FOLDER));
        penstock.write("penstock.yml", Files.readString(penstock.config()).replace("\n", "\r\n"));

        penstock.start();

        assertThat(penstock.rows("SELECT count(*) FROM raw.t")).containsExactly("0");
    }

    @Test
    void aMistakeInASetupFileIsPlacedInThatFile() throws IOException {
        Path schema = penstock.write("schema.sql", "CREATE TABLE t (id INT);\nSELECT 1;");

        assertThatThrownBy(() -> penstock.start("setup-files: [schema.sql]"))
                .hasMessageStartingWith(schema + ":2: setup takes only");
    }

    @Test
    void applyingAConfigAgainChangesNothing() throws IOException {
        Bucket bucket = new Bucket();
        bucket.put("a.csv", "1,a");
        penstock.start(pipe(bucket.stage(), "backfill: true")
                .replace("CREATE TABLE", "CREATE OR REPLACE DATABASE main; CREATE OR REPLACE TABLE"));
        assertThat(penstock.log()).contains("Created table MAIN.PUBLIC.T.", "Created pipe MAIN.PUBLIC.P.");
        penstock.awaitIds(1);

        penstock.start();

        assertThat(penstock.log()).doesNotContain("Created", "Changed", "Removed");
        assertThat(penstock.ids()).containsExactly(1);
    }

    @Test
    void aNewLastColumnIsAddedAndTheRowsStay() throws IOException {
        startWithOneRow();

        penstock.start(pipe(FOLDER).replace("name VARCHAR", "name VARCHAR, added DATE"));

        assertThat(penstock.rows("SELECT * FROM t")).containsExactly("1 a null");
    }

    @Test
    void aLossyChangeIsRefusedAndNothingElseIsApplied() throws IOException {
        startWithOneRow();

        assertThat(Map.of(
                        "id INT", "its column NAME would be dropped or moved",
                        "name VARCHAR, id INT", "its column ID would be dropped or moved",
                        "id INT, name VARCHAR(2)", "NAME would go from",
                        "id INT, name VARCHAR, added INT NOT NULL", "may be NULL in ADDED"))
                .allSatisfy((columns, loss) -> assertThatThrownBy(() -> penstock.start(
                                "setup: CREATE TABLE u (id INT); CREATE OR REPLACE TABLE t (" + columns + ")"))
                        .hasMessageContaining(loss));

        penstock.start("");
        assertThat(penstock.rows("SELECT * FROM t")).containsExactly("1 a");
        assertThat(penstock.sql("SELECT * FROM u").message()).contains("does not exist");
        assertThat(penstock.log()).contains("Removed pipe MAIN.PUBLIC.P.");
    }

    @Test
    void aPipeTakenOutStopsKeepsItsHistoryAndSparesPipesMadeBySql() throws IOException {
        startWithOneRow();
        penstock.rows("CREATE TABLE u (id INT, name VARCHAR)");
        penstock.rows("CREATE PIPE q AUTO_INGEST = TRUE BACKFILL = TRUE AS COPY INTO u FROM @s");
        penstock.stop();
        penstock.land("b.csv", "2,b");

        penstock.start(setup(FOLDER));

        eventually(() -> assertThat(penstock.rows("SELECT id FROM u")).hasSize(2));
        assertThat(penstock.rows("SHOW LOADS IN PIPE p", "status")).containsExactly("LOADED");
        assertThat(penstock.metric("penstock_pending_files" + P)).isNaN();
        assertThat(penstock.ids()).containsExactly(1);
    }

    private void startWithOneRow() throws IOException {
        penstock.land("a.csv", "1,a");
        penstock.start(pipe(FOLDER, "backfill: true"));
        penstock.awaitIds(1);
    }
}
