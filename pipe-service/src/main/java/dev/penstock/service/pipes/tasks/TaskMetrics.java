package dev.penstock.service.pipes.tasks;

import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.tasks.TaskRun;
import dev.penstock.store.tasks.TaskSnapshot;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The Prometheus metrics of tasks. Each counter exists from the start, so that a rate includes its first increment. */
final class TaskMetrics {
    private static final List<TaskRun.State> OUTCOMES =
            List.of(TaskRun.State.SUCCEEDED, TaskRun.State.FAILED, TaskRun.State.SKIPPED, TaskRun.State.CANCELLED);

    private final MeterRegistry meters;
    private final MultiGauge failures;
    private Map<QualifiedName, Integer> shown = Map.of();

    TaskMetrics(MeterRegistry meters) {
        this.meters = meters;
        this.failures = MultiGauge.builder("penstock.task.failures")
                .description("How many of the task's runs in a row have failed")
                .register(meters);
    }

    void count(QualifiedName task, TaskRun.State outcome) {
        runs(task, outcome).increment();
    }

    /** Follows the catalog. The failures of a task that was suspended by hand do not count. */
    void update(List<CompiledTask> tasks, TaskSnapshot snapshot) {
        Map<QualifiedName, Integer> now = new HashMap<>();
        for (CompiledTask task : tasks) {
            int failed = snapshot.stateOf(task.definition()).failures();
            now.put(
                    task.name(),
                    !task.definition().suspended() || task.options().suspendsAfter(failed) ? failed : 0);
        }
        if (!now.equals(shown)) {
            now.keySet()
                    .forEach(task ->
                            OUTCOMES.forEach(outcome -> runs(task, outcome).increment(0)));
            failures.register(
                    now.entrySet().stream()
                            .map(task -> MultiGauge.Row.of(
                                    Tags.of("task", task.getKey().toString()), task.getValue()))
                            .toList(),
                    true);
            shown = now;
        }
    }

    private Counter runs(QualifiedName task, TaskRun.State outcome) {
        return Counter.builder("penstock.task.runs")
                .description("Runs of the task that ended on this node")
                .tags("task", task.toString(), "outcome", outcome.name().toLowerCase(Locale.ROOT))
                .register(meters);
    }
}
