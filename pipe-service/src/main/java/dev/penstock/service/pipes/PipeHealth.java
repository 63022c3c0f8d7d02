package dev.penstock.service.pipes;

import dev.penstock.notifier.delivery.Listener;
import dev.penstock.notifier.delivery.ListenerStatus;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.queue.Announcement;
import dev.penstock.store.queue.PipeErrors;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This process's in-memory view of its pipes and listeners: their current errors, and the last event of each. */
public final class PipeHealth {
    private static final Logger LOG = LoggerFactory.getLogger(PipeHealth.class);

    /** The parts of a pipe's work that every node does, and that can be held up each on its own. */
    enum Step {
        COMMITTING,
        /** Held up by files that were put back in the queue. */
        READING,
        /** Held up by a read that is still under way. */
        RECEIVING
    }

    /** An event that a pipe took. */
    public record Forwarded(String location, Instant at) {}

    private record FailingStep(QualifiedName pipe, Step step) {}

    private final PipeErrors shared;
    private final Map<FailingStep, String> errors = new ConcurrentHashMap<>();
    private final Map<QualifiedName, Forwarded> forwarded = new ConcurrentHashMap<>();
    private final Set<QualifiedName> withSlowStage = ConcurrentHashMap.newKeySet();
    private final Map<String, Listener> listeners = new ConcurrentHashMap<>();
    private volatile @Nullable Instant lastMessage;

    /** Whether this process runs pipes at all. */
    volatile boolean served;

    PipeHealth(PipeErrors shared) {
        this.shared = shared;
    }

    /** Each running listener's status, by name. */
    public Map<String, ListenerStatus> listeners() {
        Map<String, ListenerStatus> statuses = new TreeMap<>();
        listeners.forEach((name, listener) -> statuses.put(name, listener.status()));
        return statuses;
    }

    public @Nullable Instant lastMessage() {
        return lastMessage;
    }

    public @Nullable Forwarded lastForwarded(QualifiedName pipe) {
        return forwarded.get(pipe);
    }

    Map<String, Listener> running() {
        return listeners;
    }

    void heard(List<Announcement> announcements) {
        Instant now = Instant.now();
        lastMessage = now;
        announcements.forEach(file -> forwarded.put(file.pipe(), new Forwarded(file.location(), now)));
    }

    @Nullable
    String error(QualifiedName pipe, Step step) {
        return errors.get(new FailingStep(pipe, step));
    }

    boolean hasSlowStage(QualifiedName pipe) {
        return withSlowStage.contains(pipe);
    }

    void noteSlowStage(QualifiedName pipe, boolean slow) {
        if (slow) {
            withSlowStage.add(pipe);
        } else {
            withSlowStage.remove(pipe);
        }
    }

    /** Records a step's error, or with null, clears it. */
    void report(QualifiedName pipe, Step step, @Nullable String error) {
        FailingStep key = new FailingStep(pipe, step);
        logChange(pipe, step, error == null ? errors.remove(key) : errors.put(key, error), error);
    }

    /**
     * Records or clears the error of a step that only the leader runs, in the catalog, where the other nodes can see
     * it.
     */
    void share(QualifiedName pipe, PipeErrors.Step step, @Nullable String error) {
        String before = shared.find(pipe, step).orElse(null);
        if (!Objects.equals(before, error)) {
            shared.put(pipe, step, error);
            logChange(pipe, step, before, error);
        }
    }

    /** Forgets what can no longer apply. */
    void keepOnly(Set<QualifiedName> ready) {
        forwarded.keySet().retainAll(ready);
        errors.keySet().removeIf(error -> !ready.contains(error.pipe()));
    }

    /** Logs only the start and the end of an error, not every retry. */
    private static void logChange(QualifiedName pipe, Enum<?> step, @Nullable String before, @Nullable String now) {
        if (before == null && now != null) {
            LOG.warn("{} is held up, and will keep trying: {}", pipe, now);
        } else if (before != null && now == null) {
            LOG.info("{} is {} again.", pipe, step.name().toLowerCase(Locale.ROOT));
        }
    }
}
