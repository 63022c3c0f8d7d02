package dev.penstock.store.tasks;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.ConflictException;
import dev.penstock.store.commit.Participant;
import dev.penstock.store.definitions.DefinitionStore;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Task;
import dev.penstock.store.nodes.Nodes;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Lets one node at a time run each task. A node claims a run, and ends the claim in the transaction that commits the
 * run's work. A node that was frozen meanwhile finds its claim gone, and so commits nothing.
 */
public final class TaskClaims {
    private final Catalog catalog;
    private final DefinitionStore definitions;
    private final Nodes nodes;
    private final String now;

    public TaskClaims(Catalog catalog, DefinitionStore definitions, Nodes nodes) {
        this.catalog = catalog;
        this.definitions = definitions;
        this.nodes = nodes;
        this.now = catalog.dialect().now();
    }

    public TaskSnapshot snapshot() {
        return catalog.read(handle -> {
            Definitions current = definitions.current(handle);
            return new TaskSnapshot(
                    Instant.ofEpochMilli(
                            handle.select("SELECT " + now).mapTo(long.class).one()),
                    current,
                    states(handle),
                    handle.select("SELECT task_id, sender_id, graph_run, sent_at FROM task_signals")
                            .map((row, context) -> new TaskSignal(
                                    row.getLong(1),
                                    row.getLong(2),
                                    row.getString(3),
                                    Instant.ofEpochMilli(row.getLong(4))))
                            .collect(Collectors.groupingBy(TaskSignal::taskId)),
                    handle.select("SELECT table_id, revision FROM table_versions WHERE held_version IS NOT NULL")
                            .map((row, context) -> Map.entry(row.getLong(1), row.getLong(2)))
                            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
        });
    }

    /** Starts a task's schedule afresh, and forgets its failures, unless its state has changed since it was read. */
    public void reschedule(TaskState seen, String scheduleKey, @Nullable Instant nextAt) {
        catalog.write(handle -> handle.createUpdate("""
                        INSERT INTO task_states (task_id, revision, schedule_key, next_at, failures, not_before)
                        VALUES (:task, 1, :key, :next, 0, 0)
                        ON CONFLICT (task_id) DO UPDATE SET revision = task_states.revision + 1, schedule_key = excluded.schedule_key,
                            next_at = excluded.next_at, failures = 0, error = NULL, not_before = 0
                        WHERE task_states.revision = :revision""")
                .bind("task", seen.taskId())
                .bind("key", scheduleKey)
                .bind("next", millis(nextAt))
                .bind("revision", seen.revision())
                .execute());
    }

    /** Claims a run for this node. False if the task's state, or any definition, has changed since the snapshot. */
    public boolean claim(TaskSnapshot seen, TaskState state, TaskRun run) {
        return catalog.write(handle -> {
            boolean claimed = handle.execute(
                            """
                    UPDATE task_states SET revision = revision + 1, query_id = ?, node = ?
                    WHERE task_id = ? AND revision = ? AND (SELECT version FROM definition_state) = ?""",
                            run.queryId(),
                            nodes.id(),
                            state.taskId(),
                            state.revision(),
                            seen.definitions().version())
                    == 1;
            if (claimed) {
                TaskHistory.start(handle, now, run);
            }
            return claimed;
        });
    }

    public boolean isStillClaimed(TaskRun run) {
        return catalog.read(handle -> handle.select(
                                "SELECT count(*) FROM task_states WHERE task_id = ? AND query_id = ?",
                                run.taskId(),
                                run.queryId())
                        .mapTo(int.class)
                        .one())
                == 1;
    }

    /** Ends a run as part of its transaction, which is rejected if the claim was lost. */
    public Participant ending(TaskRun run, RunEnd end) {
        return handle ->
                ConflictException.require(end(handle, run, end), "Another node took task " + run.name() + " over.");
    }

    /** Ends a run that has nothing to commit. False if it has ended already, or its claim was lost. */
    public boolean end(TaskRun run, RunEnd end) {
        return catalog.write(handle -> end(handle, run, end));
    }

    /** Takes the claim from a run that will never end by itself, and leaves the task due for whatever it was before. */
    public boolean cancel(long taskId, String queryId, String reason) {
        return catalog.write(handle -> cancel(handle, taskId, queryId, reason));
    }

    /** Cancels a run for a user. Unlike after {@link #cancel}, the task forgets its signals and restarts its schedule. */
    public Participant cancelling(long taskId, String queryId, String reason) {
        return handle -> {
            ConflictException.require(cancel(handle, taskId, queryId, reason), "The run has ended.");
            handle.execute("UPDATE task_states SET schedule_key = '' WHERE task_id = ?", taskId);
            handle.execute("DELETE FROM task_signals WHERE task_id = ?", taskId);
        };
    }

    /** The effect of EXECUTE TASK: it asks for one run, and ends any back-off. */
    public Participant request(Task task, String graphRun) {
        return handle -> {
            handle.execute("UPDATE task_states SET not_before = 0 WHERE task_id = ?", task.id());
            signal(handle, task.id(), TaskSignal.EXECUTE_TASK, graphRun);
        };
    }

    /** Forgets the state of a dropped task, unless it still runs. Its history stays. */
    public void forget(long taskId) {
        catalog.write(handle -> handle.execute("DELETE FROM task_states WHERE task_id = ? AND query_id IS NULL", taskId)
                + handle.execute("DELETE FROM task_signals WHERE task_id = ?", taskId));
    }

    private boolean cancel(Handle handle, long taskId, String queryId, String reason) {
        boolean cancelled = handle.execute(
                        "UPDATE task_states SET revision = revision + 1, query_id = NULL, node = NULL WHERE task_id = ? AND query_id = ?",
                        taskId,
                        queryId)
                == 1;
        if (cancelled) {
            TaskHistory.end(handle, now, queryId, new TaskRun.Outcome(TaskRun.State.CANCELLED, null, reason));
        }
        return cancelled;
    }

    private boolean end(Handle handle, TaskRun run, RunEnd end) {
        TaskRun.Outcome outcome = end.outcome();
        int ended = handle.createUpdate("""
                        UPDATE task_states SET revision = revision + 1, query_id = NULL, node = NULL, next_at = :next,
                            failures = :failures, error = :error, not_before = %1$s + :pause, ended_at = %1$s
                        WHERE task_id = :task AND query_id = :query""".formatted(now))
                .bind("next", millis(end.nextAt()))
                .bind("failures", end.failures())
                .bind("error", outcome == null || end.failures() == 0 ? null : outcome.error())
                .bind("pause", end.pause().toMillis())
                .bind("task", run.taskId())
                .bind("query", run.queryId())
                .execute();
        if (ended == 0) {
            return false;
        }
        TaskHistory.end(handle, now, run.queryId(), outcome);
        // A signal that was sent again during the run has another graph_run, and so stays.
        end.served()
                .forEach(signal -> handle.execute(
                        "DELETE FROM task_signals WHERE task_id = ? AND sender_id = ? AND graph_run = ?",
                        signal.taskId(),
                        signal.senderId(),
                        signal.graphRun()));
        end.successors().forEach(successor -> signal(handle, successor, run.taskId(), run.graphRun()));
        return true;
    }

    private void signal(Handle handle, long taskId, long senderId, String graphRun) {
        handle.execute("""
                INSERT INTO task_signals (task_id, sender_id, graph_run, sent_at) VALUES (?, ?, ?, %s)
                ON CONFLICT (task_id, sender_id) DO UPDATE SET graph_run = excluded.graph_run, sent_at = excluded.sent_at""".formatted(now), taskId, senderId, graphRun);
    }

    private Map<Long, TaskState> states(Handle handle) {
        return handle.select("""
                        SELECT task_states.*, (SELECT count(*) FROM nodes WHERE nodes.id = node AND expires_at >= %s) AS live_nodes
                        FROM task_states""".formatted(now))
                .map((row, context) -> state(row))
                .collect(Collectors.toMap(TaskState::taskId, state -> state));
    }

    private TaskState state(ResultSet row) throws SQLException {
        String node = row.getString("node");
        return new TaskState(
                row.getLong("task_id"),
                row.getLong("revision"),
                row.getString("schedule_key"),
                TaskHistory.instant(row, "next_at"),
                row.getInt("failures"),
                row.getString("error"),
                Instant.ofEpochMilli(row.getLong("not_before")),
                TaskHistory.instant(row, "ended_at"),
                node == null
                        ? null
                        : new TaskState.Holder(
                                row.getString("query_id"),
                                node,
                                node.equals(nodes.id()) || (!nodes.isAlone() && row.getInt("live_nodes") > 0)));
    }

    private static @Nullable Long millis(@Nullable Instant time) {
        return time == null ? null : time.toEpochMilli();
    }
}
