package dev.penstock.service.cli;

import dev.penstock.service.statements.session.Result;
import dev.penstock.service.transfers.StageFiles;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.Namespace;
import java.io.IOException;

/** Somewhere to run statements, one after another, in one session. */
interface SqlConnection extends AutoCloseable {
    /** Runs a statement, or throws {@link SqlException}. The caller closes the result. */
    Result run(String statement) throws IOException;

    Namespace namespace();

    StageFiles files();

    @Override
    void close();
}
