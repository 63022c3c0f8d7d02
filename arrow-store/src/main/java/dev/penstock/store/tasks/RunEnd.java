package dev.penstock.store.tasks;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the end of a task's run changes in the catalog.
 *
 * @param outcome the run's line in the history, or null to leave none
 * @param failures the task's failures in a row, this run included
 * @param pause how long the task's next run must wait
 * @param nextAt when the schedule is next due
 * @param served the signals that need no further run
 * @param successors the ids of the tasks to signal
 */
public record RunEnd(
        TaskRun.@Nullable Outcome outcome,
        int failures,
        Duration pause,
        @Nullable Instant nextAt,
        List<TaskSignal> served,
        List<Long> successors) {}
