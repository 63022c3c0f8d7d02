package dev.penstock.notifier.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.notifier.delivery.Delivery;
import dev.penstock.notifier.delivery.Inbox;
import dev.penstock.notifier.delivery.Listener;
import dev.penstock.notifier.delivery.ListenerStatus;
import dev.penstock.notifier.envelope.EnvelopeReader;
import dev.penstock.notifier.retry.Activity;
import dev.penstock.notifier.retry.Workers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import software.amazon.awssdk.services.sqs.model.Message;

/**
 * Reads an SQS queue: receive, store, delete. One poller waits on an idle queue, since every request is billed; others
 * join it for as long as messages keep coming.
 */
public final class SqsListener implements Listener {
    private static final int EXTRA_POLLERS = 3;
    private static final Duration DEFAULT_LEASE = Duration.ofSeconds(15);
    private static final Duration COUNT_INTERVAL = Duration.ofSeconds(5);
    private static final Duration INBOX_CHECK_INTERVAL = Duration.ofMillis(50);

    private final SqsQueue queue;
    private final EnvelopeReader envelopes;
    private final Duration lease;
    private final Workers workers;
    private final Activity receiving;
    private final Activity storing;
    private final Activity deleting;
    private final Activity hiding;
    private final Activity counting;

    private final Semaphore pollerWanted = new Semaphore(0);
    /** Each batch in hand, and when it was received. */
    private final Map<List<Message>, Long> held = new ConcurrentHashMap<>();

    private volatile long backlog = ListenerStatus.UNKNOWN_BACKLOG;

    public SqsListener(String name, SqsSettings settings) {
        this(name, settings, DEFAULT_LEASE);
    }

    /** A received message is hidden for the lease, in place of the queue's timeout, and again while it is held. */
    SqsListener(String name, SqsSettings settings, Duration lease) {
        this.lease = lease;
        queue = new SqsQueue(settings);
        envelopes = new EnvelopeReader(settings.decodeEventBridgeKeys());
        workers = new Workers(name);
        receiving = workers.activity("receive from " + settings.queueUrl());
        storing = workers.activity("store events");
        deleting = workers.activity("delete messages from " + settings.queueUrl());
        hiding = workers.activity("change the visibility of messages on " + settings.queueUrl());
        counting = workers.activity("count the messages on " + settings.queueUrl());
    }

    @Override
    public void start(Inbox inbox) {
        workers.repeat(Duration.ZERO, () -> pollUntilEmpty(inbox));
        for (int poller = 0; poller < EXTRA_POLLERS; poller++) {
            workers.repeat(Duration.ZERO, () -> {
                pollerWanted.acquireUninterruptibly();
                pollUntilEmpty(inbox);
            });
        }
        workers.repeat(lease.dividedBy(4), this::renewLeases);
        workers.repeat(COUNT_INTERVAL, this::countBacklog);
    }

    /** Events still flow when the backlog cannot be counted, so that is logged and is no trouble. */
    @Override
    public ListenerStatus status() {
        return new ListenerStatus(Activity.firstTrouble(storing, receiving, deleting, hiding), backlog);
    }

    @Override
    public void close() {
        workers.stop(() -> pollerWanted.release(EXTRA_POLLERS));
        queue.close();
    }

    private void pollUntilEmpty(Inbox inbox) {
        for (List<Message> batch = receive(); !batch.isEmpty(); batch = receive()) {
            if (pollerWanted.availablePermits() == 0) {
                pollerWanted.release();
            }
            held.put(batch, System.nanoTime());
            boolean stored = storeAndDelete(batch, inbox);
            held.remove(batch);
            if (!stored) {
                release(batch);
            }
        }
    }

    private List<Message> receive() {
        List<Message> batch = new ArrayList<>();
        receiving.retry(() -> {
            // Every receive brings a message nearer to the dead-letter queue, so take none that cannot be stored.
            while (storing.isFailing() && !workers.isStopping()) {
                workers.pause(INBOX_CHECK_INTERVAL);
            }
            if (!workers.isStopping()) {
                batch.addAll(queue.receive(lease));
            }
        });
        return batch;
    }

    private boolean storeAndDelete(List<Message> batch, Inbox inbox) {
        Delivery delivery = read(batch);
        if (!storing.retry(() -> inbox.store(delivery))) {
            return false;
        }
        List<Message> remaining = new ArrayList<>(batch);
        deleting.retry(() -> queue.delete(remaining));
        return true;
    }

    private Delivery read(List<Message> batch) {
        return Delivery.merge(batch.stream()
                .map(message ->
                        envelopes.read(message.messageId(), message.body().getBytes(UTF_8)))
                .toList());
    }

    /** Lets the next start, or another node, have at once what could not be stored before closing. */
    private void release(List<Message> batch) {
        // An inbox that was interrupted leaves the flag set, and the SDK then refuses to make a call.
        Thread.interrupted();
        hiding.tryOnce(() -> queue.hide(batch, Duration.ZERO));
    }

    private void renewLeases() {
        hiding.tryOnce(() -> held.forEach((batch, receivedNanos) -> {
            if (System.nanoTime() - receivedNanos > lease.dividedBy(4).toNanos()) {
                queue.hide(batch, lease);
            }
        }));
    }

    private void countBacklog() {
        if (!counting.tryOnce(() -> backlog = queue.countWaiting())) {
            backlog = ListenerStatus.UNKNOWN_BACKLOG;
        }
    }
}
