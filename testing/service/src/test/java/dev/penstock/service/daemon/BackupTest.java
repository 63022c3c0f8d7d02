package dev.penstock.service.daemon;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.service.fixture.Bucket;
import dev.penstock.service.fixture.Command;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.store.backup.Backup;
import dev.penstock.store.location.StoreSettings;
import dev.penstock.store.tables.ReadOnlyStore;
import dev.penstock.store.verify.Verifier;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;

class BackupTest extends DaemonTest {
    private static final int BACKUPS = 4;

    @Test
    void backupsTakenUnderLoadAreSoundAndLaterFilesLoadOnceAfterARestore() throws Exception {
        penstock.start(pipe(FOLDER, "backfill: true"));
        penstock.rows("CREATE TABLE churn (id INT)");
        AtomicBoolean churning = new AtomicBoolean(true);
        FutureTask<Void> churn = new FutureTask<>(() -> churn(churning));
        new Thread(churn, "churn").start();
        Arrivals arrivals = new Arrivals(penstock);
        try (arrivals) {
            eventually(() -> assertThat(penstock.ids()).isNotEmpty());
            for (int backup = 1; backup <= BACKUPS; backup++) {
                assertThat(backUpTo("backup" + backup).err()).isEmpty();
                assertThat(verify("backup" + backup).out()).endsWith(": 0 faults.\n");
                assertThat(verify("data").out()).endsWith(": 0 faults.\n");
            }
            arrivals.awaitMore(20);
        } finally {
            churning.set(false);
        }
        churn.get();
        penstock.awaitIds(arrivals.ids());

        restore("backup" + BACKUPS / 2);
        assertThat(Integer.parseInt(local("data", "SELECT count(*) FROM t"))).isBetween(1, arrivals.ids().length - 20);
        penstock.start();
        penstock.awaitIds(arrivals.ids());
        assertThat(penstock.rows("SHOW LOADS IN PIPE p LIMIT 100000", "status"))
                .hasSameSizeAs(arrivals.ids())
                .containsOnly("LOADED");
        assertThat(verify("data").status()).isZero();
    }

    @Test
    void aSegmentThatIsDeletedJustBeforeItIsReadSpoilsNoBackupAndRaisesNoAlarm() throws IOException {
        penstock.start("");
        penstock.rows("CREATE TABLE t DATA_RETENTION_TIME_IN_DAYS = 0 AS SELECT 0 AS id");
        StoreSettings settings = StoreSettings.in(penstock.path("data"));
        try (ReadOnlyStore store = ReadOnlyStore.open(settings)) {
            assertThat(Verifier.verify(outrun(store, 1), fault -> {}).problems())
                    .isZero();
            Backup.take(outrun(store, 3), settings, penstock.path("backup"));
        }

        assertThat(verify("backup").out()).startsWith("Checked 1 segment ").endsWith(": 0 faults.\n");
        assertThat(local("backup", "SELECT id FROM t")).isEqualTo("4");
    }

    @Test
    void aBackupIsPrivateAndHasTheStagedFilesAndTheKeyToTheCredentials() throws IOException {
        Bucket bucket = new Bucket();
        bucket.put("b.csv", "2,b");
        penstock.start("");
        penstock.cli(
                "-q",
                "CREATE TABLE t (id INT, name VARCHAR); INSERT INTO t VALUES (0, ''); CREATE STAGE s %s; PUT file://%s @~/in/"
                        .formatted(bucket.stage(), penstock.write("a.csv", "1,a")));
        penstock.write("data/stages/.uploads/half", "");

        assertThat(backUpTo("backup").out())
                .startsWith("The backup in " + penstock.path("backup") + " is whole: 1 segment");
        try (Stream<Path> tree = Files.walk(penstock.path("backup"))) {
            assertThat(tree)
                    .allSatisfy(entry -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(entry)))
                            .endsWith("------"))
                    .noneMatch(entry -> entry.endsWith(".uploads"));
        }

        restore("backup");
        penstock.start();
        penstock.rows("COPY INTO t FROM @~/in/");
        penstock.rows("COPY INTO t FROM @s");
        assertThat(penstock.ids()).containsExactly(0, 1, 2);
    }

    @Test
    void aBackupThatFailedIsRefusedByAllThatWouldUseIt() throws IOException {
        local("data", "CREATE TABLE t AS SELECT 1 AS id");
        try (Stream<Path> tree = Files.walk(penstock.path("data/tables"))) {
            Files.writeString(tree.filter(Files::isRegularFile).findAny().orElseThrow(), "?");
        }

        Command backup = backUpTo("backup");
        assertThat(backup.status()).isOne();
        assertThat(backup.err()).contains("is unfinished and of no use", "has 1 bytes instead of");
        String config = penstock.write("restored.yml", "data-dir: backup\nserver: {port: 0}")
                .toString();
        assertThat(List.of("serve", "verify", "check"))
                .allSatisfy(command -> assertThat(Command.run(Map.of(), "", command, "--config", config)
                                .err())
                        .contains("holds a backup that was never finished"));
    }

    @Test
    void aTargetThatHoldsSomethingOrIsInsideTheDataFolderIsRefused() throws IOException {
        assertThat(backUpTo("backup").err()).contains("There is no data folder at");
        assertThat(penstock.path("backup")).doesNotExist();
        local("data", "SHOW LOADS");
        Path kept = penstock.write("taken/kept", "mine");
        Files.createSymbolicLink(penstock.path("link"), penstock.path("data"));

        assertThat(backUpTo("taken").err()).contains("is not empty");
        assertThat(kept.getParent().toFile().list()).containsExactly("kept");
        assertThat(backUpTo("link/scratch/backup").err()).contains("is inside the data folder");
    }

    @Test
    void aDataFolderThatHasLostItsCatalogIsNotTakenForANewOne() throws IOException {
        local("data", "CREATE TABLE t AS SELECT 1 AS id");
        Files.delete(penstock.path("data/catalog.db"));

        assertThatThrownBy(() -> penstock.start("")).hasMessageContaining("has segments but no catalog");
    }

    @Test
    void lookingAtADataFolderLeavesItLockedAgainstAnotherProcess() throws Exception {
        penstock.start("");
        assertThat(List.of(
                        backUpTo("backup"),
                        verify("data"),
                        Command.run(
                                Map.of(),
                                "",
                                "check",
                                "--config",
                                penstock.config().toString())))
                .allMatch(command -> command.status() == 0);

        try (PenstockProcess second = PenstockProcess.serve(penstock)) {
            assertThat(second.awaitEnd()).isOne();
            assertThat(second.output()).contains("is in use by another Penstock");
        }
    }

    /** A view in which, so many times, the table's one segment is replaced and deleted just as it is about to be read. */
    private ReadOnlyStore outrun(ReadOnlyStore store, int times) {
        AtomicInteger left = new AtomicInteger(times);
        ObjectStore objects = (ObjectStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ObjectStore.class}, (proxy, open, arguments) -> {
                    String key = (String) arguments[0];
                    if (left.getAndDecrement() > 0) {
                        penstock.rows("INSERT OVERWRITE INTO t SELECT id + 1 FROM t");
                        store.objects().delete(key);
                    }
                    return store.objects().open(key);
                });
        return new ReadOnlyStore(store.catalog(), store.root(), objects);
    }

    /** Retires segments and deletes them at once, over and over. */
    private Void churn(AtomicBoolean churning) throws IOException {
        while (churning.get()) {
            penstock.rows("INSERT INTO churn VALUES (1), (2)");
            penstock.rows("DELETE FROM churn WHERE id = 1");
            penstock.rows("TRUNCATE TABLE churn");
            penstock.rows("VACUUM");
        }
        return null;
    }

    private void restore(String backup) throws IOException {
        penstock.stop();
        PathUtils.deleteDirectory(penstock.path("data"));
        PathUtils.copyDirectory(penstock.path(backup), penstock.path("data"));
    }

    private Command backUpTo(String target) {
        return Command.run(
                Map.of(),
                "",
                "backup",
                "--data-dir",
                penstock.path("data").toString(),
                "--to",
                penstock.path(target).toString());
    }

    private Command verify(String folder) {
        return Command.run(
                Map.of(), "", "verify", "--data-dir", penstock.path(folder).toString());
    }

    /** The last line of a statement's result, with no daemon. */
    private String local(String folder, String statement) {
        Command command = Command.run(
                Map.of(),
                statement,
                "sql",
                "--format",
                "csv",
                "--data-dir",
                penstock.path(folder).toString());
        assertThat(command.status()).as(command.err()).isZero();
        return command.out().lines().reduce((earlier, later) -> later).orElseThrow();
    }
}
