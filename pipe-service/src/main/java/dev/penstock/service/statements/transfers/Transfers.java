package dev.penstock.service.statements.transfers;

import dev.penstock.query.engine.QueryErrors;
import dev.penstock.service.statements.files.OpenStage;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.StatementControl;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Namespace;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.regex.Pattern;

/** Executes PUT and GET in the shell, since only the client can reach the local paths that they name. */
public record Transfers(StageFiles stages, ClientPaths paths) {
    private static final Pattern FIRST_WORD = Pattern.compile("(?i)(PUT|GET)(?![\\w$])");

    /**
     * Whether the statement is a PUT or GET. It checks only the first word, because loading the parser would slow every
     * client.
     */
    public static boolean isTransfer(String statement) {
        return FIRST_WORD.matcher(statement).lookingAt();
    }

    public Result run(String transfer, Namespace namespace) {
        return run(transfer, namespace, new StatementControl());
    }

    /** Runs a PUT or GET. A cancellation keeps the files that are complete, and leaves no partial file. */
    public Result run(String transfer, Namespace namespace, StatementControl control) {
        Statement statement = SqlParser.parse(transfer);
        try {
            return statement instanceof Statement.Put put
                    ? new PutExecutor(put, namespace, stages).run(paths, control)
                    : new GetExecutor((Statement.Get) statement, namespace, stages).run(paths, control);
        } catch (IOException e) {
            IOException explained = e instanceof FileSystemException bare ? ClientPaths.explain(bare) : e;
            String message = String.valueOf(explained.getMessage());
            throw control.isCancelled() ? QueryErrors.cancelled(message) : OpenStage.failure(message);
        }
    }
}
