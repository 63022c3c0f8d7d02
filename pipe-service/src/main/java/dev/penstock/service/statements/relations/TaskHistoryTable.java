package dev.penstock.service.statements.relations;

import dev.penstock.query.external.ExternalTable;
import dev.penstock.query.external.TableFunctionArgument;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.service.statements.tasks.TaskReports;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.Task;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.tasks.TaskHistory;
import dev.penstock.store.tasks.TaskRun;
import dev.penstock.store.tasks.TaskSnapshot;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;

/** Presents the runs of tasks, and the next that each has scheduled, as Snowflake's TASK_HISTORY. */
record TaskHistoryTable(TableStore store, ZoneId zone) {
    private static final long DEFAULT_LINES = 100;

    ExternalTable of(List<TableFunctionArgument> stated) {
        FunctionArguments arguments = new FunctionArguments(
                "TASK_HISTORY",
                stated,
                zone,
                "SCHEDULED_TIME_RANGE_START",
                "SCHEDULED_TIME_RANGE_END",
                "RESULT_LIMIT",
                "TASK_NAME",
                "ERROR_ONLY");
        long limit = arguments.count("RESULT_LIMIT").orElse(DEFAULT_LINES);
        if (limit > TaskHistory.MAX_LINES) {
            throw SqlException.invalid(
                    "RESULT_LIMIT of TASK_HISTORY takes a number from 1 to " + TaskHistory.MAX_LINES + ".");
        }
        TaskHistory.Search search = new TaskHistory.Search(
                arguments.timestamp("SCHEDULED_TIME_RANGE_START").orElse(Instant.EPOCH),
                arguments.timestamp("SCHEDULED_TIME_RANGE_END").orElse(Instant.ofEpochMilli(Long.MAX_VALUE)),
                arguments.text("TASK_NAME").map(TaskHistoryTable::lastPart).orElse(null),
                arguments.flag("ERROR_ONLY").orElse(false),
                (int) limit);
        ResultTable<TaskRun> layout = new ResultTable<TaskRun>()
                .text("QUERY_ID", run -> run.startedAt() == null ? null : run.queryId())
                .text("NAME", run -> run.name().last())
                .text("DATABASE_NAME", run -> run.name().parts().get(0))
                .text("SCHEMA_NAME", run -> run.name().parent().last())
                .text("QUERY_TEXT", TaskRun::body)
                .text("CONDITION_TEXT", TaskRun::condition)
                .text("STATE", run -> run.outcome().state().name())
                .text("ERROR_CODE", run -> run.outcome().errorCode())
                .text("ERROR_MESSAGE", run -> run.outcome().error())
                .timestamp("SCHEDULED_TIME", TaskRun::scheduledAt)
                .timestamp("QUERY_START_TIME", TaskRun::startedAt)
                .timestamp("COMPLETED_TIME", TaskRun::endedAt)
                .text("RETURN_VALUE", run -> null)
                .text("SCHEDULED_FROM", TaskHistoryTable::scheduledFrom)
                .number("ATTEMPT_NUMBER", run -> (long) run.attempt())
                .text("GRAPH_RUN_GROUP_ID", run -> run.startedAt() == null ? null : run.graphRun());
        return ResultRelation.of(
                layout,
                () -> Stream.concat(scheduled(search), store.taskHistory().find(search).stream())
                        .limit(limit)
                        .iterator());
    }

    private Stream<TaskRun> scheduled(TaskHistory.Search search) {
        TaskSnapshot snapshot = store.tasks().snapshot();
        return snapshot.definitions().all(Task.class).stream()
                .filter(task -> !search.errorsOnly() && snapshot.stateOf(task).nextAt() != null)
                .filter(task -> search.taskName() == null || task.name().last().equalsIgnoreCase(search.taskName()))
                .flatMap(task -> Stream.ofNullable(TaskReports.nextRun(task, snapshot))
                        .filter(time -> !time.isBefore(search.from()) && !time.isAfter(search.until()))
                        .map(time -> new TaskRun(
                                task.id(),
                                task.name(),
                                "",
                                "",
                                task.body(),
                                task.condition(),
                                TaskRun.Cause.SCHEDULE,
                                snapshot.stateOf(task).failures() + 1,
                                time,
                                null,
                                null,
                                TaskRun.Outcome.of(TaskRun.State.SCHEDULED))));
    }

    private static String scheduledFrom(TaskRun run) {
        return switch (run.cause()) {
            case EXECUTE_TASK -> "EXECUTE TASK";
            case SCHEDULE, TRIGGER, PREDECESSOR ->
                run.attempt() > 1 ? "AUTOMATIC RETRY" : run.cause().name();
        };
    }

    /** A task's name without its database and schema. Text that is no SQL name, such as one with a dash, is taken as it is. */
    private static String lastPart(String name) {
        try {
            return SqlParser.parseName(name).last();
        } catch (SqlException notAName) {
            return name;
        }
    }
}
