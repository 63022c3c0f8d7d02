package dev.penstock.service.pipes.tasks;

import dev.penstock.store.commit.Participant;
import java.util.function.Supplier;

/** Runs the SQL of tasks, as each task's owner. Both methods stop when their thread's {@link Cancellation} is cancelled. */
public interface TaskExecutor {
    /** Evaluates the task's WHEN as a query. */
    boolean conditionHolds(CompiledTask task);

    /**
     * Runs the task's body in one transaction, and commits that together with the record of the run.
     *
     * @param record is asked for when the body has run
     * @return false if it lost a race with another writer, and changed nothing
     * @throws SqlException if a statement fails
     * @throws StoreException if the store fails
     */
    boolean run(CompiledTask task, String queryId, Supplier<Participant> record);
}
