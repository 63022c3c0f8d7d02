package dev.penstock.store.tasks;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Where one task stands, as its line in {@code task_states} has it.
 *
 * @param scheduleKey identifies the schedule from which {@code nextAt} was computed
 * @param failures how many runs in a row have failed, the last with {@code error}
 * @param notBefore the end of a back-off
 * @param endedAt when the last run ended
 */
public record TaskState(
        long taskId,
        long revision,
        String scheduleKey,
        @Nullable Instant nextAt,
        int failures,
        @Nullable String error,
        Instant notBefore,
        @Nullable Instant endedAt,
        @Nullable Holder holder) {

    /** The run that has claimed the task. If its node is not alive, another may take the task over. */
    public record Holder(String queryId, String node, boolean nodeIsAlive) {}

    /** The state of a task that has no line yet. */
    static TaskState initial(long taskId) {
        return new TaskState(taskId, 0, "", null, 0, null, Instant.EPOCH, null, null);
    }
}
