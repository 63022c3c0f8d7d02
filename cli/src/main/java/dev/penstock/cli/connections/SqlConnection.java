package dev.penstock.cli.connections;

import dev.penstock.service.api.wire.ClientResult;
import dev.penstock.service.statements.session.Control;
import dev.penstock.service.statements.transfers.StageFiles;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.Namespace;
import java.io.IOException;

/** Somewhere to run statements, one after another, in one session. */
public interface SqlConnection extends AutoCloseable {
    /** Runs a statement, or throws {@link SqlException}. The caller closes the result. */
    ClientResult run(String statement, Control control) throws IOException;

    /** Runs a statement that the user did not type, so that it does not become the session's last query. */
    ClientResult runAside(String statement) throws IOException;

    /** Who is logged in. */
    String user() throws IOException;

    Namespace namespace();

    StageFiles files();

    @Override
    void close();
}
