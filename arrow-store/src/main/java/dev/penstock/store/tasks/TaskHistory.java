package dev.penstock.store.tasks;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.definitions.QualifiedName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The history of task runs: a line for each, from its start until its retention ends. */
public final class TaskHistory {
    /** The most lines that a task keeps, and that one search returns. */
    public static final int MAX_LINES = 10_000;

    private static final Duration RETENTION = Duration.ofDays(7);

    /** Each line has a copy of the task's SQL, so a long one is cut. */
    private static final int MAX_TEXT_CHARACTERS = 8_000;

    private static final int LINES_PER_WRITE = 1000;
    private static final String ERASED = "The text of this error was erased by VACUUM.";

    /**
     * Which lines to find, by when they were scheduled.
     *
     * @param taskName without its database and schema, in any letter case
     */
    public record Search(
            Instant from, Instant until, @Nullable String taskName, boolean errorsOnly, int limit) {}

    private final Catalog catalog;

    public TaskHistory(Catalog catalog) {
        this.catalog = catalog;
    }

    /** The matching lines, newest first. */
    public List<TaskRun> find(Search search) {
        String name = search.taskName() == null ? ":name = ''" : "upper(name) = upper(:name)";
        String errors = search.errorsOnly() ? " AND state IN ('FAILED', 'CANCELLED')" : "";
        return catalog.read(handle -> handle.createQuery("SELECT * FROM task_runs WHERE " + name + errors
                        + " AND scheduled_at BETWEEN :from AND :until ORDER BY id DESC LIMIT :limit")
                .bind("name", Objects.toString(search.taskName(), ""))
                .bind("from", search.from().toEpochMilli())
                .bind("until", search.until().toEpochMilli())
                .bind("limit", search.limit())
                .map((row, context) -> read(row))
                .list());
    }

    /** Deletes the lines that are past their retention, and each task's oldest beyond {@link #MAX_LINES}. */
    public void expire() {
        deleteAll("ended_at < (SELECT %s - %d) AND id IN (SELECT id FROM task_runs ORDER BY id LIMIT %d)"
                .formatted(catalog.dialect().now(), RETENTION.toMillis(), LINES_PER_WRITE));
        List<Long> overfull = catalog.read(
                handle -> handle.select("SELECT task_id FROM task_runs GROUP BY task_id HAVING count(*) > ?", MAX_LINES)
                        .mapTo(long.class)
                        .list());
        overfull.forEach(task ->
                deleteAll("id IN (SELECT id FROM task_runs WHERE task_id = %d ORDER BY id DESC LIMIT %d OFFSET %d)"
                        .formatted(task, LINES_PER_WRITE, MAX_LINES)));
    }

    /** Erases the text of every failure for VACUUM, since it may quote a row of any table. */
    public void eraseErrors() {
        catalog.write(handle -> handle.execute("UPDATE task_states SET error = ? WHERE error IS NOT NULL", ERASED)
                + handle.execute(
                        "UPDATE task_runs SET error = ? WHERE state = 'FAILED' AND error <> ?", ERASED, ERASED));
    }

    static void start(Handle handle, String now, TaskRun run) {
        handle.createUpdate("""
                        INSERT INTO task_runs (task_id, query_id, graph_run, database_name, schema_name, name, body, condition_text,
                            cause, attempt, scheduled_at, started_at, state)
                        VALUES (:task, :query, :graph, :database, :schema, :name, :body, :condition, :cause, :attempt, :scheduled,
                            %s, 'EXECUTING')""".formatted(now))
                .bind("task", run.taskId())
                .bind("query", run.queryId())
                .bind("graph", run.graphRun())
                .bind("database", run.name().parts().get(0))
                .bind("schema", run.name().parent().last())
                .bind("name", run.name().last())
                .bind("body", shorten(run.body()))
                .bind("condition", run.condition() == null ? null : shorten(run.condition()))
                .bind("cause", run.cause().name())
                .bind("attempt", run.attempt())
                .bind("scheduled", run.scheduledAt().toEpochMilli())
                .execute();
    }

    /** Completes a run's line, or removes it if there is no outcome to record. */
    static void end(Handle handle, String now, String queryId, TaskRun.@Nullable Outcome outcome) {
        if (outcome == null) {
            handle.execute("DELETE FROM task_runs WHERE query_id = ?", queryId);
            return;
        }
        handle.createUpdate("UPDATE task_runs SET ended_at = " + now
                        + ", state = :state, error_code = :code, error = :error WHERE query_id = :query")
                .bind("state", outcome.state().name())
                .bind("code", outcome.errorCode())
                .bind("error", outcome.error())
                .bind("query", queryId)
                .execute();
    }

    static @Nullable Instant instant(ResultSet row, String column) throws SQLException {
        long millis = row.getLong(column);
        return row.wasNull() ? null : Instant.ofEpochMilli(millis);
    }

    private void deleteAll(String condition) {
        int deleted;
        do {
            deleted = catalog.write(handle -> handle.execute("DELETE FROM task_runs WHERE " + condition));
        } while (deleted > 0);
    }

    private static String shorten(String text) {
        return text.codePointCount(0, text.length()) <= MAX_TEXT_CHARACTERS
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_TEXT_CHARACTERS)) + "...";
    }

    private static TaskRun read(ResultSet row) throws SQLException {
        return new TaskRun(
                row.getLong("task_id"),
                QualifiedName.of(row.getString("database_name"), row.getString("schema_name"), row.getString("name")),
                row.getString("query_id"),
                row.getString("graph_run"),
                row.getString("body"),
                row.getString("condition_text"),
                TaskRun.Cause.valueOf(row.getString("cause")),
                row.getInt("attempt"),
                Instant.ofEpochMilli(row.getLong("scheduled_at")),
                instant(row, "started_at"),
                instant(row, "ended_at"),
                new TaskRun.Outcome(
                        TaskRun.State.valueOf(row.getString("state")),
                        row.getString("error_code"),
                        row.getString("error")));
    }
}
