package dev.penstock.service.daemon;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Bucket;
import dev.penstock.service.fixture.Command;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.service.fixture.EventQueue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReloadTest extends DaemonTest {
    private static final String RELOADS = "penstock_config_reloads_total";
    private static final String REFUSED = "penstock_config_refused";
    private static final String RESTART_NEEDED = "penstock_config_restart_needed";
    private static final String HEAD = "server: {port: 0}\ndata-dir: data\nlocal-roots: [landing]\n";

    @Test
    void anEditIsAppliedHoweverItIsSaved() throws IOException {
        String config = HEAD + "setup-files: [schema.sql]\nsetup: CREATE TABLE %s (id INT)\n";
        penstock.write("schema.sql", "CREATE TABLE first (id INT);\n");
        penstock.write("..1/penstock.yml", config.formatted("original"));
        Files.createSymbolicLink(penstock.path("..data"), Path.of("..1"));
        Files.createSymbolicLink(penstock.config(), Path.of("..data/penstock.yml"));
        penstock.start();

        // As Kubernetes updates a ConfigMap.
        penstock.write("..2/penstock.yml", config.formatted("swapped"));
        Files.move(
                Files.createSymbolicLink(penstock.path("..new"), Path.of("..2")),
                penstock.path("..data"),
                StandardCopyOption.ATOMIC_MOVE);
        awaitLog("Created table MAIN.PUBLIC.SWAPPED.");

        Files.move(
                penstock.write("new.yml", config.formatted("renamed")),
                penstock.config(),
                StandardCopyOption.ATOMIC_MOVE);
        awaitLog("Created table MAIN.PUBLIC.RENAMED.");

        // Neither its size nor its date gives this one away.
        Path schema = penstock.path("schema.sql");
        FileTime before = Files.getLastModifiedTime(schema);
        Files.setLastModifiedTime(Files.writeString(schema, "CREATE TABLE other (id INT);\n"), before);
        awaitLog("Created table MAIN.PUBLIC.OTHER.");
        assertThat(penstock.rows("SELECT count(*) FROM swapped, renamed, other"))
                .containsExactly("0");
    }

    @Test
    void aBadEditChangesNothingAndShowsUntilItIsMended() throws IOException {
        penstock.start(pipe(FOLDER));
        String good = pipe(FOLDER).replace("CREATE STAGE", "CREATE TABLE u (id INT); CREATE STAGE");
        penstock.configure(good.replace("name VARCHAR", "name DATE") + "  q: {copy: COPY INTO u FROM @nowhere}\n");

        penstock.awaitMetric(REFUSED, 1);
        assertThat(penstock.log())
                .contains(
                        "penstock.yml:2: Table MAIN.PUBLIC.T cannot be changed so",
                        "penstock.yml:7: Stage 'MAIN.PUBLIC.NOWHERE' does not exist.");
        assertThat(penstock.sql("SELECT * FROM u").message()).contains("does not exist");
        penstock.land("a.csv", "1,a");
        penstock.awaitIds(1);

        penstock.configure(good);
        penstock.awaitMetric(REFUSED, 0);
        assertThat(penstock.rows("SELECT * FROM u")).isEmpty();
    }

    @Test
    void aFileThatIsEmptyOrHalfWrittenRemovesNoPipe() throws IOException {
        String whole = HEAD + pipe(FOLDER).replace("@s", "@s/today/");
        penstock.write("penstock.yml", whole);
        penstock.start();

        penstock.write("penstock.yml", "");
        awaitLog("The file has become empty");
        penstock.write("penstock.yml", whole.substring(0, whole.indexOf("day/")));
        awaitLog("penstock.yml:9: The file breaks off in this line");
        penstock.write("penstock.yml", whole.substring(0, whole.indexOf("pipes:")));
        awaitLog("may be half written");
        penstock.write("penstock.yml", whole);

        penstock.awaitMetric(RELOADS, 1);
        assertThat(penstock.log()).doesNotContain("Removed", "Changed");
        assertThat(penstock.metric(REFUSED)).isZero();
    }

    @Test
    void aKeyThatNeedsARestartSaysSoAndTheRestIsApplied() throws IOException {
        penstock.start(setup(FOLDER));

        reload(pipe(FOLDER) + "memory: 2g\ntime-zone: Europe/Paris\nquery-timeout: 600s");
        assertThat(penstock.log()).contains("Restart to apply the change of memory, time-zone.", "Created pipe");
        assertThat(penstock.metric(RESTART_NEEDED)).isOne();

        reload(pipe(FOLDER) + "memory: 1024m");
        assertThat(penstock.metric(RESTART_NEEDED)).isZero();
    }

    @Test
    void aPipeThatIsEditedWhileFilesArriveLoadsEachOnce() throws IOException {
        penstock.start(pipe(FOLDER, "backfill: true", "pattern: '[0-9]+[.]csv'"));
        Arrivals arrivals = new Arrivals(penstock);
        try (arrivals) {
            eventually(() -> assertThat(penstock.ids()).isNotEmpty());
            reload(pipe(FOLDER, "pattern: '.*'", "sweep-every: off"));
            reload(pipe(FOLDER)
                    .replace("name VARCHAR", "name VARCHAR, added INT")
                    .replace("INTO t", "INTO t (id, name)"));
            arrivals.awaitMore(10);
        }

        penstock.awaitIds(arrivals.ids());
        assertThat(penstock.rows("SHOW LOADS IN PIPE p LIMIT 100000", "status"))
                .hasSameSizeAs(arrivals.ids())
                .containsOnly("LOADED");
        assertThat(penstock.log()).contains("Changed pipe", "Changed table");
    }

    @Test
    void aPauseOutlivesAReload() throws IOException {
        penstock.start(pipe(FOLDER));
        penstock.rows("ALTER PIPE p SET PIPE_EXECUTION_PAUSED = TRUE");
        penstock.land("a.csv", "1,a");

        reload(pipe(FOLDER, "on-file-change: append"));
        penstock.awaitLoads("a.csv QUEUED");
        Command status = Command.run(
                Map.of(),
                "",
                "status",
                "--format",
                "csv",
                "--config",
                penstock.config().toString());
        assertThat(status.status()).isZero();
        assertThat(status.out().lines()).hasSize(2).last().asString().startsWith("MAIN.PUBLIC.P,PAUSED,1,0,0,");

        penstock.rows("ALTER PIPE p SET PIPE_EXECUTION_PAUSED = FALSE");
        penstock.awaitIds(1);
    }

    @Test
    void listenersAreAddedChangedAndRemovedLiveAndSoIsAPipe() throws IOException {
        Bucket bucket = new Bucket();
        EventQueue first = new EventQueue();
        EventQueue second = new EventQueue();
        String piped = pipe(bucket.stage(), "sweep-every: off");
        penstock.start(piped);

        reload(piped + "listeners:\n" + first.listener());
        bucket.put("a.csv", "1,a");
        first.announce(bucket, "a.csv");
        first.awaitAllAcknowledged();

        reload(piped + "listeners:\n" + second.listener());
        bucket.put("b.csv", "2,b");
        second.announce(bucket, "b.csv");
        penstock.awaitIds(1, 2);
        assertThat(penstock.metric("penstock_listener_up{listener='queue'}")).isOne();
        assertThat(penstock.log()).as("the stage has credentials").doesNotContain("Changed");

        reload(setup(bucket.stage()));
        assertThat(penstock.log()).contains("Removed pipe MAIN.PUBLIC.P.");
        assertThat(penstock.metric("penstock_listener_up{listener='queue'}")).isNaN();
        assertThat(penstock.rows("SHOW LOADS IN PIPE p")).hasSize(2);
    }

    private void reload(String yaml) throws IOException {
        double before = penstock.metric(RELOADS);
        penstock.configure(yaml);
        penstock.awaitMetric(RELOADS, before + 1);
    }

    private void awaitLog(String text) {
        eventually(() -> assertThat(penstock.log()).contains(text));
    }
}
