package dev.penstock.service.statements.tasks;

import dev.penstock.expressions.names.Names;
import dev.penstock.service.statements.session.Result;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.commit.Transaction;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Task;
import dev.penstock.store.tables.TableStore;
import java.util.List;

/** Executes EXECUTE TASK, which records a request for one run and does not wait for it. */
public record ExecuteTaskExecutor(TableStore store, String queryId) {
    public Result execute(Statement.ExecuteTask execute, Namespace namespace) {
        Task task = Names.resolve(
                Task.class, execute.name(), namespace, store.definitions().current());
        store.committer()
                .commit(
                        store.leases().openForDefinitions(),
                        () -> new Transaction(List.of(), List.of(store.tasks().request(task, queryId)), queryId))
                .endsStatement("scheduled", true);
        return Result.status(
                "Task " + task.name().last() + " is scheduled to run immediately.",
                store.nodes().isAlone() && !store.committer().hasListeners()
                        ? List.of("Only a daemon runs tasks, so this run waits until one starts.")
                        : List.of());
    }
}
