package dev.penstock.service.pipes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.notifier.delivery.Arrival;
import dev.penstock.notifier.delivery.Delivery;
import dev.penstock.notifier.delivery.Inbox;
import dev.penstock.notifier.delivery.UnreadableMessage;
import dev.penstock.objectstore.access.Location;
import dev.penstock.service.runtime.HumanText;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.history.OverlongLocations;
import dev.penstock.store.queue.Announcement;
import dev.penstock.store.queue.UnreadableMessages;
import dev.penstock.store.tables.TableStore;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Routes one listener's events to the pipes' queues. When it returns they are on disk, and may be acknowledged. */
final class EventInbox implements Inbox {
    private static final Logger LOG = LoggerFactory.getLogger(EventInbox.class);

    private final String listener;
    private final TableStore store;
    private final PipeRegistry registry;
    private final BatchScheduler scheduler;
    private final PipeMetrics.Events counters;
    private final KeyEncodingResolver keyEncodings = new KeyEncodingResolver();
    private final AtomicBoolean loggedUnmatched = new AtomicBoolean();

    EventInbox(
            String listener,
            TableStore store,
            PipeRegistry registry,
            BatchScheduler scheduler,
            PipeMetrics.Events counters) {
        this.listener = listener;
        this.store = store;
        this.registry = registry;
        this.scheduler = scheduler;
        this.counters = counters;
    }

    @Override
    public void store(Delivery delivery) throws IOException {
        // An event that matches no pipe is dropped, so in a cluster first look for pipes that another node has just
        // made.
        CompiledPipes pipes = store.nodes().isAlone() ? registry.current() : registry.refresh();
        List<Announcement> announcements = new ArrayList<>();
        List<UnreadableMessage> unreadable = new ArrayList<>(delivery.unreadable());
        int unmatched = 0;
        int queued = 0;
        for (Arrival arrival : decoded(delivery.arrivals(), pipes, unreadable)) {
            byte[] url = arrival.url().getBytes(UTF_8);
            if (url.length > OverlongLocations.MAX_BYTES) {
                unreadable.add(new UnreadableMessage("an event", url, OverlongLocations.REASON));
                continue;
            }
            List<QualifiedName> owed = pipes.route(Location.parse(arrival.url()));
            owed.forEach(pipe -> announcements.add(
                    new Announcement(pipe, arrival.url(), arrival.size(), arrival.etag(), arrival.at())));
            if (owed.isEmpty()) {
                unmatched++;
                logFirstUnmatched(arrival);
            } else {
                queued++;
            }
        }
        registry.pressure().admit(announcements);
        store.queue().announce(announcements);
        registry.health().heard(announcements);
        announcements.stream().map(Announcement::pipe).distinct().forEach(scheduler::wake);
        keep(unreadable);

        counters.queued().increment(queued);
        counters.unmatched().increment(unmatched);
        counters.unreadable().increment(unreadable.size());
        counters.test().increment(delivery.testEvents());
        counters.ignored().increment(delivery.otherEvents());
    }

    /**
     * Resolves the keys that may be URL-encoded. An event whose key cannot be resolved is kept as unreadable, so that
     * it holds up no others.
     */
    private List<Arrival> decoded(List<Arrival> arrivals, CompiledPipes pipes, List<UnreadableMessage> unreadable) {
        List<Arrival> decoded = new ArrayList<>();
        for (Arrival arrival : arrivals) {
            try {
                keyEncodings
                        .resolve(arrival, pipes)
                        .ifPresentOrElse(
                                url -> decoded.add(new Arrival(url, arrival.size(), arrival.etag(), arrival.at())),
                                counters.ignored()::increment);
            } catch (IOException e) {
                unreadable.add(new UnreadableMessage(
                        "an event",
                        arrival.url().getBytes(UTF_8),
                        "Its key may or may not be URL-encoded, and the store cannot be asked, so the file waits for the next listing. "
                                + e.getMessage()));
            }
        }
        return decoded;
    }

    private void keep(List<UnreadableMessage> messages) {
        Instant now = Instant.now();
        store.unreadableMessages()
                .keep(messages.stream()
                        .map(message -> new UnreadableMessages.Kept(
                                listener, message.source(), message.reason(), message.body(), now))
                        .toList());
        if (!messages.isEmpty()) {
            LOG.warn(
                    "{} kept {} for SHOW UNREADABLE MESSAGES: {}",
                    listener,
                    HumanText.count(messages.size(), "message"),
                    messages.get(0).reason());
        }
    }

    private void logFirstUnmatched(Arrival arrival) {
        if (!loggedUnmatched.getAndSet(true)) {
            LOG.info("{}: no pipe takes {}. Further such events are only counted.", listener, arrival.url());
        }
    }
}
