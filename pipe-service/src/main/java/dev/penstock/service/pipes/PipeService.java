package dev.penstock.service.pipes;

import dev.penstock.copy.workers.Workers;
import dev.penstock.notifier.delivery.Listener;
import dev.penstock.notifier.folder.FolderListener;
import dev.penstock.service.pipes.alerts.AlertDispatcher;
import dev.penstock.service.runtime.Engine;
import dev.penstock.service.runtime.PeriodicJob;
import dev.penstock.service.runtime.ThreadPools;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.queue.Announcement;
import dev.penstock.store.queue.PipeErrors;
import dev.penstock.store.tables.TableStore;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Runs the pipes: listeners and sweeps fill their queues, and micro-batches empty them. */
public final class PipeService implements AutoCloseable {
    /** The name under which watched folders show among the listeners. */
    public static final String FOLDER_LISTENER = "folders";

    private static final Duration TICK = Duration.ofMillis(500);

    private final TableStore store;
    private final PipeRegistry registry;
    private final PipeMetrics metrics;
    private final PipeGauges gauges;
    private final BatchScheduler scheduler;
    private final Sweeper sweeper;
    private final FolderListener folders = new FolderListener(this::sweepFolders);
    private final Map<String, Listener> firstListeners = new LinkedHashMap<>();
    private final AlertDispatcher announcer;
    private final ScheduledExecutorService ticks = Executors.newSingleThreadScheduledExecutor(Workers.threads("pipes"));
    private CompiledPipes running = CompiledPipes.NONE;

    public PipeService(
            Engine engine, PipeRegistry registry, Map<String, Listener> configuredListeners, MeterRegistry meters) {
        this.store = engine.store();
        this.registry = registry;
        registry.health().served = true;
        this.metrics = new PipeMetrics(meters);
        this.gauges = new PipeGauges(store, engine.workers().budget(), registry, meters);
        this.scheduler =
                new BatchScheduler(store, engine.loader(), engine.workers().cores(), registry, metrics);
        this.sweeper = new Sweeper(store, registry, new SweepFinds());
        this.announcer = new AlertDispatcher(
                store,
                engine.secrets(),
                (pipe, error) -> registry.health().share(pipe, PipeErrors.Step.NOTIFYING, error));
        firstListeners.putAll(configuredListeners);
        firstListeners.put(FOLDER_LISTENER, folders);
    }

    public void start() {
        registry.refresh();
        firstListeners.forEach(this::startListener);
        firstListeners.clear();
        announcer.start();
        registry.observe(this::adopt);
        var unused = ticks.scheduleWithFixedDelay(
                new PeriodicJob("the pipes' queues", Duration.ZERO, this::tick),
                0,
                TICK.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    /** Starts a listener, in place of any that has its name. */
    public void startListener(String name, Listener listener) {
        stopListener(name);
        registry.health().running().put(name, listener);
        listener.start(new EventInbox(name, store, registry, scheduler, metrics.add(name, listener)));
    }

    public void stopListener(String name) {
        Listener listener = registry.health().running().remove(name);
        if (listener != null) {
            metrics.remove(name);
            listener.close();
        }
    }

    /** Queues files that a client has named. They are on disk when this returns. */
    public void submit(QualifiedName pipe, List<Announcement> files) throws IOException {
        registry.pressure().admit(files);
        store.queue().announce(files);
        scheduler.wake(pipe);
    }

    /** Brings the gauges up to date, for a scrape. */
    public void updateGauges() {
        gauges.update();
    }

    /** Stops taking events, then lets running batches finish. Whatever is queued loads after the next start. */
    @Override
    public void close() {
        ThreadPools.stop(ticks, Duration.ofSeconds(2));
        // Each may wait out a long poll, so they close side by side.
        ExecutorService closing = Executors.newCachedThreadPool(Workers.threads("closing"));
        registry.health().running().values().forEach(listener -> closing.execute(listener::close));
        closing.execute(announcer::close);
        sweeper.close();
        ThreadPools.stop(closing, Duration.ofSeconds(5));
        scheduler.close();
    }

    /** Applies a change of pipes. Folders are watched before they are listed, so that no file falls between the two. */
    private void adopt(CompiledPipes pipes) {
        folders.watch(pipes.ready().values().stream()
                .filter(ReadyPipe::watchesFolder)
                .map(PipeService::folderOf)
                .collect(Collectors.toSet()));
        pipes.ready().keySet().forEach(metrics::add);
        sweeper.sweepSoon(pipes.ready().values().stream()
                .filter(pipe -> {
                    ReadyPipe before = running.ready().get(pipe.name());
                    return before == null || !before.isEquivalentTo(pipe);
                })
                .toList());
        for (ReadyPipe pipe : pipes.ready().values()) {
            ReadyPipe before = running.ready().get(pipe.name());
            if (before != null
                    && before.definition().paused()
                    && !pipe.definition().paused()) {
                scheduler.wake(pipe.name());
            }
        }
        running = pipes;
    }

    /** Picks up what no event announces: files left from before a restart, retries that fall due, and sweeps. */
    private void tick() {
        scheduler.reviewSlowBatches(registry.current());
        Map<String, Long> waiting = store.waiting().sizes();
        Map<QualifiedName, Long> draining = new HashMap<>();
        for (ReadyPipe pipe : registry.refresh().ready().values()) {
            Long files = waiting.get(pipe.name().toString());
            if (files == null) {
                scheduler.rest(pipe.name());
            } else if (!pipe.definition().paused()) {
                scheduler.wake(pipe.name());
                if (registry.health().error(pipe.name(), PipeHealth.Step.READING) == null) {
                    draining.put(pipe.name(), files);
                }
            }
        }
        registry.pressure().update(draining);
        if (registry.pressure().diskShortage().isEmpty()) {
            sweeper.startDue();
        }
    }

    private void sweepFolders() {
        sweeper.sweepSoon(registry.current().ready().values().stream()
                .filter(ReadyPipe::watchesFolder)
                .toList());
    }

    /** The folder to watch for a pipe. Its location may end in the middle of a file name. */
    private static Path folderOf(ReadyPipe pipe) {
        String key = pipe.location().key();
        return Path.of("/", key.substring(0, key.lastIndexOf('/') + 1));
    }

    private final class SweepFinds implements Sweep.Finds {
        @Override
        public void owed(QualifiedName pipe, List<Announcement> files) throws IOException {
            registry.pressure().admit(files);
            int added = store.queue().announce(files);
            if (added > 0) {
                metrics.recordSweepFinds(pipe, added);
                scheduler.wake(pipe);
            }
        }

        @Override
        public void unsettled(Path file) {
            folders.notice(file);
        }
    }
}
