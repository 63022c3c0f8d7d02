package dev.penstock.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an ALTER TASK does. */
public sealed interface TaskChange {
    record Suspend() implements TaskChange {}

    /** RESUME, or if {@code withDependents}, SYSTEM$TASK_DEPENDENTS_ENABLE. */
    record Resume(boolean withDependents) implements TaskChange {}

    record SetOptions(List<Option> options) implements TaskChange {}

    record UnsetOptions(List<Name> names) implements TaskChange {}

    record ModifyBody(SqlFragment body) implements TaskChange {}

    /** MODIFY WHEN, or with no condition, REMOVE WHEN. */
    record ModifyCondition(@Nullable SqlFragment condition) implements TaskChange {}

    record AddAfter(List<Name> predecessors) implements TaskChange {}

    record RemoveAfter(List<Name> predecessors) implements TaskChange {}
}
