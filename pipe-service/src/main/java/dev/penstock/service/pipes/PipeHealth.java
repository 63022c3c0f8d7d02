package dev.penstock.service.pipes;

import dev.penstock.notifier.delivery.Listener;
import dev.penstock.notifier.delivery.ListenerStatus;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.queue.Announcement;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What this process has seen of its pipes and listeners: what holds them up, and the last that each heard. */
public final class PipeHealth {
    private static final Logger LOG = LoggerFactory.getLogger(PipeHealth.class);

    /** The parts of a pipe's work that can be held up, each on its own. */
    enum Step {
        COMMITTING,
        READING,
        LISTING,
        NOTIFYING
    }

    /** An event that a pipe took. */
    public record Forwarded(String location, Instant at) {}

    private record Trouble(QualifiedName pipe, Step step) {}

    private final Map<Trouble, String> troubles = new ConcurrentHashMap<>();
    private final Map<QualifiedName, Forwarded> forwarded = new ConcurrentHashMap<>();
    private final Map<String, Listener> listeners = new ConcurrentHashMap<>();
    private volatile @Nullable Instant lastMessage;

    /** Whether this process runs pipes at all. */
    volatile boolean served;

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
    String trouble(QualifiedName pipe, Step step) {
        return troubles.get(new Trouble(pipe, step));
    }

    /** Notes trouble, or with null, its end. Only the start and the end are logged, not every retry. */
    void report(QualifiedName pipe, Step step, @Nullable String trouble) {
        Trouble key = new Trouble(pipe, step);
        String doing = step.name().toLowerCase(Locale.ROOT);
        if (trouble != null && troubles.put(key, trouble) == null) {
            LOG.warn("{} is held up, and will keep trying: {}", pipe, trouble);
        } else if (trouble == null && troubles.remove(key) != null) {
            LOG.info("{} is {} again.", pipe, doing);
        }
    }

    /** Forgets what can no longer apply. */
    void keepOnly(Map<QualifiedName, ReadyPipe> ready) {
        forwarded.keySet().retainAll(ready.keySet());
        troubles.keySet().removeIf(trouble -> {
            ReadyPipe pipe = ready.get(trouble.pipe());
            return pipe == null
                    || (trouble.step() == Step.LISTING && !pipe.definition().autoIngest());
        });
    }
}
