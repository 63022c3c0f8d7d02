package dev.penstock.service.pipes;

import dev.penstock.copy.workers.MemoryBudget;
import dev.penstock.service.engine.Engine;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.queue.Backlog;
import dev.penstock.store.queue.SetAsideFiles;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How things stand, read from the catalog once per scrape, so that it is right after a restart too. */
final class PipeGauges {
    private final Engine engine;
    private final PipeRegistry registry;
    private final MultiGauge pending;
    private final MultiGauge oldestPending;
    private final MultiGauge failed;
    private final MultiGauge held;
    private final MultiGauge stalled;
    private final MultiGauge segments;

    PipeGauges(Engine engine, PipeRegistry registry, MeterRegistry meters) {
        this.engine = engine;
        this.registry = registry;
        BiFunction<String, String, MultiGauge> gauge = (name, description) ->
                MultiGauge.builder(name).description(description).register(meters);
        this.pending = gauge.apply("penstock.pending.files", "Files queued or loading");
        this.oldestPending =
                gauge.apply("penstock.oldest.pending.seconds", "How long the first file in the queue has waited");
        this.failed = gauge.apply("penstock.failed.files", "Files whose present content failed to load");
        this.held = gauge.apply("penstock.held.files", "Changed files that wait for a decision");
        this.stalled =
                gauge.apply("penstock.pipe.stalled", "Whether something other than a file's content holds the pipe up");
        this.segments = gauge.apply("penstock.segments", "Segments in the table");
        MemoryBudget budget = engine.workers().budget();
        Gauge.builder("penstock.memory.budget.bytes", budget::totalBytes)
                .description("Memory that loads may hold")
                .register(meters);
        Gauge.builder("penstock.memory.reserved.bytes", budget::reservedBytes)
                .description("Memory that loads hold")
                .register(meters);
    }

    synchronized void update() {
        Map<String, Backlog> backlogs = engine.store().queue().backlogs();
        Map<String, List<SetAsideFiles.Count>> troubled = engine.store().setAside().countTroubled().stream()
                .collect(Collectors.groupingBy(SetAsideFiles.Count::pipe));
        Function<QualifiedName, Backlog> backlog = pipe -> backlogs.getOrDefault(pipe.toString(), new Backlog(0, null));
        set(pending, pipe -> (double) backlog.apply(pipe).files());
        set(oldestPending, pipe -> secondsSince(backlog.apply(pipe).oldest()));
        set(
                failed,
                pipe -> count(
                        troubled.getOrDefault(pipe.toString(), List.of()),
                        SetAsideFiles.Reason.FAILED,
                        SetAsideFiles.Reason.UNREADABLE));
        set(held, pipe -> count(troubled.getOrDefault(pipe.toString(), List.of()), SetAsideFiles.Reason.HELD));
        set(stalled, pipe -> registry.trouble(pipe).isPresent() ? 1 : 0);
        segments.register(
                engine.store().segmentCounts().entrySet().stream()
                        .map(table -> MultiGauge.Row.of(
                                Tags.of("table", table.getKey().toString()), table.getValue()))
                        .toList(),
                true);
    }

    private void set(MultiGauge gauge, ToDoubleFunction<QualifiedName> value) {
        CompiledPipes pipes = registry.current();
        gauge.register(
                Stream.concat(pipes.ready().keySet().stream(), pipes.broken().keySet().stream())
                        .map(pipe -> MultiGauge.Row.of(Tags.of("pipe", pipe.toString()), value.applyAsDouble(pipe)))
                        .toList(),
                true);
    }

    private static double count(List<SetAsideFiles.Count> counts, SetAsideFiles.Reason... reasons) {
        return counts.stream()
                .filter(count -> List.of(reasons).contains(count.reason()))
                .mapToDouble(count -> (double) count.files())
                .sum();
    }

    private static double secondsSince(@Nullable Instant moment) {
        return moment == null
                ? 0
                : Math.max(0, Duration.between(moment, Instant.now()).toMillis() / 1000.0);
    }
}
