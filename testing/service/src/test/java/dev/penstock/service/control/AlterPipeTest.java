package dev.penstock.service.control;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.DaemonTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlterPipeTest extends DaemonTest {
    private static final String FAILED = "penstock_failed_files" + P;
    private static final String HELD = "penstock_held_files" + P;

    @Test
    void filesThatArriveDuringAPauseAndARestartAllLoadOnResume() throws IOException {
        startSweepingOften();
        penstock.rows("ALTER PIPE p SET PIPE_EXECUTION_PAUSED = TRUE");
        penstock.land("a.csv", "1,a");
        penstock.awaitLoads("a.csv QUEUED");
        penstock.stop();
        penstock.land("b.csv", "2,b");
        penstock.start();
        penstock.awaitLoads("a.csv QUEUED", "b.csv QUEUED");
        assertThat(penstock.rows("SHOW PIPE STATUS", "state", "waiting")).containsExactly("PAUSED 2");
        assertThat(penstock.metric("penstock_pipe_paused" + P)).isOne();

        penstock.rows("ALTER PIPE p RESUME");

        penstock.awaitIds(1, 2);
    }

    @Test
    void refreshLoadsOlderFilesAndNoneAgainAfterThePipeIsEditedOrRecreated() throws IOException {
        penstock.land("in/2024/a.csv", "1,a");
        penstock.land("in/2025/b.csv", "2,b");
        penstock.land("in/2025/c.csv", "3,c");
        Files.setLastModifiedTime(
                penstock.path("landing/in/2025/c.csv"), FileTime.from(Instant.parse("2001-01-01T00:00:00Z")));
        penstock.start(setup(FOLDER));
        penstock.rows("CREATE PIPE p AUTO_INGEST = TRUE AS COPY INTO t FROM @s/in");
        eventually(() -> assertThat(penstock.rows("SHOW PIPE STATUS", "older")).containsExactly("3"));

        assertThat(penstock.rows("ALTER PIPE p REFRESH PREFIX = '2025/' DRY_RUN"))
                .containsExactly("2025/b.csv WOULD_SEND", "2025/c.csv WOULD_SEND");
        assertThat(penstock.rows("SHOW LOADS")).isEmpty();
        assertThat(penstock.rows("ALTER PIPE p REFRESH PREFIX = '2025/' MODIFIED_AFTER = '2001-01-02'"))
                .containsExactly("2025/b.csv SENT");
        penstock.awaitIds(2);
        assertThat(penstock.rows("ALTER PIPE p REFRESH", "File")).containsExactly("2024/a.csv", "2025/c.csv");
        penstock.awaitIds(1, 2, 3);

        penstock.rows("CREATE OR REPLACE PIPE p AUTO_INGEST = TRUE AS COPY INTO t FROM @s ON_ERROR = CONTINUE");
        assertThat(penstock.rows("ALTER PIPE p REFRESH")).isEmpty();
        penstock.rows("DROP PIPE p");
        penstock.rows("TRUNCATE t");
        penstock.rows("CREATE PIPE other AS COPY INTO t FROM @s");
        assertThat(penstock.rows("ALTER PIPE other REFRESH")).isEmpty();
    }

    @Test
    void retryLoadsFailedFilesUnderACorrectedStatementAndSettlesThoseThatAreGone() throws IOException {
        penstock.land("a.csv", "x,a\n1,a");
        penstock.land("gone.csv", "x,b");
        startSweepingOften();
        penstock.awaitMetric(FAILED, 2);
        Files.delete(penstock.path("landing/gone.csv"));
        penstock.rows("CREATE OR REPLACE PIPE p AS COPY INTO t FROM @s ON_ERROR = CONTINUE");

        assertThat(penstock.rows("ALTER PIPE p REFRESH")).isEmpty();
        assertThat(penstock.rows("ALTER PIPE p RETRY")).containsExactly("a.csv SENT", "gone.csv SENT");

        penstock.awaitLoads("a.csv LOAD_FAILED", "gone.csv LOAD_FAILED", "a.csv PARTIALLY_LOADED", "gone.csv MISSING");
        assertThat(penstock.ids()).containsExactly(1);
        assertThat(penstock.metric(FAILED)).isZero();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            RELOAD                          | REPLACED | LOADED  | [2]
            SKIP                            | LOADED   | SKIPPED | [1]
            SKIP FILES = ('a.csv')          | LOADED   | SKIPPED | [1]
            SET ON_FILE_CHANGE = APPEND     | LOADED   | LOADED  | [1, 2]
            SET ON_FILE_CHANGE = 'replace'  | REPLACED | LOADED  | [2]
            """)
    void aHeldFileCanBeSettledInEachWay(String order, String first, String last, String ids) throws IOException {
        penstock.land("a.csv", "1,a");
        startSweepingOften();
        penstock.awaitIds(1);
        penstock.land("a.csv", "2,b");
        penstock.awaitMetric(HELD, 1);

        penstock.rows("ALTER PIPE p " + order);

        penstock.awaitLoads("a.csv " + first, "a.csv HELD", "a.csv " + last);
        assertThat(penstock.ids()).hasToString(ids);
        assertThat(penstock.metric(HELD)).isZero();
        assertThat(penstock.rows("ALTER PIPE p REFRESH")).isEmpty();
    }

    @Test
    void reloadTakesOutEveryEarlierVersionAndAFailedOneKeepsThemUntilItsRetry() throws IOException {
        penstock.land("a.csv", "1,a");
        penstock.land("b.csv", "7,b");
        startSweepingOften("on-file-change: append");
        penstock.awaitIds(1, 7);
        penstock.land("a.csv", "2,a");
        penstock.awaitIds(1, 2, 7);
        penstock.rows("CREATE OR REPLACE PIPE p AS COPY INTO t FROM (SELECT $2, $1 FROM @s)");

        assertThat(penstock.rows("ALTER PIPE p RELOAD")).isEmpty();
        penstock.rows("ALTER PIPE p RELOAD FILES = ('a.csv')");
        penstock.awaitMetric(FAILED, 1);
        assertThat(penstock.ids()).containsExactly(1, 2, 7);

        penstock.rows("CREATE OR REPLACE PIPE p AS COPY INTO t FROM (SELECT $1::INT * 10, $2 FROM @s)");
        penstock.rows("ALTER PIPE p RETRY");
        penstock.awaitIds(7, 20);
        penstock.awaitLoads("a.csv REPLACED", "a.csv REPLACED", "a.csv LOAD_FAILED", "a.csv LOADED", "b.csv LOADED");
    }

    @Test
    void aSkipBindsTheTableUntilTheFileChangesOrIsAskedForByName() throws IOException {
        for (int id = 1; id <= 4; id++) {
            penstock.land(id + ".csv", id + ",x");
        }
        startSweepingOften("start-paused: true");
        penstock.awaitMetric("penstock_pending_files" + P, 4);

        assertThat(penstock.rows("ALTER PIPE p SKIP PREFIX = '' DRY_RUN", "Status"))
                .hasSize(4)
                .containsOnly("WOULD_SKIP");
        assertThat(penstock.rows("ALTER PIPE p SKIP FILES = ('1.csv', '2.csv', '3.csv', '9.csv', 's3://other/1.csv')"))
                .containsExactly(
                        "s3://other/1.csv NOT_COVERED",
                        "file://" + penstock.path("landing/9.csv") + " NOT_FOUND",
                        "1.csv SKIPPED",
                        "2.csv SKIPPED",
                        "3.csv SKIPPED");
        assertThat(penstock.rows("ALTER PIPE p SKIP FILES = ('1.csv')")).containsExactly("1.csv NOTHING_TO_DO");
        assertThat(penstock.rows("COPY INTO t FROM @s", "rows_loaded")).containsExactly("1");
        penstock.rows("CREATE PIPE q AS COPY INTO t FROM @s");
        assertThat(penstock.rows("ALTER PIPE q REFRESH")).isEmpty();

        penstock.rows("ALTER PIPE p RESUME");
        penstock.land("2.csv", "22,x");
        penstock.rows("ALTER PIPE p RELOAD FILES = ('3.csv')");
        penstock.awaitIds(3, 4, 22);
        assertThat(penstock.rows("ALTER PIPE p RELOAD PREFIX = '' DRY_RUN", "File"))
                .containsExactly("2.csv", "3.csv", "4.csv");
    }

    @Test
    void skippedAndOlderFilesStayOutAfterTheirFolderIsRestored() throws IOException {
        penstock.land("older.csv", "1,a");
        penstock.land("skipped.csv", "2,b");
        penstock.start(pipe(FOLDER));
        eventually(() -> assertThat(penstock.rows("SHOW PIPE STATUS", "older")).containsExactly("2"));
        penstock.rows("ALTER PIPE p SKIP PREFIX = 's'");
        penstock.stop();
        for (String name : List.of("landing/older.csv", "landing/skipped.csv")) {
            Files.move(
                    Files.copy(penstock.path(name), penstock.path("copy"), StandardCopyOption.COPY_ATTRIBUTES),
                    penstock.path(name),
                    StandardCopyOption.REPLACE_EXISTING);
        }
        penstock.land("z.csv", "3,c");

        penstock.start();

        penstock.awaitLoads("skipped.csv SKIPPED", "z.csv LOADED");
        assertThat(penstock.rows("COPY INTO t FROM @s/s")).containsExactly("Copy executed with 0 files processed.");
    }

    @Test
    void skippingFailedFilesSparesACorrectedOneThatWaits() throws IOException {
        penstock.land("a.csv", "x,a");
        startSweepingOften();
        penstock.awaitMetric(FAILED, 1);
        penstock.rows("ALTER PIPE p PAUSE");
        penstock.land("a.csv", "11,a");
        penstock.awaitMetric("penstock_pending_files" + P, 1);

        penstock.rows("ALTER PIPE p SKIP");
        assertThat(penstock.metric(FAILED)).isZero();
        penstock.rows("ALTER PIPE p RESUME");

        penstock.awaitIds(11);
    }

    @Test
    void aSkipOutlastsItsFileBeingAwayAndItsPipeFailingOnAnotherTable() throws IOException {
        penstock.land("a.csv", "1,a");
        penstock.start(setup(FOLDER));
        penstock.rows("CREATE TABLE narrow (id INT)");
        penstock.rows("CREATE PIPE p AS COPY INTO t FROM @s");
        penstock.rows("CREATE PIPE q PIPE_EXECUTION_PAUSED = TRUE AS COPY INTO t FROM @s");
        penstock.rows("ALTER PIPE q REFRESH");
        penstock.rows("ALTER PIPE p SKIP PREFIX = ''");

        Files.move(penstock.path("landing/a.csv"), penstock.path("away"));
        penstock.rows("ALTER PIPE q RESUME");
        penstock.awaitLoads("a.csv SKIPPED", "a.csv MISSING");
        Files.move(penstock.path("away"), penstock.path("landing/a.csv"));
        penstock.rows("CREATE OR REPLACE PIPE p AS COPY INTO narrow FROM @s");
        penstock.rows("ALTER PIPE p REFRESH");
        penstock.awaitMetric(FAILED, 1);

        penstock.rows("COPY INTO t FROM @s");
        assertThat(penstock.ids()).isEmpty();
        penstock.rows("COPY INTO t FROM @s FORCE = TRUE");
        assertThat(penstock.ids()).containsExactly(1);
        penstock.rows("CREATE OR REPLACE PIPE p AS COPY INTO t FROM @s");
        penstock.rows("ALTER PIPE p REFRESH");
        penstock.awaitMetric(FAILED, 0);
    }

    @Test
    void aReplacedPipeStaysPausedAndASkipCancelsItsQueuedReload() throws IOException {
        penstock.land("a.csv", "1,a");
        startSweepingOften();
        penstock.awaitIds(1);
        penstock.rows("ALTER PIPE p PAUSE");
        penstock.rows("CREATE OR REPLACE PIPE p AS COPY INTO t FROM @s");
        penstock.rows("ALTER PIPE p RELOAD PREFIX = ''");
        assertThat(penstock.rows("SHOW PIPE STATUS", "state", "waiting")).containsExactly("PAUSED 1");

        assertThat(penstock.rows("ALTER PIPE p SKIP FILES = ('a.csv')")).containsExactly("a.csv SKIPPED");

        assertThat(penstock.rows("SHOW PIPE STATUS", "waiting")).containsExactly("0");
        assertThat(penstock.ids()).containsExactly(1);
    }

    @Test
    void filesAreNamedAsOtherStatementsGiveThem() throws IOException {
        penstock.land("in/day_1.csv", "1,a");
        penstock.start(setup(FOLDER));
        penstock.rows("CREATE PIPE p AS COPY INTO t FROM @s/in/day_");
        penstock.rows("ALTER PIPE p REFRESH");
        penstock.awaitIds(1);

        for (String names : List.of(
                "'@s/in/day_1.csv'",
                "'in/day_1.csv'",
                "SELECT METADATA$FILENAME FROM t",
                "SELECT file_name FROM TABLE(COPY_HISTORY(TABLE_NAME => 't'))")) {
            assertThat(penstock.rows("ALTER PIPE p RELOAD DRY_RUN FILES = (" + names + ")"))
                    .as(names)
                    .containsExactly("file://" + penstock.path("landing/in/day_1.csv") + " WOULD_SEND");
        }
        assertThat(penstock.sql("ALTER PIPE p RETRY FILES = ('1.csv')").body()).contains("Check the names");
    }

    @Test
    void anOlderFileThatIsGoneIsForgottenOnRefresh() throws IOException {
        penstock.land("a.csv", "1,a");
        penstock.start(pipe(FOLDER));
        eventually(() -> assertThat(penstock.rows("SHOW PIPE STATUS", "older")).containsExactly("1"));
        Files.delete(penstock.path("landing/a.csv"));
        assertThat(penstock.rows("EXPLAIN FILE '@s/a.csv'", "status")).containsExactly("NOT_FOUND");

        penstock.rows("ALTER PIPE p REFRESH");

        assertThat(penstock.rows("SHOW PIPE STATUS", "older")).containsExactly("0");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aNameThatIsNotUtf8FailsOnceAndSaysSo() throws Exception {
        penstock.configure("");
        // Java cannot make such a name.
        String write = "name=$(printf 'lat\\351.csv'); echo 1,a > $name; touch -d 2001-01-01 $name";
        assertThat(new ProcessBuilder("sh", "-c", write)
                        .directory(penstock.path("landing").toFile())
                        .start()
                        .waitFor())
                .isZero();
        startSweepingOften();

        penstock.awaitMetric(FAILED, 1);

        assertThat(penstock.rows("ALTER PIPE p REFRESH")).isEmpty();
        assertThat(penstock.rows("SHOW LOADS", "error"))
                .singleElement()
                .asString()
                .contains("not valid UTF-8");
    }

    @Test
    void mistakesAreNamed() throws IOException {
        startSweepingOften();
        assertThat(Map.of(
                        "ALTER PIPE pp PAUSE",
                        "does not exist",
                        "ALTER PIPE p SET ON_FILE_CHANGED = HOLD",
                        "Did you mean ON_FILE_CHANGE",
                        "ALTER PIPE p SET AUTO_INGEST = FALSE",
                        "CREATE OR REPLACE PIPE",
                        "ALTER PIPE p SET ERROR_INTEGRATION = nobody",
                        "'NOBODY' does not exist",
                        "CREATE STAGE x CREDENTIALS = (AWS_SECRET_KEY sekret)",
                        "found a word",
                        "ALTER PIPE p UNSET PATTERN",
                        "cannot be unset",
                        "ALTER PIPE p REFRESH MODIFIED_AFTER = 'soon'",
                        "takes a timestamp",
                        "ALTER PIPE p SKIP FILES = ('a') FILES = (SELECT 'b')",
                        "stated twice",
                        "ALTER PIPE p RELOAD FILES = ('x/../a.csv')",
                        "cannot hold",
                        "ALTER PIPE p SKIP FILES = (SELECT 'a', 'b')",
                        "column"))
                .allSatisfy((statement, error) ->
                        assertThat(penstock.refusal(statement)).contains(error));
        assertThat(penstock.sql("ALTER PIPE IF EXISTS pp REFRESH").status()).isEqualTo(200);
        assertThat(penstock.sql("ALTER PIPE p SET SWEEP_EVERY = '1h'").body())
                .contains("until the config is next applied");
    }

    private void startSweepingOften(String... settings) throws IOException {
        penstock.start(pipe(FOLDER, settings) + "    backfill: true\n    sweep-every: 100ms");
    }

    @Test
    void aCommandWithALoadIdActsOnThatVersionAlone() throws IOException {
        penstock.land("a.csv", "x,a");
        startSweepingOften();
        penstock.awaitMetric(FAILED, 1);
        String failure = loadId("LOAD_FAILED");
        penstock.rows("ALTER PIPE p PAUSE");
        penstock.land("a.csv", "1,corrected");
        penstock.awaitLoads("a.csv LOAD_FAILED", "a.csv QUEUED");

        assertThat(penstock.rows("ALTER PIPE p SKIP DRY_RUN " + failure)).containsExactly("a.csv WOULD_SKIP");
        assertThat(penstock.rows("ALTER PIPE p SKIP " + failure)).containsExactly("a.csv SKIPPED");
        assertThat(penstock.refusal("ALTER PIPE p SKIP " + failure)).contains("has been settled");
        penstock.rows("ALTER PIPE p RESUME");
        penstock.awaitIds(1);

        penstock.land("a.csv", "2,held");
        penstock.awaitMetric(HELD, 1);
        String hold = loadId("HELD");
        penstock.rows("ALTER PIPE p PAUSE");
        penstock.land("a.csv", "3,later");
        assertThat(penstock.refusal("ALTER PIPE p RELOAD " + hold)).contains("has been written again");
        penstock.rows("ALTER PIPE p RESUME");
        eventually(() -> assertThat(loadId("HELD")).isNotEqualTo(hold));

        String overtaken = loadId("HELD");
        penstock.rows("ALTER PIPE p PAUSE");
        penstock.rows("ALTER PIPE p RELOAD " + overtaken);
        penstock.land("a.csv", "3,latest");
        penstock.rows("ALTER PIPE p RESUME");
        eventually(() -> assertThat(loadId("HELD")).isNotEqualTo(overtaken));
        assertThat(penstock.ids()).containsExactly(1);

        String skipped = loadId("HELD");
        penstock.rows("ALTER PIPE p SKIP " + skipped);
        assertThat(penstock.rows("ALTER PIPE p RETRY " + loadId("SKIPPED"))).containsExactly("a.csv SENT");
        eventually(() -> assertThat(loadId("HELD")).isNotEqualTo(skipped));
        assertThat(penstock.ids()).containsExactly(1);

        String reloaded = loadId("HELD");
        penstock.rows("ALTER PIPE p RELOAD " + reloaded);
        penstock.awaitIds(3);
        assertThat(penstock.refusal("ALTER PIPE p RELOAD " + reloaded)).contains("has been settled");
        eventually(
                () -> assertThat(penstock.rows("SHOW LOADS CURRENT", "status")).containsExactly("LOADED"));
        assertThat(penstock.rows("SHOW PIPE STATUS", "files_loaded", "rows_loaded", "table", "location"))
                .containsExactly("1 1 MAIN.PUBLIC.T file://" + penstock.path("landing") + "/");
        assertThat(penstock.refusal("ALTER PIPE p SKIP LOAD_ID = 1")).contains("No load of pipe");
        assertThat(penstock.refusal("ALTER PIPE p SKIP PREFIX = 'a' " + hold)).contains("PREFIX", "with LOAD_ID");
    }

    /** The clause that names the only current line of a status. */
    private String loadId(String status) throws IOException {
        List<String> ids = penstock.rows("SHOW LOADS IN PIPE p STATUS = " + status + " CURRENT", "load_id");
        assertThat(ids).hasSize(1);
        return "LOAD_ID = " + ids.get(0);
    }
}
