package dev.penstock.service.daemon;

import dev.penstock.copy.workers.Workers;
import dev.penstock.service.config.Config;
import dev.penstock.service.config.ConfigError;
import dev.penstock.service.config.ConfigException;
import dev.penstock.service.config.ConfigFile;
import dev.penstock.service.config.SourceFile;
import dev.penstock.service.runtime.PeriodicJob;
import dev.penstock.service.runtime.ThreadPools;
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
 * Polls the config's files, and has them reloaded once they have changed and look complete. It compares their text, so
 * it works however they are saved and on any file system.
 */
final class ConfigWatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ConfigWatcher.class);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(500);
    /**
     * How long an edit that may be half written must stay unchanged, since half of a file can be a valid config too.
     */
    private static final Duration SETTLE_TIME = Duration.ofSeconds(10);
    /**
     * A refused config is retried, because the cause may be in the catalog, which can change while the files do not.
     */
    private static final Duration RETRY_INTERVAL = Duration.ofSeconds(10);

    private final Map<String, String> environment;
    private final Reloader reloader;
    private final ScheduledExecutorService poller =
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
        var unusedTurns = poller.scheduleWithFixedDelay(
                new PeriodicJob("the nodes' configs", RETRY_INTERVAL, reloader::reapplyIfDue),
                0,
                POLL_INTERVAL.toMillis(),
                TimeUnit.MILLISECONDS);
        // Only regular files are watched: a config read from a named pipe cannot be read again.
        if (!seen.isEmpty()
                && seen.stream()
                        .allMatch(source -> Files.isRegularFile(source.path()) || Files.notExists(source.path()))) {
            var unused = poller.scheduleWithFixedDelay(
                    new PeriodicJob("the config", Duration.ZERO, this::poll),
                    POLL_INTERVAL.toMillis(),
                    POLL_INTERVAL.toMillis(),
                    TimeUnit.MILLISECONDS);
        }
    }

    @Override
    public void close() {
        ThreadPools.stop(poller, Duration.ofSeconds(2));
    }

    private void poll() {
        try {
            if (!recordIfChanged(seen.stream().map(SourceFile::readAgain).toList())
                    && !Instant.now().isBefore(nextTry)) {
                nextTry = Instant.now().plus(RETRY_INTERVAL);
                reload();
            }
        } catch (ConfigException e) {
            reloader.refuse(e.errors().stream().map(ConfigError::toString).toList());
        } catch (RuntimeException e) {
            reloader.refuse(List.of(Objects.toString(e.getMessage(), e.toString())));
        }
    }

    private void reload() {
        ConfigFile file = ConfigFile.open(seen.get(0).path(), environment);
        // The edit may name a new setup file, which must also be unchanged for one poll.
        if (recordIfChanged(file.sources())) {
            return;
        }
        List<ConfigError> truncated = compareWithApplied(SourceFile::checkNotTruncated)
                .flatMap(Optional::stream)
                .toList();
        if (!truncated.isEmpty()) {
            throw new ConfigException(truncated);
        }
        Config config = file.read();
        Instant settledAt = seenSince.plus(SETTLE_TIME);
        if (Instant.now().isBefore(settledAt)
                && (reloader.wouldRemoveAnything(config)
                        || compareWithApplied(SourceFile::mayBeUnfinished).anyMatch(may -> may))) {
            LOG.info(
                    "The config has lost a part, and may be half written. It is applied if it stays so for {} seconds.",
                    SETTLE_TIME.toSeconds());
            nextTry = settledAt;
            return;
        }
        reloader.apply(config);
        applied = seen;
        nextTry = Instant.MAX;
    }

    private boolean recordIfChanged(List<SourceFile> now) {
        if (now.equals(seen)) {
            return false;
        }
        seen = now;
        seenSince = Instant.now();
        nextTry = Instant.MIN;
        return true;
    }

    /** Compares each file with its version in the config that is running. */
    private <T> Stream<T> compareWithApplied(BiFunction<SourceFile, SourceFile, T> comparison) {
        return seen.stream()
                .flatMap(now -> applied.stream()
                        .filter(old -> old.path().equals(now.path()))
                        .map(old -> comparison.apply(now, old)));
    }
}
