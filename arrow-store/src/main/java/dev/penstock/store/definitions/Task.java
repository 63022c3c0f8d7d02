package dev.penstock.store.definitions;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The definition of a task: SQL that runs on a schedule, after other tasks, or when a stream has data.
 *
 * @param id kept when the task is replaced, so that the old and the new one never run at once
 * @param namespace where the short names of the body and the condition are looked up
 * @param options SCHEDULE and the other {@code NAME = value} options, as SQL
 * @param after the predecessors, which may since have been dropped
 * @param owner the user that it runs as, with the {@code role} that this user had when the body was set
 * @param configured whether the config file owns the task, and so removes it when it is taken out
 * @param activation changes each time that the task is resumed, which restarts its schedule
 */
public record Task(
        QualifiedName name,
        long id,
        Namespace namespace,
        String options,
        List<QualifiedName> after,
        @Nullable String condition,
        String body,
        String owner,
        String role,
        boolean configured,
        boolean suspended,
        long activation)
        implements Definition {

    public Task withSettings(String newOptions, List<QualifiedName> newAfter, @Nullable String newCondition) {
        return new Task(
                name,
                id,
                namespace,
                newOptions,
                List.copyOf(newAfter),
                newCondition,
                body,
                owner,
                role,
                configured,
                suspended,
                activation);
    }

    public Task withBody(String newBody, String newOwner, String newRole) {
        return new Task(
                name,
                id,
                namespace,
                options,
                after,
                condition,
                newBody,
                newOwner,
                newRole,
                configured,
                suspended,
                activation);
    }

    public Task withState(boolean nowSuspended, long newActivation) {
        return new Task(
                name,
                id,
                namespace,
                options,
                after,
                condition,
                body,
                owner,
                role,
                configured,
                nowSuspended,
                newActivation);
    }
}
