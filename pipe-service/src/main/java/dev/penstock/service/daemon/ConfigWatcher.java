package dev.penstock.service.daemon;

import dev.penstock.copy.workers.Workers;
import dev.penstock.service.config.Config;
import dev.penstock.service.config.ConfigException;
import dev.penstock.service.config.ConfigFile;
import dev.penstock.service.config.Mistake;
import dev.penstock.service.config.SourceFile;
import dev.penstock.service.runtime.PeriodicJob;
import dev.penstock.service.runtime.Pools;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when the config's files have changed and are whole, and has them applied. It compares their text, read by
 * their names, so it makes no difference how they were saved or on what file system.
 */
final class ConfigWatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ConfigWatcher.class);
    private static final Duration LOOK_EVERY = Duration.ofMillis(500);
    /** Half of a file may be a valid config too, so an edit that could be one must stand still for this long. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    /** A refusal may be due to the catalog, which can change while the files do not. */
    private static final Duration RETRY_EVERY = Duration.ofSeconds(10);

    private final Map<String, String> environment;
    private final Reloader reloader;
    private final ScheduledExecutorService looks =
            Executors.newSingleThreadScheduledExecutor(Workers.threads("config"));

    private List<SourceFile> applied;
    private List<SourceFile> seen;
    private Instant seenSince = Instant.now();
    private Instant nextTry = Instant.MAX;

    ConfigWatcher(Config started, Map<String, String> environment, Reloader reloader) {
        this.environment = environment;
        this.reloader = reloader;
        this.applied = started.sources();
        this.seen = started.sources();
    }

    void start() {
        var unusedTurns = looks.scheduleWithFixedDelay(
                new PeriodicJob("the nodes' configs", Duration.ZERO, this::takeTurn),
                0,
                LOOK_EVERY.toMillis(),
                TimeUnit.MILLISECONDS);
        // A config that came through a pipe cannot be read twice.
        if (!seen.isEmpty()
                && seen.stream()
                        .allMatch(source -> Files.isRegularFile(source.path()) || Files.notExists(source.path()))) {
            var unused = looks.scheduleWithFixedDelay(
                    new PeriodicJob("the config", Duration.ZERO, this::look),
                    LOOK_EVERY.toMillis(),
                    LOOK_EVERY.toMillis(),
                    TimeUnit.MILLISECONDS);
        }
    }

    @Override
    public void close() {
        Pools.stop(looks, Duration.ofSeconds(2));
    }

    private void look() {
        try {
            if (!noteIfNew(seen.stream().map(SourceFile::readAgain).toList())
                    && !Instant.now().isBefore(nextTry)) {
                nextTry = Instant.now().plus(RETRY_EVERY);
                reload();
            }
        } catch (ConfigException e) {
            reloader.refuse(e.mistakes().stream().map(Mistake::toString).toList());
        } catch (RuntimeException e) {
            reloader.refuse(List.of(Objects.toString(e.getMessage(), e.toString())));
        }
    }

    private void takeTurn() {
        try {
            reloader.takeTurn();
        } catch (ConfigException e) {
            LOG.warn(
                    "This node's config cannot take the place of the one that the catalog follows: {}", e.getMessage());
        } catch (RuntimeException e) {
            // The pipes report a failing catalog themselves.
            LOG.debug("It cannot be told whose config the catalog follows.", e);
        }
    }

    private void reload() {
        ConfigFile file = ConfigFile.open(seen.get(0).path(), environment);
        // The edit may name another setup file, which must stand still too.
        if (noteIfNew(file.sources())) {
            return;
        }
        List<Mistake> remnants =
                besideApplied(SourceFile::asRemnantOf).flatMap(Optional::stream).toList();
        if (!remnants.isEmpty()) {
            throw new ConfigException(remnants);
        }
        Config config = file.read();
        Instant surelyWhole = seenSince.plus(PATIENCE);
        if (Instant.now().isBefore(surelyWhole)
                && (reloader.wouldRemoveAnything(config)
                        || besideApplied(SourceFile::mayBeUnfinished).anyMatch(may -> may))) {
            LOG.info(
                    "The config has lost a part, and may be half written. It is applied if it stays so for {} seconds.",
                    PATIENCE.toSeconds());
            nextTry = surelyWhole;
            return;
        }
        reloader.apply(config);
        applied = seen;
        nextTry = Instant.MAX;
    }

    private boolean noteIfNew(List<SourceFile> now) {
        if (now.equals(seen)) {
            return false;
        }
        seen = now;
        seenSince = Instant.now();
        nextTry = Instant.MIN;
        return true;
    }

    /** Compares each file with its version in the config that is running. */
    private <T> Stream<T> besideApplied(BiFunction<SourceFile, SourceFile, T> comparison) {
        return seen.stream()
                .flatMap(now -> applied.stream()
                        .filter(old -> old.path().equals(now.path()))
                        .map(old -> comparison.apply(now, old)));
    }
}
