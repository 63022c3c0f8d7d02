package dev.penstock.service.pipes;

import static java.util.Objects.requireNonNull;

import dev.penstock.notifier.delivery.Listener;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadStatus;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The Prometheus counters and timers of pipes and listeners. Every series exists from the start, so that a rate
 * includes its first increment.
 */
final class PipeMetrics {
    private static final Duration[] TIME_BUCKETS = LongStream.of(
                    5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 5_000, 10_000, 30_000, 60_000, 300_000, 900_000,
                    3_600_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);
    private static final List<LoadStatus> OUTCOMES = List.of(
            LoadStatus.LOADED,
            LoadStatus.PARTIALLY_LOADED,
            LoadStatus.LOAD_FAILED,
            LoadStatus.HELD,
            LoadStatus.SKIPPED,
            LoadStatus.MISSING);

    /** One listener's events, by outcome. */
    record Events(Counter queued, Counter unmatched, Counter unreadable, Counter test, Counter ignored) {}

    private record PipeMeters(
            Map<LoadStatus, Counter> files,
            Counter rowsLoaded,
            Counter rowsRejected,
            Counter bytesRead,
            Counter sweepFinds,
            Timer lag) {}

    private final MeterRegistry meters;
    private final Map<QualifiedName, PipeMeters> byPipe = new ConcurrentHashMap<>();
    private final Timer loading;
    private final Timer committing;
    private final DistributionSummary batchFiles;

    PipeMetrics(MeterRegistry meters) {
        this.meters = meters;
        this.loading = timer("penstock.batch", "Time from claiming a batch to its synced segments")
                .register(meters);
        this.committing = timer("penstock.commit", "Time to commit a batch").register(meters);
        this.batchFiles = DistributionSummary.builder("penstock.batch.files")
                .description("Files per batch")
                .serviceLevelObjectives(1, 4, 16, 64, 256, 1000)
                .register(meters);
    }

    void add(QualifiedName pipe) {
        of(pipe);
    }

    Events add(String name, Listener listener) {
        Gauge.builder("penstock.listener.up", () -> listener.status().error() == null ? 1 : 0)
                .description("Whether the listener is receiving and storing events")
                .tag("listener", name)
                .register(meters);
        Gauge.builder(
                        "penstock.listener.backlog",
                        () -> listener.status().backlog() < 0
                                ? Double.NaN
                                : (double) listener.status().backlog())
                .description("Messages on the queue, consumer lag, or files yet to stand still")
                .tag("listener", name)
                .register(meters);
        Function<String, Counter> events =
                outcome -> counter("penstock.events", "Events received", "listener", name, "outcome", outcome);
        return new Events(
                events.apply("queued"),
                events.apply("unmatched"),
                events.apply("unreadable"),
                events.apply("test"),
                events.apply("ignored"));
    }

    /** Drops the gauges of a listener that has stopped. Its counters go on if it returns. */
    void remove(String listener) {
        Stream.of("penstock.listener.up", "penstock.listener.backlog")
                .flatMap(name -> meters.find(name).tag("listener", listener).gauges().stream())
                .forEach(meters::remove);
    }

    void record(BatchReport batch) {
        PipeMeters pipe = of(batch.pipe());
        Instant now = Instant.now();
        for (Load load : batch.loads()) {
            requireNonNull(pipe.files().get(load.status())).increment();
            if (load.status().addsRows()) {
                // The event's time is from another machine's clock, which may be ahead.
                pipe.lag().record(now.isAfter(load.arrived()) ? Duration.between(load.arrived(), now) : Duration.ZERO);
            }
        }
        pipe.rowsLoaded().increment((double) batch.total(load -> load.rows().loaded()));
        pipe.rowsRejected().increment((double) batch.total(load -> load.rows().rejected()));
        pipe.bytesRead().increment((double) batch.bytesRead());
        loading.record(batch.loading());
        committing.record(batch.committing());
        batchFiles.record(batch.files().size());
    }

    void recordSweepFinds(QualifiedName pipe, int files) {
        of(pipe).sweepFinds().increment(files);
    }

    private PipeMeters of(QualifiedName pipe) {
        return byPipe.computeIfAbsent(pipe, name -> register(name.toString()));
    }

    private PipeMeters register(String pipe) {
        Map<LoadStatus, Counter> files = new EnumMap<>(LoadStatus.class);
        OUTCOMES.forEach(status -> files.put(
                status,
                counter("penstock.files", "Files that reached an outcome", "pipe", pipe, "status", status.name())));
        return new PipeMeters(
                files,
                counter("penstock.rows.loaded", "Rows committed", "pipe", pipe),
                counter("penstock.rows.rejected", "Rows with an error", "pipe", pipe),
                counter("penstock.read.bytes", "Size of the files parsed, as stored", "pipe", pipe),
                counter("penstock.sweep.found.files", "Files that a listing queued and no event had", "pipe", pipe),
                timer("penstock.ingest.lag", "Time from a file's arrival until it can be queried")
                        .tag("pipe", pipe)
                        .register(meters));
    }

    private Counter counter(String name, String description, String... tags) {
        return Counter.builder(name).description(description).tags(tags).register(meters);
    }

    private static Timer.Builder timer(String name, String description) {
        return Timer.builder(name).description(description).serviceLevelObjectives(TIME_BUCKETS);
    }
}
