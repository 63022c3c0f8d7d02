package dev.penstock.service.pipes;

import dev.penstock.service.pipes.PipeHealth.Step;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.queue.Backlog;
import dev.penstock.store.queue.PipeErrors;
import dev.penstock.store.queue.QueuedFile;
import dev.penstock.store.queue.SetAsideFiles;
import dev.penstock.store.queue.SetAsideFiles.Reason;
import dev.penstock.store.tables.TableStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Computes the status of every pipe, for statements and gauges alike. Its cost does not grow with the queues. */
public final class PipeStatuses {
    private record Condition(PipeState state, @Nullable String reason) {}

    private final TableStore store;
    private final PipeRegistry registry;
    private final BackPressure pressure;

    public PipeStatuses(TableStore store, PipeRegistry registry) {
        this.store = store;
        this.registry = registry;
        this.pressure = registry.pressure();
    }

    /** Every pipe, in order of name. */
    public List<PipeStatus> all() {
        CompiledPipes pipes = registry.refresh();
        Map<String, Backlog> backlogs = store.waiting().backlogs();
        Map<String, List<SetAsideFiles.Count>> unresolved =
                store.setAside().countUnresolved().stream().collect(Collectors.groupingBy(SetAsideFiles.Count::pipe));
        Map<String, Long> alerts = store.alerts().counts();
        Map<String, String> unlisted = store.pipeErrors().of(PipeErrors.Step.LISTING);
        Map<String, String> unannounced = store.pipeErrors().of(PipeErrors.Step.NOTIFYING);
        Optional<String> diskShortage = pressure.diskShortage();
        List<PipeStatus> statuses = new ArrayList<>();
        for (Pipe pipe : pipes.definitions()) {
            String name = pipe.name().toString();
            Backlog backlog = backlogs.getOrDefault(name, Backlog.NONE);
            List<SetAsideFiles.Count> counts = unresolved.getOrDefault(name, List.of());
            Condition condition = conditionOf(
                    pipe,
                    pipes.broken().get(pipe.name()),
                    backlog,
                    pipe.autoIngest() ? unlisted.get(name) : null,
                    diskShortage);
            long unsent = pipe.errorIntegration() == null ? 0 : alerts.getOrDefault(name, 0L);
            statuses.add(new PipeStatus(
                    pipe,
                    condition.state(),
                    condition.reason(),
                    backlog,
                    sum(counts, Reason::isFailure),
                    sum(counts, Reason::isHeld),
                    unsent,
                    unsent == 0 ? null : unannounced.get(name)));
        }
        statuses.sort(Comparator.comparing(status -> status.name().toString()));
        return statuses;
    }

    private Condition conditionOf(
            Pipe pipe,
            @Nullable BrokenPipe broken,
            Backlog backlog,
            @Nullable String listing,
            Optional<String> diskShortage) {
        if (broken != null) {
            return new Condition(broken.state(), broken.reason());
        }

        if (pipe.paused()) {
            return new Condition(PipeState.PAUSED, listing);
        }
        if (!registry.health().served) {
            return new Condition(PipeState.STOPPED_NO_DAEMON, "Pipes run only in penstock serve.");
        }
        if (diskShortage.isPresent()) {
            return new Condition(PipeState.STALLED_DISK_SHORT, diskShortage.get());
        }
        String committing = registry.health().error(pipe.name(), Step.COMMITTING);
        if (committing != null) {
            return new Condition(PipeState.STALLED_EXECUTION_ERROR, committing);
        }
        QueuedFile postponed = backlog.postponed();
        if (postponed != null) {
            return new Condition(
                    postponed.isSuspect() ? PipeState.STALLED_INTERNAL_ERROR : PipeState.STALLED_STAGE_ERROR,
                    postponed.error());
        }
        String receiving = registry.health().error(pipe.name(), Step.RECEIVING);
        if (listing != null || receiving != null) {
            return new Condition(PipeState.STALLED_STAGE_ERROR, listing != null ? listing : receiving);
        }
        String slowStage = registry.health().hasSlowStage(pipe.name())
                ? "Its stage is answering slowly, so fewer of its files may load at once."
                : null;
        return new Condition(
                PipeState.RUNNING, pressure.slowdown(backlog.files()).orElse(slowStage));
    }

    private static long sum(List<SetAsideFiles.Count> counts, Predicate<Reason> wanted) {
        return counts.stream()
                .filter(count -> wanted.test(count.reason()))
                .mapToLong(SetAsideFiles.Count::files)
                .sum();
    }
}
