package dev.penstock.service.pipes.alerts;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.workers.Workers;
import dev.penstock.notifier.outbound.Sender;
import dev.penstock.service.runtime.PeriodicJob;
import dev.penstock.service.runtime.ThreadPools;
import dev.penstock.service.runtime.secrets.SecretBox;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.NotificationIntegration;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.history.HistoryLine;
import dev.penstock.store.tables.TableStore;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends queued alerts to each pipe's error integration, at least once. It runs in the background, on the leader only.
 */
public final class AlertDispatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AlertDispatcher.class);
    private static final Duration TICK = Duration.ofMillis(500);
    private static final int MAX_DOUBLINGS = 7;
    private static final int MAX_MESSAGES_PER_TICK = 50;

    /** Receives the reason that a pipe's alerts cannot be sent, or null once they can. */
    public interface ErrorListener {
        void report(QualifiedName pipe, @Nullable String error);
    }

    /** The sender and back-off state for one definition of an integration. */
    private static final class Channel {
        private @Nullable Sender sender;
        private @Nullable String error;
        private int consecutiveFailures;
        private long retryAtNanos = System.nanoTime();

        void close() {
            if (sender != null) {
                sender.close();
            }
        }
    }

    private final TableStore store;
    private final Destinations destinations;
    private final ErrorListener errors;
    private final Map<NotificationIntegration, Channel> channels = new HashMap<>();
    private final ScheduledExecutorService ticks =
            Executors.newSingleThreadScheduledExecutor(Workers.threads("alerts"));

    public AlertDispatcher(TableStore store, SecretBox secrets, ErrorListener errors) {
        this.store = store;
        this.destinations = new Destinations(secrets);
        this.errors = errors;
    }

    public void start() {
        var unused = ticks.scheduleWithFixedDelay(
                new PeriodicJob("alerts", Duration.ZERO, this::tick),
                TICK.toMillis(),
                TICK.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    /** Stops sending. Unsent alerts stay in the catalog for the next start. */
    @Override
    public void close() {
        if (ThreadPools.stop(ticks, Duration.ofSeconds(1))) {
            channels.values().forEach(Channel::close);
        }
    }

    private void tick() {
        if (!store.nodes().isLeader()) {
            return;
        }
        try {
            Set<String> waiting = new HashSet<>(store.alerts().counts().keySet());
            Definitions definitions = store.definitions().current();
            closeOutdatedChannels(definitions);
            for (Pipe pipe : waiting.isEmpty() ? List.<Pipe>of() : definitions.all(Pipe.class)) {
                if (waiting.remove(pipe.name().toString())) {
                    errors.report(pipe.name(), sendAlerts(pipe, definitions));
                }
            }
            waiting.forEach(store.alerts()::removeAll);
        } catch (RuntimeException e) {
            // The pipes report a failing catalog themselves.
            LOG.debug("Alerts cannot be sent for now.", e);
        }
    }

    /** Sends a pipe's queued alerts. Returns the reason if they cannot be sent, otherwise null. */
    private @Nullable String sendAlerts(Pipe pipe, Definitions definitions) {
        String name = pipe.errorIntegration();
        NotificationIntegration integration = name == null
                ? null
                : definitions
                        .find(NotificationIntegration.class, QualifiedName.of(name))
                        .orElse(null);
        if (name != null && integration == null) {
            return "Its error integration " + name + " has been dropped. Create it again, or UNSET ERROR_INTEGRATION.";
        }
        if (integration == null || !integration.enabled()) {
            store.alerts().removeAll(pipe.name().toString());
            return null;
        }
        Channel channel = channels.computeIfAbsent(integration, key -> new Channel());
        if (System.nanoTime() - channel.retryAtNanos >= 0) {
            try {
                if (channel.sender == null) {
                    channel.sender = destinations.open(integration);
                }
                send(pipe.name().toString(), channel.sender);
                channel.error = null;
                channel.consecutiveFailures = 0;
            } catch (IOException | InterruptedException | RuntimeException e) {
                channel.error = "Integration " + name + " cannot be told of failed and held files. " + e.getMessage();
                channel.retryAtNanos =
                        System.nanoTime() + (TICK.toNanos() << Math.min(channel.consecutiveFailures++, MAX_DOUBLINGS));
            }
        }
        return channel.error;
    }

    private void send(String pipe, Sender sender) throws IOException, InterruptedException {
        for (int sent = 0; sent < MAX_MESSAGES_PER_TICK && !ticks.isShutdown(); sent++) {
            List<HistoryLine> waiting = store.alerts().oldest(pipe, Alert.MAX_FILES);
            if (waiting.isEmpty()) {
                return;
            }
            Alert alert = Alert.ofFirst(waiting);
            sender.send(pipe, alert.toJson());
            store.alerts().remove(pipe, alert.loadIds());
        }
    }

    private void closeOutdatedChannels(Definitions definitions) {
        for (NotificationIntegration used : List.copyOf(channels.keySet())) {
            if (definitions
                    .find(NotificationIntegration.class, used.name())
                    .filter(used::equals)
                    .isEmpty()) {
                requireNonNull(channels.remove(used)).close();
            }
        }
    }
}
