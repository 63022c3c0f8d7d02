package dev.penstock.service.cli;

import dev.penstock.service.statements.session.Result;
import dev.penstock.sql.tree.SqlException;
import java.io.IOException;

/** Somewhere to run statements, one after another, in one session. */
interface SqlConnection extends AutoCloseable {
    /** Runs a statement, or throws {@link SqlException}. The caller closes the result. */
    Result run(String statement) throws IOException;

    @Override
    void close();
}
