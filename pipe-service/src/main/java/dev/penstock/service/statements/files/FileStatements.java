package dev.penstock.service.statements.files;

import dev.penstock.service.engine.Engine;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.Session;
import dev.penstock.service.statements.session.StatementFamily;
import dev.penstock.sql.tree.Statement;
import java.util.Optional;

/** LIST and REMOVE. */
public final class FileStatements implements StatementFamily {
    public FileStatements(Engine engine) {}

    @Override
    public Optional<Result> run(Statement statement, Session session) {
        return Optional.empty();
    }
}
