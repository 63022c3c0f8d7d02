package dev.penstock.sql.parser;

import dev.penstock.sql.grammar.StatementParser.AlterTaskContext;
import dev.penstock.sql.grammar.StatementParser.CreateTaskContext;
import dev.penstock.sql.grammar.StatementParser.NameContext;
import dev.penstock.sql.grammar.StatementParser.TaskChangeContext;
import dev.penstock.sql.grammar.StatementParser.TaskClauseContext;
import dev.penstock.sql.tree.CreateMode;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.QueryBody;
import dev.penstock.sql.tree.SelectItem;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.SqlFragment;
import dev.penstock.sql.tree.Statement;
import dev.penstock.sql.tree.TaskChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;

/** Builds the syntax trees of CREATE TASK and ALTER TASK. */
final class TaskStatementBuilder {
    private static final String RESUME_ALL = "SYSTEM$TASK_DEPENDENTS_ENABLE";
    private static final String CANCEL = "SYSTEM$USER_TASK_CANCEL_ONGOING_EXECUTIONS";

    private TaskStatementBuilder() {}

    static Statement create(CreateMode mode, CreateTaskContext context) {
        List<Option> options = new ArrayList<>();
        List<Name> after = new ArrayList<>();
        SqlFragment condition = null;
        for (TaskClauseContext clause : context.taskClause()) {
            if (clause.option() != null) {
                options.addAll(OptionBuilder.options(List.of(clause.option())));
            } else if (clause.AFTER() != null) {
                after.addAll(names(clause.name()));
            } else if (condition == null) {
                condition = fragment(clause.expression());
            } else {
                throw SqlException.invalid(
                        "WHEN is stated twice. Join the conditions with AND.", Terminals.position(clause));
            }
        }
        return new Statement.CreateTask(
                mode,
                Terminals.name(context.newName().name()),
                options,
                after,
                condition,
                fragment(context.taskBody()));
    }

    static Statement alter(AlterTaskContext context) {
        return new Statement.AlterTask(
                Terminals.name(context.oldName().name()),
                context.oldName().EXISTS() != null,
                change(context.taskChange()));
    }

    /** Turns a lone SELECT of a system function that acts on a task, and so is no mere query, into its own statement. */
    static Statement selectOrCommand(Query query) {
        if (query.body() instanceof QueryBody.Select select
                && select.from().isEmpty()
                && select.where() == null
                && select.items().size() == 1
                && select.items().get(0) instanceof SelectItem.Single item
                && item.expression() instanceof Expression.Call call
                && Set.of(RESUME_ALL, CANCEL).contains(call.function())
                && call.arguments().size() == 1
                && call.arguments().get(0) instanceof Expression.TextLiteral task) {
            Name name = new Name(SqlParser.parseName(task.value()).parts(), call.position());
            return call.function().equals(CANCEL)
                    ? new Statement.CancelTaskRun(name)
                    : new Statement.AlterTask(name, false, new TaskChange.Resume(true));
        }
        return new Statement.Select(query);
    }

    private static TaskChange change(TaskChangeContext context) {
        if (context.AFTER() != null) {
            List<Name> names = names(context.name());
            return context.ADD() != null ? new TaskChange.AddAfter(names) : new TaskChange.RemoveAfter(names);
        }
        if (context.WHEN() != null) {
            return new TaskChange.ModifyCondition(context.MODIFY() == null ? null : fragment(context.expression()));
        }
        if (context.AS() != null) {
            return new TaskChange.ModifyBody(fragment(context.taskBody()));
        }
        if (context.SET() != null) {
            return new TaskChange.SetOptions(OptionBuilder.options(context.option()));
        }
        if (context.UNSET() != null) {
            return new TaskChange.UnsetOptions(context.identifier().stream()
                    .map(option -> Terminals.name(List.of(option)))
                    .toList());
        }
        return context.RESUME() != null ? new TaskChange.Resume(false) : new TaskChange.Suspend();
    }

    private static List<Name> names(List<NameContext> names) {
        return names.stream().map(Terminals::name).toList();
    }

    private static SqlFragment fragment(ParserRuleContext context) {
        return new SqlFragment(Terminals.source(context), Terminals.position(context));
    }
}
