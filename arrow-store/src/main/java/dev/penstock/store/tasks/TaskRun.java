package dev.penstock.store.tasks;

import dev.penstock.store.definitions.QualifiedName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One run of a task, as its line in the history has it.
 *
 * @param queryId identifies the run, and the commit that it makes
 * @param graphRun the id that the runs of one pass through a task graph share
 * @param attempt 1, plus the number of runs in a row that failed before it
 */
public record TaskRun(
        long taskId,
        QualifiedName name,
        String queryId,
        String graphRun,
        String body,
        @Nullable String condition,
        Cause cause,
        int attempt,
        Instant scheduledAt,
        @Nullable Instant startedAt,
        @Nullable Instant endedAt,
        Outcome outcome) {

    /** What made the task due. */
    public enum Cause {
        SCHEDULE,
        TRIGGER,
        PREDECESSOR,
        EXECUTE_TASK
    }

    /** Snowflake's states of a run. */
    public enum State {
        SCHEDULED,
        EXECUTING,
        SUCCEEDED,
        FAILED,
        CANCELLED,
        SKIPPED
    }

    /** A run's state, and the reason if it did not succeed. */
    public record Outcome(
            State state,
            @Nullable String errorCode,
            @Nullable String error) {
        public static Outcome of(State state) {
            return new Outcome(state, null, null);
        }
    }
}
