package dev.penstock.service.statements.rows;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.penstock.service.fixture.Command;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.service.fixture.Reply;
import dev.penstock.service.fixture.SqlSession;
import dev.penstock.testservers.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Transactions beside pipes and each other. What one session sees by itself is in {@code transactions.sql}. */
class TransactionsTest extends DaemonTest {
    private SqlSession one;
    private SqlSession other;

    @ParameterizedTest(name = "on PostgreSQL: {0}")
    @ValueSource(booleans = {false, true})
    void aPipeLoadsBesideAnOpenTransactionWhichSeesItsSnapshot(boolean onPostgres) throws IOException {
        start(catalog(onPostgres));
        one.rows("BEGIN", "UPDATE t SET id = id + 10");

        load("a.csv", "3,cy\n");

        penstock.awaitIds(1, 2, 3);
        assertThat(one.rows("SELECT id FROM t ORDER BY id")).containsExactly("11", "12");
        one.rows("COMMIT");
        assertThat(penstock.ids()).containsExactly(3, 11, 12);
    }

    @ParameterizedTest(name = "on PostgreSQL: {0}")
    @ValueSource(booleans = {false, true})
    void updatesFromManySessionsAreNeverLost(boolean onPostgres) throws IOException {
        start(catalog(onPostgres));

        List<CompletableFuture<Void>> clients = IntStream.range(0, 4)
                .mapToObj(client -> aside(() -> {
                    SqlSession session = new SqlSession(penstock);
                    for (int i = 0; i < 5; i++) {
                        session.rows("UPDATE t SET id = id + 1", "BEGIN", "UPDATE t SET id = id + 100", "COMMIT");
                    }
                }))
                .toList();
        clients.forEach(CompletableFuture::join);

        assertThat(penstock.ids()).containsExactly(2021, 2022);
    }

    @Test
    void aTableThatWasReplacedAfterTheSnapshotIsNotReadAsEmpty() throws IOException {
        start("");
        other.rows("CREATE TABLE u AS SELECT * FROM t", "CREATE TABLE staging LIKE t");
        for (String replacing :
                List.of("CREATE OR REPLACE TABLE u AS SELECT * FROM t", "ALTER TABLE u SWAP WITH staging")) {
            one.rows("BEGIN", "SELECT * FROM t");
            other.rows("INSERT INTO staging SELECT * FROM t", replacing);

            assertThat(sqlState(one.sql("SELECT COUNT(*) FROM u"))).isEqualTo("40001");
            one.rows("ROLLBACK");
        }
    }

    @Test
    void aTransactionMayNotChangeRowsThatAnotherChangedAfterItReadThem() throws IOException {
        start("");
        one.rows("BEGIN", "SELECT * FROM t");
        other.rows("UPDATE t SET name = 'theirs'");

        assertThat(sqlState(one.sql("UPDATE t SET name = name || '!'"))).isEqualTo("40001");
        assertThat(one.sql("COMMIT").message()).contains("Nothing was committed");
        assertThat(one.rows("SELECT DISTINCT name FROM t")).containsExactly("theirs");
    }

    @ParameterizedTest(name = "on PostgreSQL: {0}")
    @ValueSource(booleans = {false, true})
    void ofTwoTransactionsThatWaitForEachOtherOneGivesWay(boolean onPostgres) throws IOException {
        start(catalog(onPostgres));
        one.rows("CREATE TABLE u AS SELECT * FROM t", "BEGIN", "UPDATE t SET name = 'one'");
        other.rows("BEGIN", "UPDATE u SET name = 'other'");

        CompletableFuture<Reply> first = CompletableFuture.supplyAsync(
                () -> one.sql("UPDATE u SET name = 'one'"), task -> new Thread(task).start());
        List<Reply> replies = List.of(other.sql("UPDATE t SET name = 'other'"), first.join());

        assertThat(replies)
                .filteredOn(reply -> reply.status() != 200)
                .singleElement()
                .satisfies(reply -> assertThat(reply.message()).contains("in the same order"));
        assertThat(Stream.of(one, other).map(session -> session.sql("COMMIT").status()))
                .containsExactlyInAnyOrder(200, 422);
        assertThat(penstock.rows("SELECT name FROM t UNION SELECT name FROM u")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"TRUNCATE t", "INSERT OVERWRITE INTO t SELECT * FROM t"})
    void rowsThatArriveWhileATransactionEmptiesTheTableAreNotLost(String emptying) throws IOException {
        start("");
        one.rows("BEGIN", emptying);
        load("a.csv", "3,cy\n");
        penstock.awaitIds(1, 2, 3);

        assertThat(sqlState(one.sql("COMMIT"))).isEqualTo("40001");
        assertThat(penstock.ids()).containsExactly(1, 2, 3);
    }

    @Test
    void aFileThatAPipeLoadsBeforeTheTransactionCommitsLoadsOnce() throws IOException {
        start("");
        penstock.rows("ALTER PIPE p PAUSE");
        load("a.csv", "3,cy\n");
        one.rows("BEGIN", "COPY INTO t FROM @s");
        penstock.rows("ALTER PIPE p RESUME");
        penstock.awaitIds(1, 2, 3);

        assertThat(sqlState(one.sql("COMMIT"))).isEqualTo("40001");
        assertThat(penstock.ids()).containsExactly(1, 2, 3);
    }

    @Test
    void purgeDeletesFilesOnlyOnceTheTransactionHasCommitted() throws IOException {
        start("");
        penstock.rows("ALTER PIPE p PAUSE");
        penstock.land("a.csv", "3,cy\n");

        one.rows("BEGIN", "COPY INTO t FROM @s PURGE = TRUE");
        assertThat(penstock.path("landing/a.csv")).exists();
        one.rows("COMMIT");

        assertThat(penstock.path("landing/a.csv")).doesNotExist();
        assertThat(penstock.ids()).containsExactly(1, 2, 3);
    }

    @Test
    void aSessionThatEndsRollsBackAndLeavesNoFile() throws IOException {
        start("");
        one.rows("BEGIN", "UPDATE t SET id = 0", "INSERT INTO t VALUES (0, 'x')");

        one.end();

        assertThat(other.rows("DELETE FROM t WHERE id = 0")).containsExactly("0");
        try (Stream<Path> files = Files.walk(penstock.path("data"))) {
            assertThat(files.filter(file -> file.toString().endsWith(".arrow"))).hasSize(1);
        }
    }

    @Test
    void anIdleTransactionGivesUpItsTurn() throws IOException {
        start("query-timeout: 2s\n");
        one.rows("BEGIN", "DELETE FROM t");

        eventually(() -> assertThat(other.rows("DELETE FROM t WHERE id = 1")).containsExactly("1"));

        assertThat(one.sql("COMMIT").message()).contains("idle for longer than query-timeout");
        assertThat(penstock.ids()).containsExactly(2);
    }

    @Test
    void afterARestartTheRestOfATransactionDoesNotRunByItself() throws IOException {
        start("");
        one.rows("BEGIN", "INSERT INTO t VALUES (3, 'cy')");
        penstock.start();

        Reply reply = penstock.post("{\"statement\": \"DELETE FROM t\", \"session\": \"%s\", \"inTransaction\": true}"
                .formatted(one.name()));

        assertThat(reply.message()).contains("rolled back", "restarted");
        assertThat(penstock.ids()).containsExactly(1, 2);
    }

    @Test
    void theShellCommitsAScriptsTransactionOnlyIfItSaysSo() throws IOException {
        start("");

        assertThat(penstock.cli("-q", "BEGIN; DELETE FROM t WHERE id = 1; COMMIT")
                        .status())
                .isZero();
        Command unfinished = penstock.cli("-q", "BEGIN; DELETE FROM t");

        assertThat(unfinished.status()).isEqualTo(1);
        assertThat(unfinished.err()).contains("ended inside a transaction");
        assertThat(other.rows("UPDATE t SET id = id")).containsExactly("1 0");
        assertThat(penstock.refusal("BEGIN")).contains("needs a session");
    }

    private void start(String settings) throws IOException {
        penstock.start(settings + pipe(FOLDER));
        one = new SqlSession(penstock);
        other = new SqlSession(penstock);
        one.rows("INSERT INTO t VALUES (1, 'ann'), (2, 'bob')");
    }

    private void load(String file, String content) throws IOException {
        penstock.land(file, content);
        penstock.rows("ALTER PIPE p REFRESH");
    }

    private static String catalog(boolean onPostgres) {
        return onPostgres ? PostgresServer.shared().newCatalog("30s") : "";
    }

    private static String sqlState(Reply reply) throws IOException {
        return reply.json().path("sqlState").asText();
    }

    private interface Client {
        void run() throws IOException;
    }

    private static CompletableFuture<Void> aside(Client client) {
        return CompletableFuture.runAsync(
                () -> assertThatCode(client::run).doesNotThrowAnyException(), task -> new Thread(task).start());
    }
}
