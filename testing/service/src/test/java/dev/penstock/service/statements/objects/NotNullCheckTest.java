package dev.penstock.service.statements.objects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.runtime.Engine;
import dev.penstock.service.runtime.EngineSettings;
import dev.penstock.service.runtime.stages.LocalFolders;
import dev.penstock.service.runtime.users.User;
import dev.penstock.service.statements.StatementRunner;
import dev.penstock.service.statements.session.Session;
import dev.penstock.service.statements.session.StatementControl;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SET NOT NULL beside a writer whose rows arrive between each check and its commit. */
class NotNullCheckTest {
    private final Session session = new Session(User.ADMIN, Namespace.DEFAULT);

    @Test
    void onlyALateNullStopsTheCommit(@TempDir Path folder) throws IOException {
        try (Engine engine =
                Engine.open(EngineSettings.of(folder.resolve("data"), new LocalFolders(folder, List.of())))) {
            StatementRunner runner = new StatementRunner(engine, new PipeRegistry(engine));
            runner.run("CREATE TABLE t (a INT, b INT)", session).close();

            setNotNull("a", engine, runner);
            assertThatThrownBy(() -> setNotNull("b", engine, runner)).hasMessageContaining("Column B holds NULL");

            assertThat(engine.store()
                            .definitions()
                            .current()
                            .all(Table.class)
                            .get(0)
                            .columns())
                    .extracting(column -> column.nullable())
                    .containsExactly(false, true);
        }
    }

    private void setNotNull(String column, Engine engine, StatementRunner runner) {
        runner.run("TRUNCATE t", session).close();
        new NotNullCheck(
                        engine.store(),
                        (query, types) -> runner.run(new Statement.Select(query), session, new StatementControl())
                                .batches(),
                        (check, edit) -> {
                            runner.run("INSERT INTO t VALUES (1, NULL)", session)
                                    .close();
                            return DraftEditor.commit(
                                    engine.store().editor().onlyIf(check), engine.definitionContext(), session, edit);
                        })
                .execute(
                        (Statement.AlterColumns) SqlParser.parse("ALTER TABLE t ALTER " + column + " SET NOT NULL"),
                        session.namespace())
                .close();
    }
}
