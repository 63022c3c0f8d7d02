package dev.penstock.service.pipes.tasks;

import dev.penstock.copy.workers.Workers;
import dev.penstock.service.runtime.PeriodicJob;
import dev.penstock.service.runtime.ThreadPools;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Task;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.tasks.TaskClaims;
import dev.penstock.store.tasks.TaskSnapshot;
import dev.penstock.store.tasks.TaskState;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts the runs of tasks on this node. One thread reads the catalog, claims what is due, and sleeps until a schedule
 * is due or this node commits something. In a cluster it also polls, to see what other nodes commit.
 */
public final class TaskScheduler implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TaskScheduler.class);
    private static final int MAX_RUNNING = 8;
    private static final Duration CLUSTER_POLL_INTERVAL = Duration.ofMillis(150);
    private static final Duration IDLE_POLL_INTERVAL = Duration.ofSeconds(1);
    private static final Duration EXPIRY_INTERVAL = Duration.ofMinutes(1);

    /** The least time between two reads of the catalog, which bounds what a burst of commits costs. */
    private static final Duration MIN_PAUSE = Duration.ofMillis(10);

    private final TableStore store;
    private final TaskClaims claims;
    private final RunningTask.Services services;
    private final ScheduledThreadPoolExecutor clock = new ScheduledThreadPoolExecutor(2, Workers.threads("task-clock"));
    private final ExecutorService runners = Executors.newCachedThreadPool(Workers.threads("task"));
    private final Map<String, RunningTask> running = new ConcurrentHashMap<>();
    private final Semaphore wakeUps = new Semaphore(0);
    private final Thread thread = Workers.threads("task-scheduler").newThread(this::loop);
    private volatile boolean stopping;

    // Only the scheduler's thread uses these.
    private long definitionsVersion = -1;
    private boolean hasStates = true;
    private List<CompiledTask> tasks = List.of();
    private TaskGraph graph = new TaskGraph(Definitions.initial());
    private Duration sleep = IDLE_POLL_INTERVAL;

    /** Whether some task is not suspended. If none is, a commit of rows need not wake the scheduler. */
    private volatile boolean hasTasks;

    public TaskScheduler(TableStore store, TaskExecutor executor, MeterRegistry meters) {
        this.store = store;
        this.claims = store.tasks();
        this.services = new RunningTask.Services(store, executor, new StreamTriggers(store), new TaskMetrics(meters));
        clock.setRemoveOnCancelPolicy(true);
        clock.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    public void start() {
        store.committer().afterEachCommit(transaction -> {
            if (hasTasks || transaction.changes().isEmpty()) {
                wakeUps.release();
            }
        });
        PeriodicJob expiry = new PeriodicJob("the task history", Duration.ZERO, () -> {
            if (store.nodes().isLeader()) {
                store.taskHistory().expire();
            }
        });
        var unused = clock.scheduleWithFixedDelay(expiry, 0, EXPIRY_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
        thread.start();
    }

    /** Cancels the runs, which roll back and are due again on the next node or at the next start. */
    @Override
    public void close() {
        synchronized (running) {
            stopping = true;
        }
        wakeUps.release();
        running.values().forEach(RunningTask::cancel);
        ThreadPools.stop(runners, Duration.ofSeconds(2));
        ThreadPools.stop(clock, Duration.ofSeconds(1));
        try {
            thread.join(Duration.ofSeconds(1).toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void loop() {
        PeriodicJob round = new PeriodicJob("tasks", IDLE_POLL_INTERVAL, this::startDueRuns);
        try {
            while (!stopping) {
                sleep = IDLE_POLL_INTERVAL;
                round.run();
                Thread.sleep(MIN_PAUSE.toMillis());
                if (wakeUps.tryAcquire(sleep.minus(MIN_PAUSE).toMillis() + 1, TimeUnit.MILLISECONDS)) {
                    wakeUps.drainPermits();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void startDueRuns() {
        if (!hasStates && store.definitions().current().version() == definitionsVersion) {
            return;
        }
        // Taken first: a run that ends after this still has its claim in the snapshot, and must not seem abandoned.
        Set<String> ownRuns = Set.copyOf(running.keySet());
        TaskSnapshot snapshot = claims.snapshot();
        follow(snapshot.definitions());

        hasStates = !tasks.isEmpty() || !running.isEmpty() || !snapshot.states().isEmpty();
        if (repairStates(snapshot, ownRuns)) {
            sleep = Duration.ZERO;
            return;
        }
        services.metrics().update(tasks, snapshot);
        stopRunsWithoutClaim(snapshot);
        Set<Long> busy = running.values().stream().map(run -> run.run.taskId()).collect(Collectors.toSet());
        new DueTasks(snapshot, graph, task -> services.triggers().fires(task, snapshot))
                        .among(tasks.stream()
                                .filter(task -> !busy.contains(task.definition().id()))
                                .toList())
                        .stream()
                        .limit(MAX_RUNNING - busy.size())
                        .forEach(due -> claimAndStart(due, snapshot));
        sleep = untilNextRound(snapshot);
    }

    private void follow(Definitions definitions) {
        if (definitions.version() != definitionsVersion) {
            Map<Task, CompiledTask> known =
                    tasks.stream().collect(Collectors.toMap(CompiledTask::definition, task -> task));
            tasks = definitions.all(Task.class).stream()
                    .map(task -> known.computeIfAbsent(task, CompiledTask::of))
                    .toList();
            graph = new TaskGraph(definitions);
            hasTasks = tasks.stream().anyMatch(task -> !task.definition().suspended());
            services.triggers().definitionsChanged(definitions);
            definitionsVersion = definitions.version();
        }
    }

    /** Ends abandoned claims, starts new schedules and forgets dropped tasks. True if the snapshot is then out of date. */
    private boolean repairStates(TaskSnapshot snapshot, Set<String> ownRuns) {
        boolean changed = false;
        Set<Long> dropped = new HashSet<>(snapshot.states().keySet());
        dropped.addAll(snapshot.signals().keySet());
        for (TaskState state : snapshot.states().values()) {
            TaskState.Holder holder = state.holder();
            if (holder == null) {
                continue;
            }
            dropped.remove(state.taskId());
            if (!holder.nodeIsAlive()
                    || (holder.node().equals(store.nodes().id()) && !ownRuns.contains(holder.queryId()))) {
                if (claims.cancel(
                        state.taskId(),
                        holder.queryId(),
                        "The node was killed, stood still or lost the catalog during the run.")) {
                    LOG.info(
                            "The run {} of a task was left unfinished, and changed nothing. It is due again.",
                            holder.queryId());
                }
                changed = true;
            }
        }
        for (CompiledTask task : tasks) {
            dropped.remove(task.definition().id());
            TaskState state = snapshot.stateOf(task.definition());
            if (state.holder() == null && !state.scheduleKey().equals(task.scheduleKey())) {
                Instant first = Optional.ofNullable(task.options().schedule())
                        .flatMap(schedule -> schedule.next(snapshot.now(), snapshot.now()))
                        .orElse(null);
                claims.reschedule(state, task.scheduleKey(), first);
                changed = true;
            }
        }
        dropped.forEach(claims::forget);
        return changed;
    }

    private void stopRunsWithoutClaim(TaskSnapshot snapshot) {
        Set<String> claimed = snapshot.states().values().stream()
                .map(TaskState::holder)
                .filter(Objects::nonNull)
                .map(TaskState.Holder::queryId)
                .collect(Collectors.toSet());
        running.values().stream()
                .filter(task -> !claimed.contains(task.run.queryId()))
                .forEach(RunningTask::claimIsGone);
    }

    private void claimAndStart(DueTasks.Due due, TaskSnapshot snapshot) {
        RunningTask task = new RunningTask(services, due, graph, snapshot.now());
        if (stopping || !claims.claim(snapshot, due.state(), task.run)) {
            return;
        }
        synchronized (running) {
            if (stopping) {
                return;
            }
            running.put(task.run.queryId(), task);
            Future<?> deadline =
                    clock.schedule(task::timeOut, due.task().options().timeout().toMillis(), TimeUnit.MILLISECONDS);
            runners.execute(() -> {
                try {
                    task.run();
                } finally {
                    deadline.cancel(false);
                    running.remove(task.run.queryId());
                    wakeUps.release();
                }
            });
        }
    }

    private Duration untilNextRound(TaskSnapshot snapshot) {
        Instant now = snapshot.now();
        Instant poll =
                now.plus(store.nodes().isAlone() || tasks.isEmpty() ? IDLE_POLL_INTERVAL : CLUSTER_POLL_INTERVAL);
        return Duration.between(
                now,
                snapshot.states().values().stream()
                        .flatMap(state -> Stream.of(state.nextAt(), state.notBefore()))
                        .filter(time -> time != null && time.isAfter(now) && time.isBefore(poll))
                        .min(Comparator.naturalOrder())
                        .orElse(poll));
    }
}
