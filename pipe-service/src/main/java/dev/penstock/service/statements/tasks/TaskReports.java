package dev.penstock.service.statements.tasks;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.penstock.query.rows.ResultBatches;
import dev.penstock.service.pipes.tasks.CompiledTask;
import dev.penstock.service.pipes.tasks.TaskGraph;
import dev.penstock.service.statements.session.LikeFilter;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.store.definitions.Task;
import dev.penstock.store.tasks.TaskSnapshot;
import dev.penstock.store.tasks.TaskState;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Formats tasks as the results of SHOW TASKS, DESCRIBE TASK and SHOW TASK STATUS. */
public final class TaskReports {
    private TaskReports() {}

    /** Snowflake's columns for SHOW TASKS and DESCRIBE TASK. */
    public static ResultBatches definitions(List<Task> tasks) {
        return new ResultTable<CompiledTask>()
                .timestamp("created_on", task -> null)
                .text("name", task -> task.name().last())
                .text("id", task -> String.valueOf(task.definition().id()))
                .text("database_name", task -> task.name().parts().get(0))
                .text("schema_name", task -> task.name().parent().last())
                .text("owner", task -> task.definition().role())
                .text("comment", task -> task.options().comment())
                .text("warehouse", task -> task.options().warehouse())
                .text("schedule", task -> task.options().scheduleText())
                .text("predecessors", task -> predecessors(task.definition()))
                .text("state", task -> task.definition().suspended() ? "suspended" : "started")
                .text("definition", task -> task.definition().body().strip())
                .text("condition", task -> task.definition().condition())
                .text(
                        "allow_overlapping_execution",
                        task -> task.definition().after().isEmpty() ? "false" : null)
                .text("error_integration", task -> null)
                .of(tasks.stream().map(CompiledTask::of).toList());
    }

    /** SHOW TASK STATUS: how each task of every schema is getting on, and why if it is not. */
    public static ResultBatches status(TaskSnapshot snapshot, @Nullable String like) {
        Predicate<String> wanted = LikeFilter.of(like);
        TaskGraph graph = new TaskGraph(snapshot.definitions());
        return new ResultTable<Task>()
                .text("task", task -> task.name().toString())
                .text("state", task -> state(task, snapshot.stateOf(task)))
                .number("failures", task -> (long) snapshot.stateOf(task).failures())
                .text("reason", task -> reason(task, snapshot.stateOf(task), graph))
                .timestamp("last_run_at", task -> snapshot.stateOf(task).endedAt())
                .timestamp("next_run_at", task -> nextRun(task, snapshot))
                .of(snapshot.definitions().all(Task.class).stream()
                        .filter(task -> wanted.test(task.name().last()))
                        .sorted(Comparator.comparing(task -> task.name().toString()))
                        .toList());
    }

    /** When a task's schedule or its next retry is due, or null if neither is. */
    public static @Nullable Instant nextRun(Task task, TaskSnapshot snapshot) {
        TaskState state = snapshot.stateOf(task);
        if (task.suspended() || state.holder() != null) {
            return null;
        }
        Instant nextAt = state.nextAt();
        if (nextAt == null) {
            boolean retries = state.failures() > 0
                    && (!snapshot.signalsTo(task).isEmpty()
                            || CompiledTask.of(task).isTriggered());
            return retries ? state.notBefore() : null;
        }
        return nextAt.isAfter(state.notBefore()) ? nextAt : state.notBefore();
    }

    private static String state(Task task, TaskState state) {
        if (task.suspended() && state.holder() == null) {
            return "SUSPENDED";
        }
        return state.failures() > 0 ? "FAILING" : state.holder() != null ? "EXECUTING" : "STARTED";
    }

    private static @Nullable String reason(Task task, TaskState state, TaskGraph graph) {
        if (state.error() != null || task.suspended() || task.after().isEmpty()) {
            return state.error();
        }
        List<Task> predecessors = graph.predecessors(task);
        if (predecessors.isEmpty()) {
            return "It comes after " + task.after().get(0) + ", which does not exist.";
        }
        return predecessors.stream().allMatch(Task::suspended)
                ? "It comes after " + predecessors.get(0).name() + ", which is suspended."
                : null;
    }

    private static String predecessors(Task task) {
        ArrayNode names = JsonNodeFactory.instance.arrayNode();
        task.after().forEach(name -> names.add(name.toString()));
        return names.toString();
    }
}
