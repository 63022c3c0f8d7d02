package dev.penstock.service.statements;

import dev.penstock.sql.parser.TaskBodyParser;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import java.util.List;
import java.util.regex.Pattern;

/** Parses the body of a task, and refuses the statements that a task cannot run. */
public final class TaskBodies {
    private static final Pattern CREDENTIALS = Pattern.compile("(?i)\\b(CREDENTIALS|ENCRYPTION)\\s*=>?\\s*\\(");

    private TaskBodies() {}

    /** The body's statements. The position of an error counts from the start of the body. */
    public static List<Statement> parse(String body) {
        List<TaskBodyParser.Step> steps = TaskBodyParser.parse(body);
        steps.forEach(step -> check(step, steps.size() > 1));
        if (CREDENTIALS.matcher(body).find()) {
            throw SqlException.invalid(
                    "A task's text is stored and shown, so it cannot hold credentials or keys. Put them in a stage.");
        }
        return steps.stream().map(TaskBodyParser.Step::statement).toList();
    }

    private static void check(TaskBodyParser.Step step, boolean amongOthers) {
        Statement statement = step.statement();
        StatementKind<?> kind = StatementTable.kindOf(statement);
        String refusal = null;
        if (statement instanceof Statement.Transaction) {
            refusal = "A task's run is one transaction, so it cannot begin or end another. Leave this statement out.";
        } else if (kind.runsInClient()) {
            refusal = "PUT and GET need a client, so a task cannot run them.";
        } else if (statement instanceof Statement.CreateIntegration
                || statement instanceof Statement.AlterIntegrationSet) {
            refusal = "A task's text is stored and shown, so it cannot define an integration, which may hold secrets.";
        } else if (kind.changesNothing() && !kind.onlyReads()) {
            refusal = "A task cannot change its session. Use full names, and state parameters as options of the task.";
        } else if (amongOthers && !kind.joinsTransaction()) {
            refusal =
                    "Between BEGIN and END, a task takes only INSERT, UPDATE, MERGE, DELETE, TRUNCATE, COPY and queries,"
                            + " which commit together. Give this statement a task of its own, and chain the tasks with AFTER.";
        }
        if (refusal != null) {
            throw SqlException.invalid(refusal, step.start());
        }
    }
}
