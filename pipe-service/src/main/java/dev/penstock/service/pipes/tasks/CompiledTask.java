package dev.penstock.service.pipes.tasks;

import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Task;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A task's definition with its options and its condition parsed.
 *
 * @param streamCondition its WHEN, if that asks only about streams
 */
public record CompiledTask(
        Task definition, TaskOptions options, @Nullable StreamCondition streamCondition) {
    public static CompiledTask of(Task task) {
        return new CompiledTask(
                task,
                TaskOptions.of(task),
                StreamCondition.parse(task.condition()).orElse(null));
    }

    public QualifiedName name() {
        return definition.name();
    }

    /** Whether it runs as soon as its streams have data, because nothing else says when. */
    public boolean isTriggered() {
        return streamCondition != null
                && options.schedule() == null
                && definition.after().isEmpty();
    }

    /** Whether anything but EXECUTE TASK can start it. */
    public boolean runsByItself() {
        return streamCondition != null
                || options.schedule() != null
                || !definition.after().isEmpty();
    }

    /** Changes whenever the schedule must start afresh. */
    String scheduleKey() {
        return definition.activation() + " " + Objects.toString(options.scheduleText(), "");
    }
}
