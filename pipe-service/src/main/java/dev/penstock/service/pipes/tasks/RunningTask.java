package dev.penstock.service.pipes.tasks;

import dev.penstock.service.runtime.HumanText;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.Task;
import dev.penstock.store.streams.StreamPositions;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.tasks.RunEnd;
import dev.penstock.store.tasks.TaskClaims;
import dev.penstock.store.tasks.TaskRun;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One claimed run of a task on this node, from its condition to the end of its claim. */
final class RunningTask {
    private static final Logger LOG = LoggerFactory.getLogger(RunningTask.class);
    private static final int MAX_RACES_LOST = 50;
    private static final Duration FIRST_BACKOFF = Duration.ofSeconds(1);
    private static final Duration MAX_BACKOFF = Duration.ofMinutes(1);

    /** What every run needs. */
    record Services(TableStore store, TaskExecutor executor, StreamTriggers triggers, TaskMetrics metrics) {}

    final TaskRun run;

    private final Services services;
    private final TaskClaims claims;
    private final DueTasks.Due due;
    private final CompiledTask task;
    private final List<Long> successors;
    private final Instant claimedAt;
    private final long claimedAtNanos = System.nanoTime();
    private final Cancellation cancellation = new Cancellation();
    private volatile boolean timedOut;

    /** Whether the run has got as far as to end its own claim. */
    private volatile boolean ending;

    /** @param now by the catalog's clock */
    RunningTask(Services services, DueTasks.Due due, TaskGraph graph, Instant now) {
        this.services = services;
        this.claims = services.store().tasks();
        this.due = due;
        this.task = due.task();
        this.claimedAt = now;
        Task definition = task.definition();
        this.successors = graph.successors(definition).stream()
                .filter(successor -> !successor.suspended())
                .map(Task::id)
                .toList();
        String queryId = UUID.randomUUID().toString();
        this.run = new TaskRun(
                definition.id(),
                definition.name(),
                queryId,
                due.signals().isEmpty() ? queryId : due.signals().get(0).graphRun(),
                definition.body(),
                definition.condition(),
                due.cause(),
                due.state().failures() + 1,
                due.since(),
                now,
                null,
                TaskRun.Outcome.of(TaskRun.State.EXECUTING));
    }

    void cancel() {
        cancellation.cancel();
    }

    /** Stops a run that a user has cancelled or another node has taken over, so that it frees its tables at once. */
    void claimIsGone() {
        if (!ending && !cancellation.isCancelled()) {
            cancellation.cancel();
            services.metrics().count(task.name(), TaskRun.State.CANCELLED);
        }
    }

    void timeOut() {
        timedOut = true;
        cancellation.cancel();
    }

    /** If the catalog cannot record the end, the claim stays until the scheduler finds that nothing runs under it. */
    void run() {
        try {
            attempt().ifPresent(this::recordFailure);
        } catch (RuntimeException e) {
            LOG.warn("The end of a run of task {} could not be recorded: {}", task.name(), e.getMessage());
        }
    }

    private Optional<Throwable> attempt() {
        try (Cancellation.Scope bound = cancellation.bind()) {
            for (int lost = 0; !runOnce(); lost++) {
                cancellation.resume();
                Cancellation.check();
                if (lost == MAX_RACES_LOST || !claims.isStillClaimed(run)) {
                    throw new StoreException("Other writers kept changing what the task read, so it changed nothing.");
                }
            }
            return Optional.empty();
        } catch (RuntimeException | Error failure) {
            return Optional.of(failure);
        }
    }

    /** False if it lost a race. */
    private boolean runOnce() {
        ending = false;
        boolean triggered = due.cause() == TaskRun.Cause.TRIGGER;
        if (!conditionHolds()) {
            TaskRun.Outcome skipped =
                    new TaskRun.Outcome(TaskRun.State.SKIPPED, "0040003", "The task's WHEN condition was not true.");
            if (claims.end(run, served(triggered ? null : skipped, 0, Duration.ZERO, List.of())) && !triggered) {
                services.metrics().count(task.name(), TaskRun.State.SKIPPED);
            }
            return true;
        }
        List<Optional<StreamPositions.Position>> positions =
                triggered ? services.triggers().positions(task) : List.of();
        Duration pause = triggered ? task.options().minTriggerInterval() : Duration.ZERO;
        TaskRun.Outcome succeeded = TaskRun.Outcome.of(TaskRun.State.SUCCEEDED);
        if (!services.executor()
                .run(task, run.queryId(), () -> claims.ending(run, served(succeeded, 0, pause, successors)))) {
            return false;
        }
        services.metrics().count(task.name(), TaskRun.State.SUCCEEDED);
        if (due.state().failures() > 0) {
            LOG.info("Task {} works again.", task.name());
        }
        if (triggered) {
            services.triggers().pauseUnlessMoved(task, positions);
        }
        return true;
    }

    private boolean conditionHolds() {
        StreamCondition onStreams = task.streamCondition();
        return onStreams != null
                ? services.triggers().holds(task, onStreams)
                : task.definition().condition() == null || services.executor().conditionHolds(task);
    }

    private void recordFailure(Throwable failure) {
        ending = true;
        if (cancellation.isCancelled() && !timedOut) {
            if (claims.cancel(run.taskId(), run.queryId(), "Penstock stopped during the run.")) {
                services.metrics().count(task.name(), TaskRun.State.CANCELLED);
            }
            return;
        }
        TaskRun.Outcome failed = describe(failure);
        int failures = run.attempt();
        Duration doubled = FIRST_BACKOFF.multipliedBy(1L << Math.min(failures - 1, 20));
        Duration backoff = doubled.compareTo(MAX_BACKOFF) < 0 ? doubled : MAX_BACKOFF;
        boolean suspends =
                task.options().suspendsAfter(failures) && !task.definition().suspended();
        boolean retries = !task.definition().suspended()
                && !suspends
                && failures % (task.options().maxRetries() + 1L) != 0;
        RunEnd end = retries
                ? new RunEnd(failed, failures, backoff, due.state().nextAt(), List.of(), List.of())
                : served(failed, failures, backoff, List.of());
        // If the claim is gone, the run has committed after all, or another node has taken the task over.
        if (!claims.end(run, end)) {
            return;
        }
        services.metrics().count(task.name(), TaskRun.State.FAILED);
        if (!Objects.equals(failed.error(), due.state().error())) {
            LOG.warn("Task {} failed{}: {}", task.name(), retries ? ", and will be tried again" : "", failed.error());
        }
        if (suspends) {
            suspend(failures);
        }
    }

    private TaskRun.Outcome describe(Throwable failure) {
        if (cancellation.isCancelled()) {
            return new TaskRun.Outcome(
                    TaskRun.State.FAILED,
                    "000630",
                    "The run reached its timeout of " + task.options().timeout().toMillis()
                            + " ms, and was canceled. USER_TASK_TIMEOUT_MS sets that.");
        }
        if (failure instanceof SqlException error) {
            return new TaskRun.Outcome(TaskRun.State.FAILED, error.code(), error.getMessage());
        }
        if (failure instanceof StoreException) {
            return new TaskRun.Outcome(TaskRun.State.FAILED, null, failure.getMessage());
        }
        LOG.error("Task {} met an internal error.", task.name(), failure);
        return new TaskRun.Outcome(TaskRun.State.FAILED, "000603", "An internal error, which the log has in full.");
    }

    private void suspend(int failures) {
        boolean suspended = services.store().editor().change(draft -> {
            Optional<Task> unchanged = draft.find(Task.class, task.name()).filter(task.definition()::equals);
            unchanged.ifPresent(same -> draft.put(same.withState(true, same.activation())));
            return unchanged.isPresent();
        });
        if (suspended) {
            LOG.warn("Task {} is suspended after {}.", task.name(), HumanText.count(failures, "failure"));
        }
    }

    /** The end of a run after which whatever made it due needs no other. */
    private RunEnd served(TaskRun.@Nullable Outcome outcome, int failures, Duration pause, List<Long> signalled) {
        ending = true;
        Schedule schedule = task.options().schedule();
        Instant nextAt = due.servesSchedule() && schedule != null
                ? schedule.next(due.since(), claimedAt.plusNanos(System.nanoTime() - claimedAtNanos))
                        .orElse(null)
                : due.state().nextAt();
        return new RunEnd(outcome, failures, pause, nextAt, due.signals(), signalled);
    }
}
