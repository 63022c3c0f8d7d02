package dev.penstock.service.statements.transfers;

import dev.penstock.service.statements.files.OpenStage;
import dev.penstock.service.statements.session.Control;
import dev.penstock.service.statements.session.Result;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Namespace;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.regex.Pattern;

/** Carries out PUT and GET in the client, which alone may touch the paths that they name. */
public record Transfers(StageFiles stages, ClientPaths paths) {
    private static final Pattern FIRST_WORD = Pattern.compile("(?i)(PUT|GET)(?![\\w$])");

    /** Judges by the first word, since starting the parser would slow every client down. */
    public static boolean isTransfer(String statement) {
        return FIRST_WORD.matcher(statement).lookingAt();
    }

    public Result run(String transfer, Namespace namespace) {
        return run(transfer, namespace, new Control());
    }

    /** A cancellation keeps the files that are done, and leaves no part of any other. */
    public Result run(String transfer, Namespace namespace, Control control) {
        Statement statement = SqlParser.parse(transfer);
        try {
            return statement instanceof Statement.Put put
                    ? new Uploads(put, namespace, stages).run(paths, control)
                    : new Downloads((Statement.Get) statement, namespace, stages).run(paths, control);
        } catch (IOException e) {
            IOException worded = e instanceof FileSystemException bare ? ClientPaths.explain(bare) : e;
            String message = String.valueOf(worded.getMessage());
            throw control.getAsBoolean() ? Control.cancellation(message) : OpenStage.failure(message);
        }
    }
}
