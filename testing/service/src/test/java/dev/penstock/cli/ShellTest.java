package dev.penstock.cli;

import static dev.penstock.cli.Window.CTRL_C;
import static dev.penstock.cli.Window.CTRL_D;
import static dev.penstock.cli.Window.UP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.DaemonTest;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShellTest extends DaemonTest {
    private static final String TOKEN = "the-token-of-ann";
    private static final String USERS = "users: {ann: {role: %s, token: " + TOKEN + "}}\n";

    /** Fills T with enough rows that the query below does not end by itself. */
    static final String FILL = IntStream.range(0, 30)
            .mapToObj(id -> "(" + id + ")")
            .collect(Collectors.joining(",", "INSERT INTO t (id) VALUES ", ";"));

    static final String ENDLESS =
            "SELECT MAX(a.id * b.id + c.id * d.id + e.id * f.id + g.id * h.id) FROM t a, t b, t c, t d, t e, t f, t g, t h;";

    @Test
    void statementsAreEditedRecalledAndKeptWithoutSecrets() throws IOException {
        penstock.start("");
        Path history = penstock.write(
                ".penstock/history",
                IntStream.range(0, 3000)
                        .mapToObj(number -> "1:SELECT " + number + ";\n")
                        .collect(Collectors.joining()));
        try (Window shell = byDaemon()) {
            assertThat(shell.enter("CREATE DATABASE \"100%\";")).endsWith("ADMIN@\"100%\".PUBLIC> ");
            assertThat(shell.enter("SELECT nothing;")).contains("Error 000904");
            shell.enter("!define k=hunter2");
            assertThat(shell.enter("CREATE STAGE x CREDENTIALS = (AWS_SECRET_KEY 'hunter2');"))
                    .contains("Error");
            assertThat(shell.enter(UP)).contains("hunter2");
            shell.type("DROP DATABASE");
            shell.await("DROP DATABASE");
            shell.type(CTRL_C);
            shell.awaitPrompt();
            assertThat(shell.enter("SELECT 'a;\r!\\\\' -- b;\r;")).contains("| a;\\n!\\ ", "1 row produced in ");
            shell.type(CTRL_D);
            assertThat(shell.awaitExit()).isZero();
        }
        assertThat(history).content().doesNotContain("hunter2", "DROP", "SELECT 0;");
        assertThat(Files.getPosixFilePermissions(history)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        try (Window shell = byDaemon()) {
            assertThat(shell.enter(UP)).contains("| a;\\n!\\ ");
            shell.type("exit\r");
            assertThat(shell.awaitExit()).isZero();
        }
    }

    @Test
    void tabCompletesKeywordsAndNames() throws IOException {
        penstock.start("""
                setup: |
                  CREATE DATABASE sales; CREATE SCHEMA europe; CREATE TABLE orders (total INT, "Paid On" DATE);
                  CREATE STAGE inbox; CREATE PIPE loader AS COPY INTO orders FROM @inbox;
                """);
        Path script = penstock.write("script.sql", "!print sourced");
        try (Window shell = byDaemon()) {
            shell.enter("!se\tou\tc\t");
            assertThat(shell.enter("sel\t* from sa\teu\tor\to wher\ttot\t> 0 order by o.pa\t;"))
                    .contains("TOTAL,Paid On\n");
            shell.enter("use data\tsa\t;");
            assertThat(shell.enter("USE SCHEMA E\t;")).endsWith("ADMIN@SALES.EUROPE> ");
            assertThat(shell.enter("list @i\t;")).contains("name,size");
            assertThat(shell.enter("desc pipe l\t;")).contains("COPY INTO orders");
            assertThat(shell.enter("!so\t" + script.resolveSibling("scr") + "\t"))
                    .contains("sourced");

            shell.enter("CREATE TABLE fresh (a INT);");
            shell.enter("SELECT 6 * 7 FROM (SELECT COUNT(*) FROM fr\t);");
            assertThat(shell.enter("SELECT * FROM or\t\025SELECT * FROM TABLE(RESULT_SCAN(LAST_QUERY_ID()));"))
                    .contains("\n42\n");
        }
        assertThat(penstock.path(".penstock/history"))
                .content()
                .contains(
                        "select * from sales.europe.orders o where total > 0 order by o.\"Paid On\"", "SCHEMA EUROPE");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void ctrlCCancelsAndSaysHowTheStatementEnded(boolean daemon) throws IOException {
        Path rows = penstock.write("landing/0.csv", "1,one\n".repeat(1_000_000));
        for (int copy = 1; copy < 1000; copy++) {
            Files.createLink(rows.resolveSibling(copy + ".csv"), rows);
        }
        penstock.write("up/a.csv", "1,one\n");
        try (RandomAccessFile sparse =
                new RandomAccessFile(penstock.path("up/b.csv").toFile(), "rw")) {
            sparse.setLength(50_000_000_000L);
        }
        if (daemon) {
            penstock.start("");
        }
        try (Window shell =
                daemon ? byDaemon() : open("--data-dir", penstock.path("data").toString())) {
            shell.interruptAt("successfully created");
            assertThat(shell.enter("CREATE TABLE t (id INT, name TEXT);\033\rDROP TABLE t;"))
                    .contains("had finished before it could be canceled", "Nothing was run from line 2 on");

            shell.enter("CREATE STAGE s URL = 'file://" + rows.getParent() + "/';");
            assertThat(cancel(shell, "COPY INTO t FROM @s;", "\\d+ of 1,000 files, [1-9][\\d,]+ rows read"))
                    .contains("Error 000604", "SQL execution canceled.");
            assertThat(shell.enter("SELECT * FROM t;")).contains("0 rows produced");

            String put = "PUT file://" + penstock.path("up") + "/* @~ PARALLEL = 1;";
            assertThat(cancel(shell, put, "1 of 2 files, [\\d.]+ MB of 50000.0 MB"))
                    .contains("canceled. 1 of the 2 files were done.");
            assertThat(shell.enter("LIST @~;")).contains("a.csv.gz", "1 row produced");

            shell.enter(FILL);
            assertThat(cancel(shell, ENDLESS, "Running")).contains("SQL execution canceled.");

            shell.interruptAt("marked");
            assertThat(shell.enter("SELECT 'marked' AS m FROM t a, t b, t c;"))
                    .contains(daemon ? "The output was stopped after 2,000 rows" : "Error 000604")
                    .doesNotContain("produced");
        }
    }

    @Test
    void aPasswordIsAskedForAndAnEndedSessionIsTakenUpAgain() throws IOException {
        penstock.start(USERS.formatted("reader") + "setup: CREATE SCHEMA other\n");
        try (Window shell = open("--url", penstock.url().toString(), "-u", "ann", "-s", "other")) {
            assertThat(shell.enter(TOKEN)).doesNotContain(TOKEN).endsWith("ANN@MAIN.OTHER> ");
            assertThat(shell.enter("CREATE TABLE t (id INT);")).contains("Error");

            // A change to the account ends its sessions.
            penstock.configure(USERS.formatted("admin") + "setup: CREATE SCHEMA other\n");
            penstock.awaitMetric("penstock_config_reloads_total", 1);
            assertThat(shell.enter("CREATE TABLE t (id INT);"))
                    .contains("successfully created")
                    .endsWith("OTHER> ");

            penstock.stop();
            assertThat(shell.enter("SELECT * FROM t\t;")).contains("Error: ").endsWith("OTHER> ");
        }
    }

    private static String cancel(Window shell, String statement, String progress) throws IOException {
        shell.type(statement + "\r");
        shell.await(progress);
        shell.type(CTRL_C);
        return shell.awaitPrompt();
    }

    private Window byDaemon() throws IOException {
        return open("--config", penstock.config().toString());
    }

    private Window open(String... arguments) throws IOException {
        return new Window(
                Map.of("HOME", penstock.path("").toString()),
                Stream.concat(Stream.of("sql"), Stream.of(arguments)).toArray(String[]::new));
    }

    @Test
    void controlCharactersReachATerminalAsTextInEveryFormat() throws IOException {
        penstock.start("");
        String query = "SELECT 'a' || CHR(27) || '[2J' || CHR(155) || CHR(8238) AS v, ARRAY_CONSTRUCT(CHR(155)) AS j;";
        try (Window shell = byDaemon()) {
            assertThat(shell.enter(query)).contains("| a\\x1B[2J\\x9B\\u202E |");
            shell.enter("!set output_format=csv");
            assertThat(shell.enter(query)).contains("a\\x1B[2J\\x9B\\u202E,").doesNotContain("\u009B");
            shell.enter("!set output_format=json");
            assertThat(shell.enter(query)).contains("\"a\\u001B[2J\\u009B\\u202E\",\"J\":[\"\\u009B\"]");
        }
        assertThat(penstock.cli("--format", "csv", "-q", query).out()).contains("a\033[2J\u009B");
    }
}
