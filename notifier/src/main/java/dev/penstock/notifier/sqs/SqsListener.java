package dev.penstock.notifier.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.notifier.delivery.Delivery;
import dev.penstock.notifier.delivery.Inbox;
import dev.penstock.notifier.delivery.Listener;
import dev.penstock.notifier.delivery.ListenerStatus;
import dev.penstock.notifier.envelope.EnvelopeReader;
import dev.penstock.notifier.retry.ListenerThreads;
import dev.penstock.notifier.retry.RetryingOperation;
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
    private final ListenerThreads threads;
    private final RetryingOperation receiving;
    private final RetryingOperation storing;
    private final RetryingOperation deleting;
    private final RetryingOperation changingVisibility;
    private final RetryingOperation counting;

    private final Semaphore pollerWanted = new Semaphore(0);
    /** The batches being processed, each with the {@code System.nanoTime()} at which it was received. */
    private final Map<List<Message>, Long> inFlight = new ConcurrentHashMap<>();

    private volatile long backlog = ListenerStatus.UNKNOWN_BACKLOG;

    public SqsListener(String name, SqsSettings settings) {
        this(name, settings, DEFAULT_LEASE);
    }

    /** {@code lease} is the visibility timeout for received messages. It is renewed while they are being processed. */
    SqsListener(String name, SqsSettings settings, Duration lease) {
        this.lease = lease;
        queue = new SqsQueue(settings);
        envelopes = new EnvelopeReader(settings.decodeEventBridgeKeys());
        threads = new ListenerThreads(name);
        receiving = threads.operation("receive from " + settings.queueUrl());
        storing = threads.operation("store events");
        deleting = threads.operation("delete messages from " + settings.queueUrl());
        changingVisibility = threads.operation("change the visibility of messages on " + settings.queueUrl());
        counting = threads.operation("count the messages on " + settings.queueUrl());
    }

    @Override
    public void start(Inbox inbox) {
        threads.repeat(Duration.ZERO, () -> pollUntilEmpty(inbox));
        for (int poller = 0; poller < EXTRA_POLLERS; poller++) {
            threads.repeat(Duration.ZERO, () -> {
                pollerWanted.acquireUninterruptibly();
                pollUntilEmpty(inbox);
            });
        }
        threads.repeat(lease.dividedBy(4), this::renewLeases);
        threads.repeat(COUNT_INTERVAL, this::countBacklog);
    }

    /** A failure to count the backlog is logged but not reported here, because events still flow. */
    @Override
    public ListenerStatus status() {
        return new ListenerStatus(
                RetryingOperation.firstError(storing, receiving, deleting, changingVisibility), backlog);
    }

    @Override
    public void close() {
        threads.stop(() -> pollerWanted.release(EXTRA_POLLERS));
        queue.close();
    }

    private void pollUntilEmpty(Inbox inbox) {
        for (List<Message> batch = receive(); !batch.isEmpty(); batch = receive()) {
            if (pollerWanted.availablePermits() == 0) {
                pollerWanted.release();
            }
            inFlight.put(batch, System.nanoTime());
            boolean stored = storeAndDelete(batch, inbox);
            inFlight.remove(batch);
            if (!stored) {
                release(batch);
            }
        }
    }

    private List<Message> receive() {
        List<Message> batch = new ArrayList<>();
        receiving.retry(() -> {
            // Do not receive while the inbox is failing: each receive counts towards the dead-letter queue's limit.
            while (storing.isFailing() && !threads.isStopping()) {
                threads.pause(INBOX_CHECK_INTERVAL);
            }
            if (!threads.isStopping()) {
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

    /** Makes a batch that could not be stored visible again at once, for the next start or another node. */
    private void release(List<Message> batch) {
        // Clear the flag that an interrupted inbox leaves set, or the SDK would not make the call.
        Thread.interrupted();
        changingVisibility.tryOnce(() -> queue.changeVisibility(batch, Duration.ZERO));
    }

    private void renewLeases() {
        changingVisibility.tryOnce(() -> inFlight.forEach((batch, receivedNanos) -> {
            if (System.nanoTime() - receivedNanos > lease.dividedBy(4).toNanos()) {
                queue.changeVisibility(batch, lease);
            }
        }));
    }

    private void countBacklog() {
        if (!counting.tryOnce(() -> backlog = queue.countWaiting())) {
            backlog = ListenerStatus.UNKNOWN_BACKLOG;
        }
    }
}
