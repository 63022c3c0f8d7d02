package dev.penstock.store.tasks;

import java.time.Instant;

/**
 * A request that a task run, which stays in the catalog until a run has served it.
 *
 * @param senderId the predecessor that succeeded, or {@link #EXECUTE_TASK}
 * @param graphRun the id that the runs of one pass through a task graph share
 */
public record TaskSignal(long taskId, long senderId, String graphRun, Instant sentAt) {
    public static final long EXECUTE_TASK = 0;
}
