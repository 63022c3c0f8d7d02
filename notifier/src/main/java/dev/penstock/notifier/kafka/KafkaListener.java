package dev.penstock.notifier.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.notifier.delivery.Delivery;
import dev.penstock.notifier.delivery.Inbox;
import dev.penstock.notifier.delivery.Listener;
import dev.penstock.notifier.delivery.ListenerStatus;
import dev.penstock.notifier.envelope.EnvelopeReader;
import dev.penstock.notifier.retry.ListenerThreads;
import dev.penstock.notifier.retry.RetryingOperation;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Reads Kafka topics as a member of a consumer group: poll, store, commit. A consumer that fails is replaced. */
public final class KafkaListener implements Listener {
    private static final Duration PROBE_INTERVAL = Duration.ofSeconds(2);

    /** Longer than the time between heartbeats, which is 3 or 5 seconds by default. */
    private static final Duration MAX_SILENCE = Duration.ofSeconds(7);

    private final KafkaSettings settings;
    private final EnvelopeReader envelopes;
    private final ListenerThreads threads;
    private final RetryingOperation probing;
    private final RetryingOperation findingTopics;
    private final RetryingOperation measuring;
    private final RetryingOperation consuming;
    private final RetryingOperation storing;
    private final RetryingOperation committing;

    private CompletableFuture<Boolean> lastStore = CompletableFuture.completedFuture(true);
    private volatile long heardNanos = System.nanoTime() - MAX_SILENCE.toNanos();
    private volatile long lag = ListenerStatus.UNKNOWN_BACKLOG;

    /** Throws if {@link KafkaSettings#validate} does. */
    public KafkaListener(String name, KafkaSettings settings) {
        settings.validate();
        this.settings = settings;
        envelopes = new EnvelopeReader(settings.decodeEventBridgeKeys());
        threads = new ListenerThreads(name);
        probing = threads.operation("read from Kafka at " + settings.bootstrapServers());
        findingTopics = threads.operation("find its topics at " + settings.bootstrapServers());
        measuring = threads.operation("measure the lag of the group " + settings.groupId());
        consuming = threads.operation("consume as the group " + settings.groupId());
        storing = threads.operation("store events");
        committing = threads.operation("commit the offsets of the group " + settings.groupId());
    }

    @Override
    public void start(Inbox inbox) {
        threads.repeat(Duration.ZERO, () -> consuming.retry(() -> consume(inbox)));
        threads.repeat(Duration.ZERO, () -> probing.retry(this::followLag));
    }

    @Override
    public ListenerStatus status() {
        // If the consumer is getting responses, the brokers are up, so a failing lag probe is not reported.
        String error = System.nanoTime() - heardNanos < MAX_SILENCE.toNanos()
                ? RetryingOperation.firstError(storing, findingTopics, consuming, committing)
                : RetryingOperation.firstError(storing, findingTopics, probing, consuming, committing);
        return new ListenerStatus(error, lag);
    }

    @Override
    public void close() {
        threads.stop(() -> {});
    }

    private void consume(Inbox inbox) throws InterruptedException, ExecutionException {
        // Wait for the previous consumer's last inbox call, so that calls do not pile up behind a stuck inbox.
        lastStore.get();
        if (threads.isStopping()) {
            return;
        }
        try (GroupMember member = new GroupMember(settings, committing)) {
            while (!threads.isStopping()) {
                ConsumerRecords<byte[], byte[]> records = member.poll();
                if (!store(records, inbox, member)) {
                    return;
                }
                member.acknowledge(records);
                if (member.hasHeardFromBroker()) {
                    heardNanos = System.nanoTime();
                }
                if (member.hasProvedHealthy()) {
                    consuming.succeeded();
                }
            }
        }
    }

    private boolean store(ConsumerRecords<byte[], byte[]> records, Inbox inbox, GroupMember member)
            throws InterruptedException, ExecutionException {
        List<Delivery> parts = new ArrayList<>();
        for (ConsumerRecord<byte[], byte[]> record : records) {
            if (record.value() != null) {
                String source = record.topic() + "-" + record.partition() + "@" + record.offset();
                parts.add(envelopes.read(source, record.value(), eventType(record)));
            }
        }
        if (parts.isEmpty()) {
            return true;
        }
        Delivery delivery = Delivery.merge(parts);
        lastStore = threads.submit(() -> storing.retry(() -> inbox.store(delivery)));
        return member.await(lastStore, threads::isStopping);
    }

    /** Google's Pub/Sub connector can put a message's attributes in the headers. */
    private static @Nullable String eventType(ConsumerRecord<byte[], byte[]> record) {
        Header header = record.headers().lastHeader("eventType");
        return header == null || header.value() == null ? null : new String(header.value(), UTF_8);
    }

    private void followLag() throws IOException, InterruptedException, ExecutionException {
        if (threads.isStopping()) {
            return;
        }
        try (LagProbe probe = new LagProbe(settings)) {
            while (!threads.isStopping()) {
                measureOnce(probe);
                probing.succeeded();
                threads.pause(PROBE_INTERVAL);
            }
        } finally {
            lag = ListenerStatus.UNKNOWN_BACKLOG;
        }
    }

    private void measureOnce(LagProbe probe) throws IOException, InterruptedException, ExecutionException {
        try {
            List<TopicPartition> partitions = probe.partitions();
            findingTopics.succeeded();
            if (!measuring.tryOnce(() -> lag = probe.measure(partitions))) {
                lag = ListenerStatus.UNKNOWN_BACKLOG;
            }
        } catch (LagProbe.MissingTopic e) {
            findingTopics.failed(e);
            lag = ListenerStatus.UNKNOWN_BACKLOG;
        }
    }
}
