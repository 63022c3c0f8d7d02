package dev.penstock.service.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Bucket;
import dev.penstock.service.fixture.Command;
import dev.penstock.service.fixture.DaemonTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckTest extends DaemonTest {
    private static final String MISTAKEN = """
            memory: lots
            max-record-size: 128m
            listeners:
              a: {type: sqs, queue-ur: 'http://127.0.0.1:1/q', decode-eventbridge-keys: perhaps}
              b: {type: kafka, topics: t}
            setup: |
              CREATE TABLE bad (id INTT);
              CREATE TABLE alike LIKE bad;
              CREATE TABEL typo (id INT);
              CREATE TABLE good (id INT);
              CREATE STAGE s URL = 'file://landing/';
              CREATE STAGE secret URL = 's3://bucket/'
                CREDENTIALS = (AWS_KEY_ID = '${KEY}' AWS_SECRET_KEY = '${SECRET}');
              CREATE FILE FORMAT f TYPE = CSV SKIP_HEADERS = 1;
            pipes:
              one: {copy: COPY INTO alike FROM @s, backfill: maybe}
              two: {copy: COPY INTO typo FROM @s}
              three: {copy: COPY INTO good FROM @secret}
              four: {copy: COPY INTO good FROM @s FILE_FORMAT = (FORMAT_NAME = f)}
              five: {copy: COPY INTO nothing FROM @s}
              six: {cpy: COPY INTO good FROM @s}
            """;

    @Test
    void checkAndStartReportEveryMistakeAndNoneThatFollowsFromAnother() throws IOException {
        penstock.configure(MISTAKEN);

        Command check = run("check");
        assertThat(check.status()).isOne();
        assertThat(places(check)).containsExactly(1, 4, 4, 5, 7, 9, 13, 13, 14, 16, 20, 21);
        assertThat(run("serve")).isEqualTo(check);
        assertThat(penstock.path("data")).doesNotExist();
    }

    @ParameterizedTest(name = "{0}")
    @ValueSource(
            strings = {
                "setup-files: [lost.sql]",
                "setpu: CREATE TABLE t (id INT); CREATE STAGE s",
                "setup: CREATE TABLE t (id INT COMMENT 'open); CREATE STAGE s",
                "setup: CREATE TABLE t (id INT) CREATE STAGE s",
                "setup: CREATE TABLE ${TABLE} (id INT); CREATE STAGE s",
                "setup: CREATE TABLE t (id INT); CREATE STAGE s; CREATE SCHEMA raw NO = 1; CREATE TABLE t (id INT)",
                "setup: CREATE TABLE t (id INT); CREATE STAGE s URL = 'file://in/'\nlocal-root: [in]",
                "data-dir: ${DATA}",
            })
    void oneMistakeThatMuchDependsOnIsReportedAlone(String yaml) throws IOException {
        penstock.write("penstock.yml", yaml + "\npipes: {p: {copy: COPY INTO t FROM @s}}");

        assertThat(run("check").err()).startsWith("Error: ").hasLineCount(1);
    }

    @Test
    void aTableThatCannotBeChangedDoesNotFailThePipeThatNeedsTheChange() throws IOException {
        penstock.start(pipe(FOLDER));
        penstock.stop();
        penstock.configure(
                pipe(FOLDER).replace("name VARCHAR", "title VARCHAR").replace("INTO t", "INTO t (id, title)"));

        assertThat(places(run("check"))).containsExactly(2);
    }

    @Test
    void aConfigThatWasNeverStartedWouldCreateAllAndNothingIsCreated() throws IOException {
        penstock.configure(pipe(FOLDER));

        assertThat(run("check")).isEqualTo(new Command(0, """
                Would create table MAIN.PUBLIC.T.
                Would create stage MAIN.PUBLIC.S.
                Would create pipe MAIN.PUBLIC.P.
                %s has no mistakes.
                """.formatted(penstock.config()), ""));
        assertThat(penstock.path("").toFile().list()).containsExactlyInAnyOrder("penstock.yml", "landing");
    }

    @Test
    void itTellsTheSameBesideADaemonAndWithoutOneAndTouchesNothing() throws IOException {
        String stage = new Bucket().stage();
        penstock.start(pipe(stage) + "  old: {copy: COPY INTO t FROM @s/old/}");
        Path upload = penstock.write("data/stages/.uploads/under-way", "");
        assertThat(run("check").out()).endsWith("would change nothing in the catalog.\n");
        String next = penstock.write(
                        "next.yml",
                        "data-dir: data\n"
                                + pipe(stage, "sweep-every: 1h", "on-file-change: append")
                                        .replace("name VARCHAR", "name VARCHAR, added INT"))
                .toString();

        Command beside = Command.run(Map.of(), "", "check", "--config", next);
        assertThat(beside.out().lines())
                .containsExactlyInAnyOrder(
                        "Would change table MAIN.PUBLIC.T (columns).",
                        "Would change pipe MAIN.PUBLIC.P (on-file-change, sweep).",
                        "Would remove pipe MAIN.PUBLIC.OLD.",
                        next + " has no mistakes.");
        penstock.stop();
        List<String> before = filesOfTheDataFolder();
        assertThat(Command.run(Map.of(), "", "check", "--config", next)).isEqualTo(beside);
        assertThat(filesOfTheDataFolder()).isEqualTo(before);
        assertThat(upload).exists();
    }

    @Test
    void aClientMindsOnlyTheMistakesInWhatItNeeds() throws IOException {
        penstock.start("");
        penstock.configure(MISTAKEN + "pipe: {}");
        assertThat(run("status").status()).isZero();

        penstock.write("penstock.yml", "data-dirr: data");
        assertThat(run("status").err()).contains("Did you mean data-dir?");
    }

    private Command run(String command) {
        return Command.run(Map.of(), "", command, "--config", penstock.config().toString());
    }

    /** The line of each mistake. */
    private List<Integer> places(Command command) {
        String start = "Error: " + penstock.config() + ":";
        assertThat(command.err().lines()).allMatch(line -> line.startsWith(start));
        return command.err()
                .lines()
                .map(line -> Integer.valueOf(line.substring(start.length(), line.indexOf(':', start.length()))))
                .toList();
    }

    private List<String> filesOfTheDataFolder() throws IOException {
        try (Stream<Path> tree = Files.walk(penstock.path("data"))) {
            return tree.filter(Files::isRegularFile)
                    .map(file -> file + " " + file.toFile().length() + " "
                            + file.toFile().lastModified())
                    .sorted()
                    .toList();
        }
    }
}
