package dev.penstock.service.pipes.tasks;

import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Task;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** The tasks of one version of the definitions, and the links that AFTER makes between them. Immutable. */
public final class TaskGraph {
    private final Map<QualifiedName, Task> tasks = new LinkedHashMap<>();
    private final Map<QualifiedName, List<Task>> successors = new HashMap<>();

    public TaskGraph(Definitions definitions) {
        for (Task task : definitions.all(Task.class)) {
            tasks.put(task.name(), task);
            task.after()
                    .forEach(before -> successors
                            .computeIfAbsent(before, name -> new ArrayList<>())
                            .add(task));
        }
    }

    /** Those of a task's predecessors that exist. */
    public List<Task> predecessors(Task task) {
        return task.after().stream().map(tasks::get).filter(Objects::nonNull).toList();
    }

    public List<Task> successors(Task task) {
        return successors.getOrDefault(task.name(), List.of());
    }

    public Collection<Task> ancestors(Task task) {
        return reachable(task, this::predecessors);
    }

    public Collection<Task> descendants(Task task) {
        return reachable(task, this::successors);
    }

    private static Collection<Task> reachable(Task start, Function<Task, List<Task>> links) {
        Map<QualifiedName, Task> found = new LinkedHashMap<>();
        Deque<Task> pending = new ArrayDeque<>(links.apply(start));
        while (!pending.isEmpty()) {
            Task next = pending.pop();
            if (found.putIfAbsent(next.name(), next) == null) {
                pending.addAll(links.apply(next));
            }
        }
        return found.values();
    }
}
