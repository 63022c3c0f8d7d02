package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Command;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.testservers.FaultyProxy;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SqlCommandTest extends DaemonTest {
    private static final String QUERY =
            "SELECT 1.50 AS n, 'a,\"é\"' AS s, '' AS e, NULL::INT AS z, TRUE AS b, '2024-01-31 01:02:03.5'::TIMESTAMP AS t";

    @Test
    void eachFormatIsTheSameByDaemonAndWithoutOne() throws IOException {
        penstock.start("");

        assertThat(Map.of("table", """
                +------+-------+---+------+------+-----------------------+
                |    N | S     | E |    Z | B    | T                     |
                +------+-------+---+------+------+-----------------------+
                | 1.50 | a,"é" |   | NULL | true | 2024-01-31 01:02:03.5 |
                +------+-------+---+------+------+-----------------------+
                """, "csv", """
                N,S,E,Z,B,T
                1.50,"a,""é""\","",,true,2024-01-31 01:02:03.5
                """, "json", """
                [{"N":1.50,"S":"a,\\"é\\"","E":"","Z":null,"B":true,"T":"2024-01-31 01:02:03.5"}]
                """).entrySet())
                .allSatisfy(format -> assertThat(bothWays("--format", format.getKey(), "-q", QUERY)
                                .out())
                        .isEqualTo(format.getValue()));
        assertThat(bothWays(
                                "--format",
                                "csv",
                                "-q",
                                "SELECT 1e20::FLOAT, 'NaN'::FLOAT, '1969-12-31 23:59:59.25Z'::TIMESTAMP_LTZ, '1969-12-31 23:59:59.25-03:30'::TIMESTAMP_TZ, '0001-01-01'::DATE, '23:59:59.5'::TIME")
                        .out())
                .endsWith("\n1.0E20,NaN,1969-12-31 23:59:59.25Z,1969-12-31 23:59:59.25-03:30,0001-01-01,23:59:59.5\n");
    }

    @Test
    void aScriptStopsAtItsFirstErrorAndGivesItsPlace() throws IOException {
        penstock.start("");

        Command script = bothWays(
                "--format", "csv", "-q", "SELECT 1 AS a;\n\nSELECT 2 AS b; SELECT * FROM nothing;\nSELECT 3 AS c");

        assertThat(script.status()).isOne();
        assertThat(script.out()).isEqualTo("A\n1\nB\n2\n");
        assertThat(script.err()).startsWith("Error 002003 (42S02) at line 3, column 30: ");
    }

    @Test
    void aScriptMayStartWithAByteOrderMarkOrAComment() throws IOException {
        penstock.start("");
        Path file = penstock.write("script.sql", "\uFEFFSELECT 1 AS a;\r\n-- The end.");
        Command expected = new Command(0, "A\n1\n", "");

        assertThat(bothWays("--format", "csv", "-f", file.toString())).isEqualTo(expected);
        assertThat(bothWays("--format", "csv", "-q", "-- A comment.\nSELECT 1 AS a"))
                .isEqualTo(expected);
        assertThat(bothWays("--format", "csv", "-q", "--query=x\nSELECT 1 AS a"))
                .isEqualTo(expected);
        assertThat(Command.run(
                        Map.of(),
                        Files.readString(file),
                        "sql",
                        "--format",
                        "csv",
                        "--config",
                        penstock.config().toString()))
                .isEqualTo(expected);
    }

    @Test
    void aLoaderMayPurgeOnlyInternalStages() throws IOException {
        penstock.start("users: {lou: {role: loader, token: token-of-the-loader}}\n" + setup(FOLDER));
        penstock.land("a.csv", "1,Ann\n");
        penstock.environment.put("PENSTOCK_TOKEN", "token-of-the-loader");
        Path file = penstock.path("landing/a.csv");

        assertThat(penstock.cli("-q", "COPY INTO t FROM @s PURGE = TRUE").err()).contains("PURGE on an external stage");
        assertThat(file).exists();
        assertThat(penstock.ids()).isEmpty();

        assertThat(penstock.cli("-q", "PUT file://" + file + " @%t; COPY INTO t PURGE = TRUE")
                        .status())
                .isZero();
        assertThat(penstock.rows("LIST @%t")).isEmpty();
        assertThat(penstock.ids()).containsExactly(1);
    }

    @Test
    void csvSaysWhenItDisarmsAFormula() {
        Command csv = local("--format", "csv", "-q", "SELECT '=1+1' AS a, '-2' AS b");

        assertThat(csv.out()).isEqualTo("A,B\n'=1+1,-2\n");
        assertThat(csv.err()).startsWith("Notice: A ' was put before 1 value");
    }

    @Test
    void aResultThatCannotBeWrittenIsAFailure() {
        PrintWriter closed = new PrintWriter(Writer.nullWriter());
        closed.close();
        StringWriter err = new StringWriter();
        Terminal terminal =
                new Terminal(new ByteArrayInputStream(new byte[0]), closed, new PrintWriter(err), Map.of(), false);

        assertThat(Main.run(
                        terminal, "sql", "--data-dir", penstock.path("local").toString(), "-q", "SHOW LOADS"))
                .isOne();
        assertThat(err.toString()).contains("could not be written in full");
    }

    @Test
    void troubleInReachingTheDaemonIsExplained() throws IOException {
        penstock.start("");
        String[] byUrl = {"sql", "--url", penstock.url().toString()};
        Map<String, String> login = Map.of("PENSTOCK_TOKEN", penstock.token());

        assertThat(Command.run(login, "SELECT 1", byUrl).status()).isZero();
        assertThat(Command.run(Map.of(), "SELECT 1", byUrl).err()).contains("needs a login");
        assertThat(Command.run(Map.of("PENSTOCK_TOKEN", "wrong"), "SELECT 1", byUrl)
                        .err())
                .contains("refused the token");
        assertThat(Command.run(
                                login,
                                "SELECT 1",
                                "sql",
                                "--data-dir",
                                penstock.path("data").toString())
                        .err())
                .contains("is in use");
        try (FaultyProxy proxy = FaultyProxy.inFrontOf(penstock.url())) {
            proxy.cutNextResponseAfter(0);
            assertThat(Command.run(
                                    login,
                                    "SELECT 1",
                                    "sql",
                                    "--url",
                                    proxy.endpoint().toString())
                            .err())
                    .contains("may or may not have run");
        }
        penstock.stop();
        assertThat(Command.run(login, "SELECT 1", byUrl).err()).contains("No daemon answers at");
    }

    private Command bothWays(String... arguments) {
        Command byDaemon = penstock.cli(arguments);
        assertThat(local(arguments)).isEqualTo(byDaemon);
        return byDaemon;
    }

    private Command local(String... arguments) {
        return Command.run(
                Map.of(),
                "",
                Stream.concat(
                                Stream.of(
                                        "sql",
                                        "--data-dir",
                                        penstock.path("local").toString()),
                                Stream.of(arguments))
                        .toArray(String[]::new));
    }
}
