package dev.penstock.cli.connections;

import dev.penstock.service.api.wire.ClientResult;
import dev.penstock.service.statements.session.StatementControl;
import dev.penstock.service.statements.transfers.StageFiles;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.Namespace;
import java.io.IOException;

/** A session in which statements run one after another, either on a daemon or in this process. */
public interface SqlConnection extends AutoCloseable {
    /** Runs a statement, or throws {@link SqlException}. The caller closes the result. */
    ClientResult run(String statement, StatementControl control) throws IOException;

    /** Runs a statement for the shell itself, such as for completion, without changing LAST_QUERY_ID(). */
    ClientResult runInternal(String statement) throws IOException;

    /** Who is logged in. */
    String user() throws IOException;

    Namespace namespace();

    /** Whether BEGIN has yet to be followed by COMMIT or ROLLBACK. */
    boolean inTransaction();

    StageFiles files();

    @Override
    void close();
}
