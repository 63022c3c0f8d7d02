package dev.penstock.service.cluster;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.service.config.ConfigFile;
import dev.penstock.service.fixture.Bucket;
import dev.penstock.service.fixture.Command;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.service.fixture.EventQueue;
import dev.penstock.service.fixture.Penstock;
import dev.penstock.service.fixture.Reply;
import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Task;
import dev.penstock.store.location.StoreSite;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.tasks.RunEnd;
import dev.penstock.store.tasks.TaskRun;
import dev.penstock.store.tasks.TaskSnapshot;
import dev.penstock.store.tasks.TaskState;
import dev.penstock.testservers.FaultyProxy;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterTest extends DaemonTest {
    private static final String WIDER = "setup: |\n  CREATE TABLE t (id INT, name VARCHAR, extra INT);\n";

    private final SharedStore shared = new SharedStore();
    private final Bucket landing = new Bucket();

    @AutoClose
    private Penstock other;

    @BeforeEach
    void makeOther(@TempDir Path folder) throws IOException {
        other = new Penstock(folder.toRealPath());
    }

    @Test
    void whatOneNodeDefinesOrStagesAnotherUsesAtOnce() throws IOException {
        EventQueue queue = new EventQueue();
        penstock.start(shared.both);
        other.start(shared.both + "listeners:\n" + queue.listener());

        penstock.rows("CREATE TABLE t (id INT, name VARCHAR)");
        penstock.rows("CREATE STAGE s " + landing.stage());
        landing.put("older.csv", "1,a\n");
        landing.letFilesAge();
        penstock.rows("CREATE PIPE p AUTO_INGEST = TRUE SWEEP_EVERY = 'off' AS COPY INTO t FROM @s");
        queue.announce(landing, "older.csv");
        penstock.awaitIds(1);

        penstock.send(penstock.loggedIn("/api/v2/stage-files/content?location=@%25t/b.csv")
                .PUT(BodyPublishers.ofString("2,b\n")));
        other.rows("COPY INTO t");
        penstock.rows("COPY INTO t");
        assertThat(penstock.ids()).isEqualTo(other.ids()).containsExactly(1, 2);
        assertThat(other.rows("SHOW SEGMENTS IN TABLE t", "path"))
                .allMatch(path -> path.startsWith("s3://" + shared.bucket.name + "/lake/tables/"));
        assertThat(penstock.path("data").toFile().list())
                .doesNotContain("catalog.db", "tables", "stages", "secret.key");
    }

    @Test
    void eachRunOfATaskIsOneNodesAndAnotherTakesOverFromOneThatIsGone() throws Exception {
        String config = shared.both + """
     setup: |
       CREATE TABLE raw (id INT);
       CREATE TABLE t (id INT);
       CREATE TABLE passes (n INT);
       CREATE STREAM changes ON TABLE raw;
     tasks:
       k: {when: SYSTEM$STREAM_HAS_DATA('changes'), sql: INSERT INTO t SELECT id FROM changes}
       later: {after: k, sql: INSERT INTO passes VALUES (1)}
     """;
        penstock.start(config);
        other.start(config);
        for (int id = 1; id <= 6; id++) {
            (id % 2 == 0 ? penstock : other).rows("INSERT INTO raw VALUES (" + id + ")");
        }
        penstock.awaitIds(1, 2, 3, 4, 5, 6);
        eventually(() -> {
            String passes = other.rows("SELECT count(*) FROM passes").get(0);
            assertThat(
                            other.rows(
                                    "SELECT name, state, count(*) FROM TABLE(INFORMATION_SCHEMA.TASK_HISTORY()) GROUP BY ALL ORDER BY 1"))
                    .containsExactly("K SUCCEEDED " + passes, "LATER SUCCEEDED " + passes);
        });

        // A store that sends no heartbeat stands for a node that has frozen in the middle of a run.
        other.stop();
        penstock.rows("CREATE TASK waits AS DELETE FROM t WHERE id > 1");
        try (TableStore frozen = TableStore.open(StoreSite.open(
                ConfigFile.open(other.config(), other.environment).store()))) {
            penstock.stop();
            TaskSnapshot snapshot = frozen.tasks().snapshot();
            Task task = snapshot.definitions()
                    .find(Task.class, Namespace.DEFAULT.schemaName().child("WAITS"))
                    .orElseThrow();
            frozen.tasks().reschedule(snapshot.stateOf(task), "0 ", null);
            TaskState state = frozen.tasks().snapshot().stateOf(task);
            TaskRun run = new TaskRun(
                    task.id(),
                    task.name(),
                    "q",
                    "q",
                    task.body(),
                    null,
                    TaskRun.Cause.EXECUTE_TASK,
                    1,
                    snapshot.now(),
                    null,
                    null,
                    TaskRun.Outcome.of(TaskRun.State.EXECUTING));
            assertThat(frozen.tasks().claim(snapshot, state, run)).isTrue();
            assertThat(frozen.tasks().claim(snapshot, state, run))
                    .as("A second claim from the same reading")
                    .isFalse();

            penstock.start();
            penstock.rows("EXECUTE TASK waits");
            penstock.awaitIds(1);
            assertThat(penstock.rows("SELECT state FROM TABLE(INFORMATION_SCHEMA.TASK_HISTORY(TASK_NAME => 'waits'))"))
                    .containsExactly("SUCCEEDED", "CANCELLED");
            RunEnd late = new RunEnd(
                    TaskRun.Outcome.of(TaskRun.State.SUCCEEDED), 0, Duration.ZERO, null, List.of(), List.of());
            assertThat(frozen.begin().commit("q", frozen.tasks().ending(run, late)))
                    .isInstanceOf(CommitResult.Rejected.class);
        }
    }

    @Test
    void anUploadToABucketIsWholeWhereverItsLastPartEnds() throws IOException {
        penstock.start(shared.warehouse);
        for (int size : List.of(0, 8 << 20, (8 << 20) + 1)) {
            String path = "/api/v2/stage-files/content?location=@~/" + size;
            String content = "0123456789".repeat(1 << 20).substring(0, size);

            assertThat(penstock.send(penstock.loggedIn(path).PUT(BodyPublishers.ofString(content)))
                            .status())
                    .isEqualTo(201);
            assertThat(penstock.send(penstock.loggedIn(path)).body().equals(content))
                    .isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void ofTwoNodesThatTakeOneNameAtOnceOneRefusesIt(boolean inFolder, @TempDir Path lake) throws IOException {
        String config = inFolder ? shared.catalog + "warehouse: {url: '" + lake.toUri() + "'}\n" : shared.both;
        penstock.start(config);
        other.start(config);
        for (int round = 0; round < 15; round++) {
            String path = "/api/v2/stage-files/content?location=@~/" + round;
            HttpRequest.Builder rival = other.loggedIn(path).PUT(BodyPublishers.ofString("second"));
            HttpRequest.Builder own = penstock.loggedIn(path).PUT(BodyPublishers.ofString("first"));

            CompletableFuture<Reply> second = CompletableFuture.supplyAsync(() -> other.send(rival));
            int first = penstock.send(own).status();

            assertThat(List.of(first, second.join().status())).containsExactlyInAnyOrder(201, 409);
            assertThat(other.send(other.loggedIn(path)).body()).isEqualTo(first == 201 ? "first" : "second");
        }
    }

    @Test
    void oneNodeSweepsAndAllReportItsTroubleUntilAnotherTakesOver() throws IOException {
        try (FaultyProxy proxy = landing.proxy()) {
            String config = shared.both + pipe(landing.stage("", proxy.endpoint()), "sweep-every: 100ms");
            penstock.start(config);
            other.start(config);
            landing.put("a.csv", "1,a\n");
            other.awaitIds(1);
            assertThat(List.of(penstock.metric("penstock_caretaker"), other.metric("penstock_caretaker")))
                    .containsExactly(1.0, 0.0);
            assertThat(other.metric("penstock_sweep_found_files_total" + P)).isZero();
            assertThat(other.metric("penstock_nodes")).isEqualTo(2);

            proxy.refuseConnections();
            eventually(
                    () -> assertThat(other.rows("SHOW PIPE STATUS", "state")).containsExactly("STALLED_STAGE_ERROR"));
            penstock.stop();
            proxy.acceptConnections();
            landing.put("b.csv", "2,b\n");

            other.awaitIds(1, 2);
            eventually(() -> assertThat(other.rows("SHOW PIPE STATUS", "state")).containsExactly("RUNNING"));
        }
    }

    @Test
    void anOldNodeThatRestartsUndoesNothingAndARollbackAppliesOnceItIsComplete() throws IOException {
        String old = shared.both + pipe(landing.stage());
        String next = old + "  q:\n    copy: COPY INTO t FROM @s/q/\n";
        penstock.start(old);
        other.start(next);

        penstock.start(old);
        assertThat(penstock.rows("SHOW PIPES", "name")).containsExactly("P", "Q");
        penstock.awaitMetric("penstock_config_superseded", 1);

        other.stop();
        eventually(() -> assertThat(penstock.rows("SHOW PIPES", "name")).containsExactly("P"));
        penstock.awaitMetric("penstock_config_superseded", 0);
    }

    @Test
    void anOldNodeStartsThoughItsConfigNoLongerFitsTheTable() throws IOException {
        String old = shared.both + WIDER.replace(", extra INT", "");
        penstock.start(old);
        other.start(shared.both + WIDER);

        penstock.start(old);

        assertThat(penstock.rows("DESC TABLE t", "name")).containsExactly("ID", "NAME", "EXTRA");
    }

    @Test
    void aVacuumOnOneNodeErasesTheResultsThatAnotherKeeps() throws IOException {
        penstock.start(shared.both);
        other.start(shared.both);
        penstock.rows("CREATE TABLE t AS SELECT 1 AS id");
        String scan = "SELECT * FROM TABLE(RESULT_SCAN('"
                + other.sql("SELECT * FROM t").json().path("statementHandle").asText() + "'))";
        assertThat(other.rows(scan)).containsExactly("1");

        penstock.rows("DELETE FROM t");
        penstock.rows("VACUUM t");

        eventually(() -> assertThat(other.refusal(scan)).contains("is not kept"));
        assertThat(shared.keys("tables/")).isEmpty();
    }

    @Test
    void metricsComeInTimeWhileTheCatalogIsAwayAndLoadingGoesOnWhenItIsBack() throws IOException {
        String server = shared.catalog.replaceAll("(?s).*//([0-9.:]+)/.*", "$1");
        // By an event, since a sweep that had to wait for the catalog rests ten times as long.
        EventQueue queue = new EventQueue();
        try (FaultyProxy proxy = FaultyProxy.inFrontOf(server)) {
            penstock.start(shared.both.replace(server, proxy.address()) + "listeners:\n" + queue.listener()
                    + pipe(landing.stage()));
            proxy.refuseConnections();
            landing.put("a.csv", "1,a\n");
            queue.announce(landing, "a.csv");

            assertThat(penstock.send(penstock.request("/metrics").timeout(Duration.ofSeconds(9)))
                            .body())
                    .contains("penstock_catalog_up 0");
            proxy.acceptConnections();

            penstock.awaitIds(1);
            penstock.awaitMetric("penstock_catalog_up", 1);
            penstock.stop();
        }
    }

    @Test
    void aCatalogAndAWarehouseThatDoNotBelongTogetherAreRefused() throws IOException {
        SharedStore unrelated = new SharedStore();
        penstock.start(shared.both);

        assertThatThrownBy(() -> other.start(unrelated.catalog + shared.warehouse))
                .hasMessageContaining("belongs to another catalog");
        assertThatThrownBy(() -> other.start(shared.catalog + unrelated.warehouse))
                .hasMessageContaining("Set warehouse to what it was");
        assertThatThrownBy(() -> other.start(shared.catalog)).hasMessageContaining("Set warehouse, in the config");
        assertThatThrownBy(() -> penstock.start("")).hasMessageContaining("belongs to a catalog on PostgreSQL");
    }

    @Test
    void aWarehouseThatHoldsSomeonesFilesIsRefusedAndLeftAlone() throws IOException {
        Path theirs = penstock.write("lake/stages/raw/mine.csv", "1,a");

        assertThatThrownBy(() -> penstock.start("warehouse: {url: 'file://lake'}"))
                .hasMessageContaining("Name an empty place");
        assertThat(theirs).hasContent("1,a");
    }

    @Test
    void anEventForANameTooLongToIndexHoldsUpNoOther() throws IOException {
        penstock.start(shared.both + pipe(FOLDER, "sweep-every: off"));
        penstock.land("a.csv", "1,a\n");
        penstock.awaitIds(1);

        penstock.land(
                Stream.generate(() -> UUID.randomUUID().toString()).limit(90).collect(Collectors.joining("/")),
                "9,z\n");
        penstock.land("b.csv", "2,b\n");

        penstock.awaitIds(1, 2);
        eventually(() -> assertThat(penstock.rows("SHOW UNREADABLE MESSAGES"))
                .anyMatch(message -> message.contains("over 2000 bytes")));
    }

    @Test
    void checkComparesWithTheSharedCatalogUnlessItIsOffline() throws IOException {
        String config = shared.both + setup(landing.stage());
        other.configure(config);
        assertThat(check().out()).contains("Would create table");

        penstock.start(config);

        assertThat(check().out()).contains("would change nothing");
        assertThat(check("--offline").out()).contains("Would create table");
        assertThat(other.path("data")).doesNotExist();
    }

    @Test
    void mistakesInTheTwoKeysAreNamedAndNoPasswordIsShown() throws IOException {
        other.configure("catalog: {url: 'postgres://me:hidden@127.0.0.1/db', lease-term: 1s}\nwarehouse: {url: lake}");

        assertThat(check().err())
                .contains("jdbc:postgresql://host:port/database", "at least 3s", "s3://bucket/path/")
                .doesNotContain("hidden");
    }

    private Command check(String... options) {
        return Command.run(
                Map.of(),
                "",
                Stream.concat(Stream.of("check", "--config", other.config().toString()), Stream.of(options))
                        .toArray(String[]::new));
    }
}
