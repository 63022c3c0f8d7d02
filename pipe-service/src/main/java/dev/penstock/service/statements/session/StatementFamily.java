package dev.penstock.service.statements.session;

import dev.penstock.sql.tree.Statement;
import java.util.Optional;

/** Executes some kinds of statement. */
public interface StatementFamily {
    /** Empty if the statement is of another family. */
    Optional<Result> run(Statement statement, Session session);
}
