package dev.penstock.service.statements.tasks;

import dev.penstock.expressions.names.Names;
import dev.penstock.service.statements.session.Result;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.commit.Participant;
import dev.penstock.store.commit.Transaction;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Task;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.tasks.TaskSnapshot;
import dev.penstock.store.tasks.TaskState;
import java.util.List;

/** Executes the statements that start or cancel a run of a task. Each only writes to the catalog, which the schedulers follow. */
public record TaskCommands(TableStore store, Namespace namespace, String queryId) {
    public Result execute(Statement.ExecuteTask execute) {
        Task task = Names.resolve(
                Task.class, execute.name(), namespace, store.definitions().current());
        commit(store.tasks().request(task, queryId)).endsStatement("scheduled", true);
        return Result.status(
                "Task " + task.name().last() + " is scheduled to run immediately.",
                store.nodes().isAlone() && !store.committer().hasListeners()
                        ? List.of("Only a daemon runs tasks, so this run waits until one starts.")
                        : List.of());
    }

    public Result cancel(Statement.CancelTaskRun cancel) {
        TaskSnapshot snapshot = store.tasks().snapshot();
        Task task = Names.resolve(Task.class, cancel.name(), namespace, snapshot.definitions());
        TaskState.Holder run = snapshot.stateOf(task).holder();
        boolean cancelled = run != null
                && commit(store.tasks().cancelling(task.id(), run.queryId(), "A user canceled the run."))
                        .endsStatement("canceled", false);
        return Result.status(
                cancelled
                        ? "The run of task " + task.name().last() + " is canceled."
                        : "Task " + task.name().last() + " is not running.",
                List.of());
    }

    private CommitResult commit(Participant change) {
        return store.committer()
                .commit(
                        store.leases().openForDefinitions(),
                        () -> new Transaction(List.of(), List.of(change), queryId));
    }
}
