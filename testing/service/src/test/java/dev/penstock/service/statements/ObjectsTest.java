package dev.penstock.service.statements;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.query.external.ExternalTables;
import dev.penstock.query.rows.ResultBatches;
import dev.penstock.query.rows.Rows;
import dev.penstock.service.config.ConfigApplier;
import dev.penstock.service.config.ConfigFile;
import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.runtime.Engine;
import dev.penstock.service.runtime.users.User;
import dev.penstock.service.statements.objects.TablesFromQueries;
import dev.penstock.service.statements.session.QueryRunner;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.Session;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Namespace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a script cannot show: restarts, the config, and statements that overlap. */
class ObjectsTest {
    private Path folder;
    private Engine engine;

    @BeforeEach
    void open(@TempDir Path temporary) throws IOException {
        folder = temporary;
        engine = Engine.open(config("").read().engine());
    }

    @AfterEach
    void close() {
        engine.close();
    }

    @Test
    void numberingGoesOnWithoutAGapAfterARestart() throws IOException {
        rows("CREATE TABLE t (id INT AUTOINCREMENT, v INT)");
        rows("INSERT INTO t (v) VALUES (1), (2)");

        restart("");
        rows("INSERT INTO t (v) VALUES (3)");

        assertThat(rows("SELECT * FROM t ORDER BY v")).containsExactly("[1, 1]", "[2, 2]", "[3, 3]");
    }

    @Test
    void rowsThatArriveWhileATableIsReplacedAreNotLost() throws IOException {
        rows("CREATE TABLE t AS SELECT 1::INT AS id");

        assertThatThrownBy(() ->
                        runOverlapping("CREATE OR REPLACE TABLE t AS SELECT * FROM t", "INSERT INTO t VALUES (2)"))
                .hasMessageContaining("changed while the statement ran");

        assertThat(rows("SELECT * FROM t ORDER BY id")).containsExactly("[1]", "[2]");
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(file -> file.toString().endsWith(".arrow"))).hasSize(2);
        }
    }

    @Test
    void theConfigKeepsTheColumnsThatAnEvolvingTableHasGained() throws IOException {
        apply("setup: USE ROLE r; CREATE TABLE t (id INT) ENABLE_SCHEMA_EVOLUTION = TRUE");
        rows("ALTER TABLE t ADD COLUMN gained INT");
        rows("INSERT INTO t VALUES (1, 2)");

        apply("setup: CREATE TABLE t (id INT, n INT NOT NULL DEFAULT 3) ENABLE_SCHEMA_EVOLUTION = TRUE");
        apply("setup: CREATE TABLE t (id INT, n INT NOT NULL DEFAULT 4) ENABLE_SCHEMA_EVOLUTION = TRUE");
        rows("INSERT INTO t (id) VALUES (5)");

        assertThat(rows("SELECT * FROM t ORDER BY id")).containsExactly("[1, 2, 3]", "[5, null, 4]");
        assertThatThrownBy(() -> apply("setup: CREATE TABLE t (id INT, n INT)"))
                .hasMessageContaining("GAINED would be dropped");
        assertThatThrownBy(() -> apply("setup: CREATE TABLE u AS SELECT 1 AS n"))
                .hasMessageContaining("setup cannot create a table from a query");
    }

    @Test
    void descShowsStatedOptionsBesideDefaultsAndNoSecret() {
        rows("CREATE FILE FORMAT f FIELD_DELIMITER = '\\t' NULL_IF = ('', 'x') SKIP_HEADER = 2");
        rows("""
                CREATE STAGE s URL = 's3://b/p/' ENDPOINT = 'http://127.0.0.1:1' FILE_FORMAT = (FORMAT_NAME = f SKIP_HEADER = 1)
                CREDENTIALS = (AWS_KEY_ID = 'hush1' AWS_SECRET_KEY = 'hush2')""");

        assertThat(rows("DESC FILE FORMAT f")).contains("[SKIP_HEADER, Integer, 2, 0]");
        assertThat(rows("DESC STAGE s"))
                .contains(
                        "[STAGE_FILE_FORMAT, FIELD_DELIMITER, String, \\t, ,]",
                        "[STAGE_FILE_FORMAT, SKIP_HEADER, Integer, 1, 0]",
                        "[STAGE_FILE_FORMAT, NULL_IF, List, [\"\",\"x\"], [\"\\\\N\"]]",
                        "[STAGE_FILE_FORMAT, FIELD_OPTIONALLY_ENCLOSED_BY, String, \", \"]",
                        "[STAGE_LOCATION, URL, String, [\"s3://b/p/\"], ]")
                .noneMatch(row -> row.contains("hush"));
    }

    @Test
    void theSettingsForReadingReachTheFormats() throws IOException {
        restart("{file-defaults: snowflake, max-nesting: 7}");
        rows("CREATE FILE FORMAT f");

        assertThat(engine.settings().reading().maxNesting()).isEqualTo(7);
        assertThat(rows("DESC FILE FORMAT f")).contains("[FIELD_OPTIONALLY_ENCLOSED_BY, String, NONE, NONE]");
        assertThatThrownBy(() -> config("file-defaults: excel").read()).hasMessageContaining("penstock or snowflake");
        assertThatThrownBy(() -> config("max-nesting: 0").read()).hasMessageContaining("from 1 to");
    }

    /** Runs the second statement each time that the first has started its query. */
    private void runOverlapping(String first, String second) {
        Session session = new Session(User.ADMIN, Namespace.DEFAULT);
        QueryRunner queries = (query, castTo) -> {
            ResultBatches started = castTo == null
                    ? engine.queries().run(query, session.namespace())
                    : engine.queries().run(query, session.namespace(), ExternalTables.NONE, castTo);
            rows(second);
            return started;
        };
        new TablesFromQueries(engine.store(), engine.definitionContext(), queries, "query", handle -> {})
                .createAs((Statement.CreateTableAs) SqlParser.parse(first), session)
                .close();
    }

    private ConfigFile config(String yaml) throws IOException {
        return ConfigFile.open(Files.writeString(folder.resolve("penstock.yml"), yaml), Map.of());
    }

    private void restart(String yaml) throws IOException {
        engine.close();
        engine = Engine.open(config(yaml).read().engine());
    }

    private void apply(String yaml) throws IOException {
        new ConfigApplier(engine.store(), engine.definitionContext())
                .apply(config(yaml).read());
    }

    private List<String> rows(String sql) {
        List<String> rows = new ArrayList<>();
        try (Result result = new StatementRunner(engine, new PipeRegistry(engine))
                .run(sql, new Session(User.ADMIN, Namespace.DEFAULT))) {
            Rows cursor = result.batches().rows();
            for (List<@Nullable Object> row = cursor.next(); row != null; row = cursor.next()) {
                rows.add(row.toString());
            }
        }
        return rows;
    }
}
