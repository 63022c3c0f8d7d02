package dev.penstock.service.statements.objects;

import dev.penstock.expressions.names.Names;
import dev.penstock.expressions.names.Suggestions;
import dev.penstock.service.pipes.tasks.CompiledTask;
import dev.penstock.service.pipes.tasks.StreamCondition;
import dev.penstock.service.pipes.tasks.TaskGraph;
import dev.penstock.service.pipes.tasks.TaskOptions;
import dev.penstock.service.statements.session.Parameters;
import dev.penstock.service.statements.session.Result;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.parser.SqlText;
import dev.penstock.sql.parser.StatementSource;
import dev.penstock.sql.parser.TaskBodyParser;
import dev.penstock.sql.tree.CreateMode;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.SqlFragment;
import dev.penstock.sql.tree.Statement;
import dev.penstock.sql.tree.TaskChange;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Stream;
import dev.penstock.store.definitions.Task;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Executes CREATE TASK and ALTER TASK on a draft of the definitions, for a user's statement and for the config alike.
 *
 * @param parseBody parses a task's body, and refuses one that a task cannot run
 */
public record TaskStatements(DraftEditor editor, Function<String, List<Statement>> parseBody) {
    private static final int MAX_PREDECESSORS = 100;

    /** Creates a task that is suspended, as in Snowflake. Returns the status message. */
    public String create(Statement.CreateTask create) {
        boolean isNew = editor.draft()
                .find(Task.class, editor.newName(Task.class, create.name()))
                .isEmpty();
        String status = define(create, true);
        if (isNew || create.mode() != CreateMode.IF_NOT_EXISTS) {
            checkPredecessors(create);
        }
        if (isNew && editor.mode() == DraftEditor.Mode.DECLARATIVE) {
            editor.notices()
                    .add(
                            "Task " + create.name()
                                    + " starts suspended. ALTER TASK can RESUME it. One under the config's tasks starts by itself.");
        }
        return status;
    }

    /** Creates a task of the config's {@code tasks}, which runs at once. Its predecessors may be declared later. */
    public void declare(Statement.CreateTask create) {
        var unused = define(create, false);
        CompiledTask task = CompiledTask.of(existing(create.name()));
        if (create.condition() != null && !task.runsByItself()) {
            throw neverStarts(task.definition(), create.condition().start());
        }
    }

    /** Checks that a new task's predecessors exist, and do not come after it. */
    public void checkPredecessors(Statement.CreateTask create) {
        checkPredecessors(existing(create.name()), create.after());
    }

    /** Returns the status message. */
    public String alter(Statement.AlterTask alter) {
        Task task = editor.find(Task.class, alter.name(), alter.ifExists()).orElse(null);
        if (task == null) {
            return Result.DONE;
        }
        TaskChange change = alter.change();
        if (change instanceof TaskChange.Resume resume) {
            resume(task, alter.name().position());
            if (resume.withDependents()) {
                new TaskGraph(editor.draft())
                        .descendants(task)
                        .forEach(later -> resume(later, alter.name().position()));
            }
        } else if (change instanceof TaskChange.Suspend) {
            editor.draft().put(task.withState(true, task.activation()));
        } else {
            Task altered = altered(task, change);
            checkStart(altered, alter.name().position());
            editor.draft().put(altered);
            if (change instanceof TaskChange.AddAfter added) {
                checkPredecessors(altered, added.predecessors());
            }
            suspendIfNeverStarts(task, altered);
            if (task.configured()) {
                editor.notices()
                        .add("The config declares task " + task.name()
                                + ", so this lasts only until the config is next applied.");
            }
        }
        return Result.DONE;
    }

    private String define(Statement.CreateTask create, boolean suspended) {
        QualifiedName name = editor.newName(Task.class, create.name());
        Namespace namespace = new Namespace(name.parts().get(0), name.parent().last());
        Optional<Task> existing = editor.draft().find(Task.class, name);
        long id = existing.map(Task::id).orElseGet(editor.draft()::newId);
        Task task = new Task(
                name,
                id,
                namespace,
                checkedOptions(create.options()),
                qualify(create.after(), namespace),
                create.condition() == null ? null : checkedCondition(create.condition(), namespace),
                checkedBody(create.body()),
                editor.user().name(),
                editor.user().role().name(),
                editor.mode() == DraftEditor.Mode.DECLARATIVE,
                suspended,
                0);
        checkStart(task, create.name().position());
        return editor.create(
                create.mode(),
                create.name(),
                task,
                old -> task.withState(((Task) old).suspended(), ((Task) old).activation()));
    }

    private Task altered(Task task, TaskChange change) {
        if (change instanceof TaskChange.ModifyBody modify) {
            return task.withBody(
                    checkedBody(modify.body()),
                    editor.user().name(),
                    editor.user().role().name());
        }
        Map<String, Option> options = new LinkedHashMap<>();
        SqlParser.parseOptions(task.options()).forEach(option -> options.put(option.name(), option));
        Set<QualifiedName> after = new LinkedHashSet<>(task.after());
        String condition = task.condition();
        if (change instanceof TaskChange.SetOptions set) {
            var unused = checkedOptions(set.options());
            set.options().forEach(option -> options.put(option.name(), option));
        } else if (change instanceof TaskChange.UnsetOptions unset) {
            for (Name name : unset.names()) {
                if (options.remove(name.last()) == null && !TaskOptions.names().contains(name.last())) {
                    checkParameter(name.last(), name.position(), parameters -> parameters.without(name.last()));
                }
            }
        } else if (change instanceof TaskChange.ModifyCondition modify) {
            condition = modify.condition() == null ? null : checkedCondition(modify.condition(), task.namespace());
        } else if (change instanceof TaskChange.AddAfter add) {
            after.addAll(qualify(add.predecessors(), task.namespace()));
        } else {
            for (Name name : ((TaskChange.RemoveAfter) change).predecessors()) {
                if (!after.remove(Names.qualify(Task.class, name, task.namespace()))) {
                    throw SqlException.invalid(
                            "Task " + task.name() + " does not come after " + name + ".", name.position());
                }
            }
        }
        return task.withSettings(SqlText.options(List.copyOf(options.values())), List.copyOf(after), condition);
    }

    private void resume(Task task, Position position) {
        if (!CompiledTask.of(task).runsByItself()) {
            throw neverStarts(task, position);
        }
        if (task.suspended()) {
            editor.draft().put(task.withState(false, editor.draft().newId()));
        }
    }

    /** As in Snowflake, a task that loses its last predecessor is suspended, so that its WHEN does not become a trigger. */
    private void suspendIfNeverStarts(Task before, Task after) {
        boolean becameRoot = after.after().isEmpty() && !before.after().isEmpty();
        if (!after.suspended() && (becameRoot || !CompiledTask.of(after).runsByItself())) {
            editor.draft().put(after.withState(true, after.activation()));
            editor.notices().add("Task " + after.name() + " is now suspended, since it has lost what started it.");
        }
    }

    private String checkedOptions(List<Option> stated) {
        TaskOptions options = TaskOptions.read(stated);
        for (Option option : stated) {
            String value = options.parameters().get(option.name());
            if (value != null) {
                checkParameter(
                        option.name(),
                        option.position(),
                        parameters -> parameters.with(
                                option.name(), value, editor.context().reading().timeZone()));
            } else if (TaskOptions.WITHOUT_EFFECT.contains(option.name())) {
                editor.notices().add(option.name() + " has no effect: a task runs in the daemon.");
            }
        }
        return SqlText.options(stated);
    }

    private static void checkParameter(String name, Position position, UnaryOperator<Parameters> change) {
        try {
            var unused = change.apply(Parameters.DEFAULT);
        } catch (SqlException e) {
            String suggestion = Suggestions.didYouMean(name, TaskOptions.names());
            throw SqlException.invalid(
                    suggestion.isEmpty()
                            ? String.valueOf(e.getMessage())
                            : name + " is not an option of a task." + suggestion,
                    position);
        }
    }

    private String checkedBody(SqlFragment body) {
        var unused = TaskBodyParser.within(
                new StatementSource(body.text(), body.start()), () -> parseBody.apply(body.text()));
        return body.text();
    }

    /** A stream that is missing is an error in the config, whose order is fixed, and a notice in a script. */
    private String checkedCondition(SqlFragment condition, Namespace namespace) {
        List<Name> streams = TaskBodyParser.within(
                new StatementSource(condition.text(), condition.start()),
                () -> StreamCondition.parse(condition.text())
                        .map(StreamCondition::streams)
                        .orElse(List.of()));
        for (Name stream : streams) {
            QualifiedName name = Names.qualify(Stream.class, stream, namespace);
            if (editor.mode() == DraftEditor.Mode.DECLARATIVE) {
                Names.require(Stream.class, name, condition.start(), editor.draft());
            } else if (editor.draft().find(Stream.class, name).isEmpty()) {
                editor.notices().add("Stream " + name + " does not exist, so the task will fail until it does.");
            }
        }
        return condition.text();
    }

    private void checkPredecessors(Task task, List<Name> predecessors) {
        TaskGraph graph = new TaskGraph(editor.draft());
        for (Name name : predecessors) {
            Task before = Names.resolve(Task.class, name, task.namespace(), editor.draft());
            if (before.id() == task.id()
                    || graph.ancestors(before).stream().anyMatch(earlier -> earlier.id() == task.id())) {
                throw SqlException.invalid(
                        "Task " + task.name() + " cannot come after " + before.name()
                                + ", since it would then wait for itself.",
                        name.position());
            }
        }
    }

    private static void checkStart(Task task, Position position) {
        if (!task.after().isEmpty() && TaskOptions.of(task).schedule() != null) {
            throw SqlException.invalid(
                    "A task has a SCHEDULE or comes AFTER others, not both. Give the schedule to the first task of the chain.",
                    position);
        }
        if (task.after().size() > MAX_PREDECESSORS) {
            throw SqlException.invalid("A task can come after at most " + MAX_PREDECESSORS + " others.", position);
        }
    }

    private static SqlException neverStarts(Task task, Position position) {
        return SqlException.invalid(
                "Nothing would start task " + task.name() + ". Give it a SCHEDULE, an AFTER, or a WHEN of only"
                        + " SYSTEM$STREAM_HAS_DATA, AND and OR. EXECUTE TASK runs it once.",
                position);
    }

    private Task existing(Name name) {
        return Names.resolve(Task.class, name, editor.namespace(), editor.draft());
    }

    private static List<QualifiedName> qualify(List<Name> names, Namespace namespace) {
        return names.stream()
                .map(name -> Names.qualify(Task.class, name, namespace))
                .distinct()
                .toList();
    }
}
