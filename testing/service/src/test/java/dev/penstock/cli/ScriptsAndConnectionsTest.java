package dev.penstock.cli;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Command;
import dev.penstock.service.fixture.DaemonTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptsAndConnectionsTest extends DaemonTest {
    private static final String TOKEN = "the-token-of-ann";

    @Test
    void variablesAreSubstitutedOnceOneIsDefined() throws IOException {
        penstock.start("");

        assertThat(values("-q", "SELECT 'a&b&&c'").out()).isEqualTo("a&b&&c\n");
        assertThat(values("-D", "n=$1=&x", "-q", "-- R&D\nSELECT '&N &{n}s a&&b & c'")
                        .out())
                .isEqualTo("$1=&x $1=&xs a&b & c\n");
        assertThat(values("-q", "SELECT '&n';\n!define n = 5;\nSELECT &n;\n!set variable_substitution=False\n!print &n")
                        .out())
                .isEqualTo("&n\n5\n&n\n");
        assertThat(values("-D", "n=O''Brien", "-D", "list='a','b'", "-q", "SELECT '&n', &list")
                        .out())
                .isEqualTo("O'Brien,a,b\n");
        for (String escaping : List.of("x' || 'y", "x\\", "x' --")) {
            assertThat(values("-D", "n=" + escaping, "-q", "SELECT '&n'").err())
                    .contains("column 8", "would end the quotes");
        }
        assertThat(values("-o", "variable_substitution=true", "-q", "SELECT '&n'")
                        .err())
                .contains("Variable n is not defined");
        assertThat(values("-D", "hunter2", "-q", "SELECT 1").err())
                .contains("name=value")
                .doesNotContain("hunter2");
    }

    @Test
    void commandsStandBetweenStatements() throws IOException {
        penstock.start("");
        Path inner = penstock.write("inner.sql", "!print it's 😀\nSELECT 1\n!= 2; SELECT nothing;\nSELECT 3");
        Path loop = penstock.write("loop.sql", "!source " + penstock.path("loop.sql"));

        Command sourced = values("-q", "!source " + inner + "\nSELECT 4");
        assertThat(sourced.status()).isOne();
        assertThat(sourced.out()).isEqualTo("it's 😀\ntrue\n");
        assertThat(sourced.err()).contains("at line 3, column 14 of " + inner);

        Command goingOn = values("-o", "exit_on_error=false", "-q", "!load " + inner + "\nSELECT 4;\n!exit\nSELECT 5");
        assertThat(goingOn.status()).isOne();
        assertThat(goingOn.out()).endsWith("true\n3\n4\n");

        assertThat(values("-q", "!set exit_on_error=false\nDROP TABLE absent;\n!set exit_on_error=true\nSELECT 6")
                        .out())
                .endsWith("6\n");

        Command timed = values("-q", "!set timing=true\n!set output_format=json\nSELECT '\n!exit' AS a");
        assertThat(timed.out()).isEqualTo("[{\"A\":\"\\n!exit\"}]\n");
        assertThat(timed.err()).matches("1 row produced in [0-9.]+ s\\.\n");

        assertThat(values("-D", "a=b", "-q", "!help\n!options\n!vars").out())
                .contains("!source FILE", "header,false", "a,b");
        assertThat(values("-f", loop.toString()).err()).contains("20 files deep");
        assertThat(values("-q", "!spool x").err()).contains("There is no command !spool");
        assertThat(values("-q", "!set output_format=xml").err()).contains("one of table, psql, csv, json");
        assertThat(values("-o", "quiet=true", "-q", "SELECT 1").err()).contains("There is no option quiet");
        assertThat(values("-v").out()).startsWith("Penstock ");
    }

    @Test
    void aNamedConnectionLogsInByPasswordTokenOrKey() throws IOException, GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        KeyPair pair = generator.generateKeyPair();
        penstock.write(
                ".penstock/ann.p8",
                "-----BEGIN PRIVATE KEY-----\n"
                        + Base64.getMimeEncoder()
                                .encodeToString(pair.getPrivate().getEncoded()) + "\n-----END PRIVATE KEY-----\n");
        penstock.start("""
                users: {ann: {role: reader, token: %s, public-key: '%s'}}
                setup: CREATE DATABASE sales; CREATE SCHEMA europe; CREATE TABLE orders (id INT)
                """.formatted(
                TOKEN, Base64.getEncoder().encodeToString(pair.getPublic().getEncoded())));
        String shared = "url = " + penstock.url() + "\ndbname = sales\nschemaname = europe\n";
        connections("# Mine.\n[connections.password]\nusername = ann\npassword = \"" + TOKEN + "\"\n" + shared
                + "[connections.token]\ntoken = " + TOKEN + "\n" + shared
                + "[connections.key]\nusername = ann\nprivate_key_path = ann.p8\n" + shared);

        for (String name : List.of("password", "token", "key")) {
            assertThat(named(name).out()).as(name).contains("| ID |");
        }
        assertThat(named("key", "-s", "public").err()).contains("SALES.PUBLIC.ORDERS");
        assertThat(named("key", "-d", "nothing").err()).startsWith("Error: Database 'NOTHING' does not exist");
        assertThat(named("password", "-u", "bob").err()).contains("Set PENSTOCK_PASSWORD");
        assertThat(named("other").err()).contains("It has key, password, token.");
        assertThat(Command.run(
                                Map.of("PENSTOCK_PASSWORD", TOKEN),
                                "",
                                "status",
                                "--url",
                                penstock.url().toString(),
                                "-u",
                                "ann")
                        .status())
                .isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            accountname = hunter2               | config:3: Unknown key accountname
            hunter2                             | config:3: Expected
            url = hunter2                       | url is stated twice
            password = hunter2                  | needs a username
            password = hunter2\\ntoken = hunter2 | only one of
            username = a\\nprivate_key_path = config | does not hold an RSA private key
            token = hunter2\\nca_file = config   | does not hold certificates
            """)
    void aMistakeInAConnectionIsNamedWithoutItsValue(String lines, String message) throws IOException {
        connections("[connections.c]\nurl = https://127.0.0.1:1\n" + lines.replace("\\n", "\n"));

        Command refused = named("c");

        assertThat(refused.status()).isOne();
        assertThat(refused.err()).contains(message).doesNotContain("hunter2");
    }

    @Test
    void aSecretThatOthersMayReadIsRefused() throws IOException {
        Files.setPosixFilePermissions(
                connections("[connections.c]\ntoken = hunter2"), PosixFilePermissions.fromString("rw-r--r--"));

        assertThat(named("c").err()).contains("chmod 600");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void sigintCancelsAScriptWhichLoadsNeitherJLineNorAMapper() throws IOException, InterruptedException {
        penstock.start(setup(""));
        penstock.rows(ShellTest.FILL);
        Path classes = penstock.path("classes");
        Path output = penstock.path("output");
        // A build that runs in the background would pass SIGINT on as ignored.
        Process client = new ProcessBuilder(
                        "env",
                        "--default-signal=INT",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Xlog:class+load:file=" + classes,
                        "-Dpenstock.watched=true",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "sql",
                        "--config",
                        penstock.config().toString(),
                        "-q",
                        ShellTest.ENDLESS + "DROP TABLE t")
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            eventually(() -> assertThat(output).content().contains("Running"));
            new ProcessBuilder("sh", "-c", "kill -INT " + client.pid()).start().waitFor();

            assertThat(client.onExit().orTimeout(45, TimeUnit.SECONDS).join().exitValue())
                    .isEqualTo(130);
        } finally {
            client.destroyForcibly();
        }
        assertThat(output).content().contains("SQL execution canceled.");
        assertThat(penstock.ids()).hasSize(30);
        assertThat(classes).content().contains("ReplyReader").doesNotContain("org.jline", "jackson.databind");
    }

    private Command values(String... arguments) {
        return penstock.cli(Stream.concat(Stream.of("--format", "csv", "-o", "header=false"), Stream.of(arguments))
                .toArray(String[]::new));
    }

    private Path connections(String text) throws IOException {
        return Files.setPosixFilePermissions(
                penstock.write(".penstock/config", text), PosixFilePermissions.fromString("rw-------"));
    }

    private Command named(String connection, String... arguments) {
        return Command.run(
                Map.of("HOME", penstock.path("").toString()),
                "SELECT * FROM orders",
                Stream.concat(Stream.of("sql", "-c", connection), Stream.of(arguments))
                        .toArray(String[]::new));
    }
}
