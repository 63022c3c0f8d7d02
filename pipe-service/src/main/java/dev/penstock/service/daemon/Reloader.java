package dev.penstock.service.daemon;

import dev.penstock.service.config.Config;
import dev.penstock.service.config.ConfigApplier;
import dev.penstock.service.config.ListenerConfig;
import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.pipes.PipeService;
import dev.penstock.service.runtime.users.Accounts;
import dev.penstock.store.nodes.ConfigPrecedence;
import dev.penstock.store.tables.TableStore;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies an edited config to the running daemon, and reports in the log and the metrics what it could not apply. */
final class Reloader {
    private static final Logger LOG = LoggerFactory.getLogger(Reloader.class);

    private final Config started;
    private final TableStore store;
    private final ConfigApplier applier;
    private final PipeRegistry registry;
    private final PipeService pipes;
    private final Accounts accounts;
    private final Counter reloads;
    private final Set<ListenerConfig> listening;
    private Config running;
    private long lastNotDueAt = System.nanoTime();
    private volatile boolean superseded;
    private volatile List<String> refusal = List.of();
    private volatile List<String> needingRestart = List.of();

    Reloader(
            Config started,
            TableStore store,
            ConfigApplier applier,
            PipeRegistry registry,
            PipeService pipes,
            Accounts accounts,
            MeterRegistry meters) {
        this.accounts = accounts;
        this.started = started;
        this.running = started;
        this.store = store;
        this.applier = applier;
        this.registry = registry;
        this.pipes = pipes;
        this.listening = new HashSet<>(started.listeners());
        this.reloads = Counter.builder("penstock.config.reloads")
                .description("Edits of the config that were applied")
                .register(meters);
        Gauge.builder("penstock.config.refused", () -> refusal.isEmpty() ? 0 : 1)
                .description("Whether the config's files are refused, so that an earlier config is running")
                .register(meters);
        Gauge.builder("penstock.config.superseded", () -> superseded ? 1 : 0)
                .description("Whether the catalog follows another node's config in place of this one's")
                .register(meters);
        Gauge.builder("penstock.config.restart.needed", () -> needingRestart.isEmpty() ? 0 : 1)
                .description("Whether the config has a changed key that takes effect only at a start")
                .register(meters);
    }

    boolean wouldRemoveAnything(Config config) {
        warnOfRestartKeys(config);
        Set<String> names =
                config.listeners().stream().map(ListenerConfig::name).collect(Collectors.toSet());
        return applier.preview(config).removesAnything()
                || listening.stream().anyMatch(listener -> !names.contains(listener.name()));
    }

    /**
     * Changes the catalog first, because only that step can fail, and a new listener's events must find the new pipes.
     */
    void apply(Config config) {
        warnOfRestartKeys(config);
        applier.apply(config);
        running = config;
        accounts.replace(config.users());
        registry.refresh();
        for (ListenerConfig old : List.copyOf(listening)) {
            if (!config.listeners().contains(old)) {
                pipes.stopListener(old.name());
                listening.remove(old);
                LOG.info("Listener {} no longer reads {}", old.name(), old.subject());
            }
        }
        for (ListenerConfig wanted : config.listeners()) {
            if (!listening.contains(wanted)) {
                pipes.startListener(wanted.name(), wanted.create());
                listening.add(wanted);
                LOG.info("Listener {} reads {}", wanted.name(), wanted.subject());
            }
        }
        LOG.info("The config is reloaded.");
        refusal = List.of();
        reloads.increment();
    }

    /**
     * Reapplies this node's config once no node has run the newer one for a whole lease term, which outlasts a restart.
     */
    void reapplyIfDue() {
        ConfigPrecedence.Standing standing = store.configs().standing();
        superseded = standing != ConfigPrecedence.Standing.FOLLOWED;
        if (standing != ConfigPrecedence.Standing.DUE) {
            lastNotDueAt = System.nanoTime();
        } else if (System.nanoTime() - lastNotDueAt > store.leaseTerm().toNanos()) {
            applier.apply(running);
            lastNotDueAt = System.nanoTime();
        }
    }

    /** Records why an edit was refused. The same reasons are logged only once, however often the edit is retried. */
    void refuse(List<String> reasons) {
        if (!reasons.equals(refusal)) {
            reasons.forEach(
                    reason -> LOG.error("The edited config is refused, and the last good one stays: {}", reason));
            refusal = reasons;
        }
    }

    /**
     * Warns of changed keys that need a restart. It runs before the config's statements, which may fail for that
     * reason.
     */
    private void warnOfRestartKeys(Config config) {
        List<String> keys = config.keysNeedingRestartSince(started);
        if (!keys.isEmpty() && !keys.equals(needingRestart)) {
            LOG.warn(
                    "Restart to apply the change of {}. Until then, what was set at the start holds.",
                    String.join(", ", keys));
        }
        needingRestart = keys;
    }
}
