package dev.penstock.service.pipes;

import dev.penstock.copy.workers.Workers;
import dev.penstock.service.runtime.ThreadPools;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.queue.PipeErrors;
import dev.penstock.store.tables.TableStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.commons.lang3.time.StopWatch;
import org.jspecify.annotations.Nullable;

/** Lists each auto-ingest pipe's location when it starts or changes, and then at its interval. */
final class Sweeper implements AutoCloseable {
    private static final int LISTINGS_AT_ONCE = 4;

    /** A listing that has run this long no longer counts against that limit, so a stalled store holds up no other. */
    private static final Duration LONG_LISTING = Duration.ofSeconds(1);

    private static final Duration RETRY_AFTER = Duration.ofSeconds(5);
    /** The pause between a pipe's listings is at least this many times as long as the last one took. */
    private static final int REST_FACTOR = 10;

    private final TableStore store;
    private final PipeRegistry registry;
    private final Sweep.Finds finds;
    private final ExecutorService listings = Executors.newCachedThreadPool(Workers.threads("sweep"));
    private final Map<QualifiedName, Instant> due = new HashMap<>();
    private final Set<QualifiedName> running = new HashSet<>();

    /** When each running listing began, by the first of its pipes. */
    private final Map<QualifiedName, Instant> started = new HashMap<>();

    private final Cancellation stopping = new Cancellation();

    Sweeper(TableStore store, PipeRegistry registry, Sweep.Finds finds) {
        this.store = store;
        this.registry = registry;
        this.finds = finds;
    }

    synchronized void sweepSoon(List<ReadyPipe> pipes) {
        pipes.forEach(pipe -> due.put(pipe.name(), Instant.MIN));
        startDue();
    }

    /** Starts the listings that are due. On any node but the leader they stay due, in case it takes over. */
    synchronized void startDue() {
        if (!store.nodes().isLeader()) {
            return;
        }
        Instant now = Instant.now();
        List<ReadyPipe> starting = registry.current().ready().values().stream()
                .filter(pipe -> pipe.definition().autoIngest() && !running.contains(pipe.name()))
                .filter(pipe -> due.getOrDefault(pipe.name(), Instant.MAX).isBefore(now) && !listings.isShutdown())
                .toList();
        long young = started.values().stream()
                .filter(now.minus(LONG_LISTING)::isBefore)
                .count();
        // Longest overdue first, or pipes whose listings keep failing could take every turn.
        List<List<ReadyPipe>> chosen = byListing(starting).stream()
                .sorted(Comparator.comparing(
                        pipes -> due.getOrDefault(pipes.get(0).name(), now)))
                .limit(Math.max(0, LISTINGS_AT_ONCE - young))
                .toList();
        for (List<ReadyPipe> pipes : chosen) {
            started.put(pipes.get(0).name(), now);
            for (ReadyPipe pipe : pipes) {
                running.add(pipe.name());
                due.remove(pipe.name());
            }
            listings.execute(() -> sweep(pipes));
        }
    }

    @Override
    public void close() {
        synchronized (this) {
            listings.shutdown();
        }
        stopping.cancel();
        ThreadPools.stop(listings, Duration.ofSeconds(2));
    }

    /** Groups the pipes of a stage under the widest location among them, whose pipe comes first in its group. */
    private static List<List<ReadyPipe>> byListing(List<ReadyPipe> pipes) {
        List<List<ReadyPipe>> groups = new ArrayList<>();
        Map<Stage, List<ReadyPipe>> latest = new HashMap<>();
        for (ReadyPipe pipe : pipes.stream()
                .sorted(Comparator.comparing(one -> one.location().key()))
                .toList()) {
            List<ReadyPipe> group = latest.get(pipe.plan().stage());
            if (group == null || !group.get(0).plan().files().isInside(pipe.location())) {
                group = new ArrayList<>();
                groups.add(group);
                latest.put(pipe.plan().stage(), group);
            }
            group.add(pipe);
        }
        return groups;
    }

    private void sweep(List<ReadyPipe> pipes) {
        StopWatch listing = StopWatch.createStarted();
        String error = "The listing was cut short.";
        try (Cancellation.Scope bound = stopping.bind()) {
            list(pipes, listing);
            error = null;
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            error = String.valueOf(e.getMessage());
        } finally {
            finished(pipes, listing.getDuration(), listings.isShutdown() ? error : share(pipes, error));
        }
    }

    /**
     * Records the listing's error in the catalog. Returns that error, or the failure to record it, so that the sweep is
     * repeated until its outcome is on record.
     */
    private @Nullable String share(List<ReadyPipe> pipes, @Nullable String error) {
        try {
            pipes.forEach(pipe -> registry.health().share(pipe.name(), PipeErrors.Step.LISTING, error));
            return error;
        } catch (StoreException e) {
            return String.valueOf(e.getMessage());
        }
    }

    /**
     * Lists the location. The stopwatch runs only while waiting for the store, since a slow catalog is no reason to
     * list less often.
     */
    private void list(List<ReadyPipe> pipes, StopWatch listing) throws IOException {
        listing.suspend();
        List<Sweep> sweeps =
                pipes.stream().map(pipe -> new Sweep(store, pipe, finds)).toList();
        listing.resume();
        pipes.get(0).source().list(pipes.get(0).location().key(), object -> {
            listing.suspend();
            Cancellation.check();
            for (Sweep sweep : sweeps) {
                sweep.visit(object);
            }
            listing.resume();
        });
        listing.suspend();
        for (Sweep sweep : sweeps) {
            sweep.finish();
        }
    }

    private synchronized void finished(List<ReadyPipe> pipes, Duration took, @Nullable String error) {
        if (listings.isShutdown()) {
            return;
        }
        started.remove(pipes.get(0).name());
        for (ReadyPipe pipe : pipes) {
            running.remove(pipe.name());

            Duration interval = error != null
                    ? RETRY_AFTER
                    : Duration.ofMillis(pipe.definition().sweepMillis());
            if (!interval.isZero()) {
                Duration rest = error != null ? took : took.multipliedBy(REST_FACTOR);
                due.putIfAbsent(pipe.name(), Instant.now().plus(Collections.max(List.of(interval, rest))));
            }
        }
        if (registry.pressure().diskShortage().isEmpty()) {
            startDue();
        }
    }
}
