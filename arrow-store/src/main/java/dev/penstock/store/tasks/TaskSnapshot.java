package dev.penstock.store.tasks;

import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Task;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * All that decides which tasks are due, read in one transaction.
 *
 * @param now the catalog's clock, which all nodes share
 * @param tableRevisions by table id, a counter that rises whenever the table changes or a stream on it moves
 */
public record TaskSnapshot(
        Instant now,
        Definitions definitions,
        Map<Long, TaskState> states,
        Map<Long, List<TaskSignal>> signals,
        Map<Long, Long> tableRevisions) {

    public TaskState stateOf(Task task) {
        TaskState state = states.get(task.id());
        return state != null ? state : TaskState.initial(task.id());
    }

    public List<TaskSignal> signalsTo(Task task) {
        return signals.getOrDefault(task.id(), List.of());
    }
}
