package dev.penstock.service.pipes.tasks;

import static java.util.Objects.requireNonNull;

import dev.penstock.store.definitions.Task;
import dev.penstock.store.tasks.TaskRun;
import dev.penstock.store.tasks.TaskSignal;
import dev.penstock.store.tasks.TaskSnapshot;
import dev.penstock.store.tasks.TaskState;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Decides from one snapshot which tasks are due. Whatever makes a task due stays in the catalog until a run has served
 * it, so a run that fails or is killed is simply due again.
 */
final class DueTasks {
    /**
     * A run that may be claimed.
     *
     * @param signals those that the run serves
     * @param servesSchedule whether the schedule is due, and so moves on when the run ends
     */
    record Due(
            CompiledTask task,
            TaskState state,
            TaskRun.Cause cause,
            Instant since,
            List<TaskSignal> signals,
            boolean servesSchedule) {}

    private final TaskSnapshot snapshot;
    private final TaskGraph graph;
    private final Predicate<CompiledTask> triggerFires;

    DueTasks(TaskSnapshot snapshot, TaskGraph graph, Predicate<CompiledTask> triggerFires) {
        this.snapshot = snapshot;
        this.graph = graph;
        this.triggerFires = triggerFires;
    }

    /** The runs that may start now, that of the task which has waited longest first. */
    List<Due> among(List<CompiledTask> tasks) {
        return tasks.stream()
                .filter(task -> isFree(task.definition()))
                .flatMap(task -> due(task).stream())
                .filter(due -> hasTurnInGraph(due.task().definition()))
                .sorted(Comparator.comparing(
                        due -> Objects.requireNonNullElse(due.state().endedAt(), Instant.EPOCH)))
                .toList();
    }

    private Optional<Due> due(CompiledTask task) {
        Task definition = task.definition();
        TaskState state = snapshot.stateOf(definition);
        Instant nextAt = state.nextAt();
        boolean scheduled = !definition.suspended() && nextAt != null && !nextAt.isAfter(snapshot.now());
        for (TaskSignal signal : snapshot.signalsTo(definition)) {
            if (signal.senderId() == TaskSignal.EXECUTE_TASK) {
                return Optional.of(
                        new Due(task, state, TaskRun.Cause.EXECUTE_TASK, signal.sentAt(), List.of(signal), false));
            }
        }
        if (scheduled) {
            return Optional.of(new Due(task, state, TaskRun.Cause.SCHEDULE, requireNonNull(nextAt), List.of(), true));
        }
        if (predecessorsHaveSucceeded(definition)) {
            List<TaskSignal> signals = snapshot.signalsTo(definition).stream()
                    .sorted(Comparator.comparing(TaskSignal::sentAt).reversed())
                    .toList();
            return Optional.of(new Due(
                    task, state, TaskRun.Cause.PREDECESSOR, signals.get(0).sentAt(), signals, false));
        }
        // After a failure, a run that finds nothing to do is what clears the task's error.
        return !definition.suspended() && task.isTriggered() && (state.failures() > 0 || triggerFires.test(task))
                ? Optional.of(new Due(task, state, TaskRun.Cause.TRIGGER, snapshot.now(), List.of(), false))
                : Optional.empty();
    }

    /** Whether some predecessor, and each one that is not suspended, has succeeded since the task last ran. */
    private boolean predecessorsHaveSucceeded(Task task) {
        Set<Long> senders =
                snapshot.signalsTo(task).stream().map(TaskSignal::senderId).collect(Collectors.toSet());
        List<Task> predecessors = graph.predecessors(task);
        return !task.suspended()
                && predecessors.stream().anyMatch(before -> senders.contains(before.id()))
                && predecessors.stream().allMatch(before -> before.suspended() || senders.contains(before.id()));
    }

    /**
     * Keeps the passes through a graph apart. A task waits for those before it, and a root waits for those after it, but
     * not for one that is backing off: a task that keeps failing must not stop the rest.
     */
    private boolean hasTurnInGraph(Task task) {
        return graph.ancestors(task).stream().noneMatch(this::isRunningOrNext)
                && graph.descendants(task).stream()
                        .noneMatch(task.after().isEmpty() ? this::isRunningOrNext : this::isRunning);
    }

    private boolean isRunningOrNext(Task task) {
        return isRunning(task) || (isFree(task) && predecessorsHaveSucceeded(task));
    }

    private boolean isRunning(Task task) {
        return snapshot.stateOf(task).holder() != null;
    }

    private boolean isFree(Task task) {
        return !isRunning(task) && !snapshot.stateOf(task).notBefore().isAfter(snapshot.now());
    }
}
