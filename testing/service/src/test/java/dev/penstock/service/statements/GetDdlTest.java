package dev.penstock.service.statements;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.runtime.Engine;
import dev.penstock.service.runtime.EngineSettings;
import dev.penstock.service.runtime.stages.LocalFolders;
import dev.penstock.service.runtime.users.Role;
import dev.penstock.service.runtime.users.User;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.Session;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.parser.StatementSource;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.Namespace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GetDdlTest {
    private static final String OBJECTS = """
            CREATE STORAGE INTEGRATION lake TYPE = EXTERNAL_STAGE STORAGE_PROVIDER = 'S3' ENABLED = TRUE
              STORAGE_AWS_ROLE_ARN = 'arn:aws:iam::123456789012:role/r' STORAGE_ALLOWED_LOCATIONS = ('s3://b/') STORAGE_BLOCKED_LOCATIONS = ('s3://b/x/');
            CREATE NOTIFICATION INTEGRATION alerts TYPE = QUEUE NOTIFICATION_PROVIDER = KAFKA KAFKA_TOPIC = 't' KAFKA_BOOTSTRAP_SERVERS = '127.0.0.1:9' ENABLED = FALSE;
            CREATE DATABASE d COMMENT = 'it''s';
            CREATE SCHEMA "odd one" DATA_RETENTION_TIME_IN_DAYS = 5;
            CREATE SEQUENCE ids START -5 INCREMENT 2 ORDER COMMENT = 's';
            CREATE FILE FORMAT f FIELD_DELIMITER = '\\t' NULL_IF = ('', 'x') COMMENT = 'f';
            CREATE STAGE s URL = 's3://b/in/' STORAGE_INTEGRATION = lake REGION = 'eu-west-1' FILE_FORMAT = f
              COPY_OPTIONS = (ON_ERROR = 'SKIP_FILE_2%') DIRECTORY = (ENABLE = TRUE) ENCRYPTION = (TYPE = 'AWS_SSE_S3');
            CREATE TABLE t (id INT DEFAULT ids.NEXTVAL, "select" VARCHAR(3) NOT NULL DEFAULT 'a' || 'b' COMMENT 'c', n NUMBER(9, 2) AUTOINCREMENT (3, 4),
              at TIMESTAMP_TZ(9), v OBJECT) DATA_RETENTION_TIME_IN_DAYS = 1 COMPRESSION = ZSTD ENABLE_SCHEMA_EVOLUTION = TRUE STAGE_COPY_OPTIONS = (PURGE = TRUE) COMMENT = 't';
            CREATE STREAM changes ON TABLE t APPEND_ONLY = TRUE;
            CREATE SECURE VIEW z (key COMMENT 'k') AS SELECT id FROM changes;
            CREATE VIEW d.public.a COMMENT = 'v' AS SELECT * FROM "odd one".z;
            CREATE PIPE d.public.p AUTO_INGEST = TRUE BACKFILL = TRUE SWEEP_EVERY = '2h' ON_FILE_CHANGE = APPEND ERROR_INTEGRATION = alerts
              PIPE_EXECUTION_PAUSED = TRUE AS COPY INTO t (v) FROM @s;
            """;

    @Test
    void whatItGivesCreatesTheSameObjects(@TempDir Path folder) throws IOException {
        try (Engine first = open(folder.resolve("first"));
                Engine second = open(folder.resolve("second"))) {
            run(first, User.ADMIN, OBJECTS);
            run(
                    second,
                    User.ADMIN,
                    run(
                            first,
                            User.ADMIN,
                            "SELECT GET_DDL('integration', 'lake') || GET_DDL('integration', 'alerts') || GET_DDL('database', 'd')"));

            assertThat(definitions(second)).hasSizeGreaterThan(10).isEqualTo(definitions(first));
            assertThatThrownBy(
                            () -> run(first, new User("R", Role.READER), "SELECT GET_DDL('view', 'd.\"odd one\".z')"))
                    .hasMessageContaining("takes the role admin");
            assertThat(run(
                            first,
                            new User("R", Role.READER),
                            "SELECT view_definition IS NULL FROM d.information_schema.views WHERE table_name = 'Z'"))
                    .isEqualTo("true");
        }
    }

    @Test
    void itGivesNoSecret(@TempDir Path folder) throws IOException {
        try (Engine engine = open(folder)) {
            assertThat(run(engine, User.ADMIN, """
                            CREATE STAGE s URL = 's3://b/' CREDENTIALS = (AWS_KEY_ID = 'hunter1' AWS_SECRET_KEY = 'hunter2');
                            CREATE NOTIFICATION INTEGRATION i TYPE = WEBHOOK WEBHOOK_URL = 'https://127.0.0.1:9/hunter3' WEBHOOK_HEADERS = ('Key' = 'hunter4');
                            SELECT GET_DDL('stage', 's') || GET_DDL('integration', 'i')"""))
                    .contains("CREDENTIALS is not shown", "WEBHOOK_URL is not shown")
                    .doesNotContain("hunter");
        }
    }

    private static Engine open(Path folder) throws IOException {
        return Engine.open(EngineSettings.of(folder.resolve("data"), new LocalFolders(folder, List.of())));
    }

    /** Every definition, without the ids and ciphertexts that differ between stores. */
    private static List<String> definitions(Engine engine) {
        return engine.store().definitions().current().all(Definition.class).stream()
                .map(definition ->
                        definition.toString().replaceAll("\\b(id|tableId|generation|sealedOptions)=[^,]+", ""))
                .toList();
    }

    /** Runs a script, and returns the first value of its last statement. */
    private static String run(Engine engine, User user, String script) {
        StatementRunner runner = new StatementRunner(engine, new PipeRegistry(engine));
        Session session = new Session(user, Namespace.DEFAULT);
        String last = "";
        for (StatementSource statement : SqlParser.split(script)) {
            try (Result result = runner.run(statement.text(), session)) {
                last = String.valueOf(
                        requireNonNull(result.batches().rows().next()).get(0));
            }
        }
        return last;
    }
}
