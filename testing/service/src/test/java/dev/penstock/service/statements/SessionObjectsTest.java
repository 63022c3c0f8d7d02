package dev.penstock.service.statements;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Command;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.service.fixture.SqlSession;
import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.runtime.Engine;
import dev.penstock.service.runtime.EngineSettings;
import dev.penstock.service.runtime.stages.LocalFolders;
import dev.penstock.service.runtime.users.User;
import dev.penstock.service.statements.session.Session;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What needs a daemon to show: temporary objects across sessions and restarts, and objects that the config declares. */
class SessionObjectsTest extends DaemonTest {
    @Test
    void temporaryObjectsBelongToOneSessionAndEndWithIt() throws IOException {
        penstock.start(setup(FOLDER));
        SqlSession own = new SqlSession(penstock);
        SqlSession other = new SqlSession(penstock);
        own.rows("CREATE TEMP TABLE t AS SELECT 1 AS id", "CREATE TEMP STAGE s", "SET x = 1");
        other.rows("CREATE TEMP TABLE t AS SELECT 2 AS id");

        assertThat(own.rows("SELECT id FROM t")).containsExactly("1");
        assertThat(other.rows("SELECT id FROM t")).containsExactly("2");
        assertThat(penstock.ids()).isEmpty();
        assertThat(penstock.rows("SHOW TABLES", "kind")).containsExactly("TABLE");
        assertThat(other.rows("SELECT COUNT(*) FROM information_schema.stages")).containsExactly("1");
        assertThat(other.sql("SELECT $x").message()).contains("does not exist");
        assertThat(penstock.refusal("CREATE TEMP TABLE u (a INT)")).contains("ends with the statement");
        assertThat(penstock.refusal("SET x = 1")).contains("needs a session");

        Path local = penstock.write("up.csv", "7\n");
        Command shell = penstock.cli(
                "-q", "CREATE TEMP STAGE s; SET n = 5; PUT file://" + local + " @s; SELECT $1 * $n + 4200 FROM @s");
        assertThat(shell.out()).contains("4235");

        own.end();
        assertThat(penstock.post("{\"statement\": \"DROP TABLE t\", \"session\": \"%s\", \"hasTemporaries\": true}"
                                .formatted(own.name()))
                        .message())
                .contains("session had ended");
        assertThat(own.rows("SELECT COUNT(*) FROM t")).containsExactly("0");
        assertThat(other.rows("SELECT id FROM t")).containsExactly("2");
    }

    @Test
    void theNextStartDropsTheTemporaryObjectsOfAProcessThatDied() throws IOException {
        EngineSettings settings =
                EngineSettings.of(penstock.path("data"), new LocalFolders(penstock.path(""), List.of()));
        Session ended = new Session(User.ADMIN, Namespace.DEFAULT);
        try (Engine engine = Engine.open(settings)) {
            StatementRunner runner = new StatementRunner(engine, new PipeRegistry(engine));
            runner.run("CREATE TEMP TABLE ended (a INT)", ended).close();
            runner.run("CREATE TEMP TABLE abandoned (a INT)", new Session(User.ADMIN, Namespace.DEFAULT))
                    .close();
            ended.close();
            engine.store().temporaries().dropAbandoned();
            assertThat(engine.store().definitions().current().all(Table.class))
                    .extracting(table -> table.name().last())
                    .containsExactly("ABANDONED");
        }
        try (Engine engine = Engine.open(settings)) {
            eventually(() -> assertThat(engine.store().definitions().current().all(Table.class))
                    .isEmpty());
        }
    }

    @Test
    void theConfigKeepsItsSequencesAndOwnsItsColumns() throws IOException {
        penstock.start("""
                setup: |
                  CREATE OR REPLACE SEQUENCE ids;
                  CREATE TABLE t (id INT DEFAULT ids.NEXTVAL, name VARCHAR);
                  CREATE OR REPLACE VIEW v AS SELECT MAX(id) AS top FROM t;
                """);
        penstock.rows("INSERT INTO t (name) VALUES ('a'), ('b')");
        for (String change : List.of("RENAME COLUMN name TO label", "DROP COLUMN name", "ALTER name SET NOT NULL")) {
            assertThat(penstock.refusal("ALTER TABLE t " + change)).contains("The config declares column NAME");
        }
        penstock.stop();

        penstock.start("""
                setup: |
                  CREATE OR REPLACE SEQUENCE ids START 1 INCREMENT 10;
                  CREATE OR REPLACE VIEW v AS SELECT MAX(id) * 100 AS top FROM t;
                """);
        penstock.rows("ALTER TABLE t RENAME COLUMN name TO label");
        penstock.rows("INSERT INTO t (label) VALUES ('c'), ('d')");
        assertThat(penstock.rows("SELECT top FROM v")).containsExactly("1300");
    }
}
