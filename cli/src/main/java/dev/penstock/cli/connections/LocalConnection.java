package dev.penstock.cli.connections;

import dev.penstock.query.engine.QueryErrors;
import dev.penstock.service.api.wire.ClientResult;
import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.runtime.Engine;
import dev.penstock.service.runtime.EngineSettings;
import dev.penstock.service.runtime.stages.LocalFolders;
import dev.penstock.service.runtime.users.User;
import dev.penstock.service.statements.StatementRunner;
import dev.penstock.service.statements.session.Session;
import dev.penstock.service.statements.session.StatementControl;
import dev.penstock.service.statements.transfers.LocalStageFiles;
import dev.penstock.service.statements.transfers.StageFiles;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.Namespace;
import java.io.IOException;
import java.nio.file.Path;

/** Runs statements in this process, on a data folder that no daemon has open. */
public final class LocalConnection implements SqlConnection {
    /** Whoever can open the data folder can read and change all of it anyway. */
    private static final User RUN_AS = User.ADMIN;

    private final Engine engine;
    private final StatementRunner runner;
    private final Session session = new Session(RUN_AS, Namespace.DEFAULT);

    public LocalConnection(Path dataFolder) throws IOException {
        this.engine = Engine.open(EngineSettings.of(
                dataFolder.toAbsolutePath(), LocalFolders.anywhere(Path.of("").toAbsolutePath())));
        this.runner = new StatementRunner(engine, new PipeRegistry(engine));
    }

    @Override
    public ClientResult run(String statement, StatementControl control) {
        try {
            return ClientResult.of(runner.run(
                    session.parsing(() -> SqlParser.parse(statement, session.constants())), session, control));
        } catch (SqlException e) {
            throw control.isCancelled() ? QueryErrors.cancelled() : e;
        }
    }

    @Override
    public ClientResult runInternal(String statement) {
        return ClientResult.of(runner.run(statement, new Session(RUN_AS, session.namespace())));
    }

    @Override
    public String user() {
        return RUN_AS.name();
    }

    @Override
    public Namespace namespace() {
        return session.namespace();
    }

    @Override
    public boolean inTransaction() {
        return session.transaction().isActive();
    }

    @Override
    public StageFiles files() {
        return new LocalStageFiles(
                engine.store(), engine.stagesAs(RUN_AS), engine.settings().scratchFolder());
    }

    @Override
    public void close() {
        session.close();
        engine.close();
    }
}
