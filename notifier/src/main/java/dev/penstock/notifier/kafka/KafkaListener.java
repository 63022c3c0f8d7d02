package dev.penstock.notifier.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.notifier.delivery.Delivery;
import dev.penstock.notifier.delivery.Inbox;
import dev.penstock.notifier.delivery.Listener;
import dev.penstock.notifier.delivery.ListenerStatus;
import dev.penstock.notifier.envelope.EnvelopeReader;
import dev.penstock.notifier.retry.Activity;
import dev.penstock.notifier.retry.Workers;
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
    private final Workers workers;
    private final Activity probing;
    private final Activity findingTopics;
    private final Activity measuring;
    private final Activity consuming;
    private final Activity storing;
    private final Activity committing;

    private CompletableFuture<Boolean> lastStore = CompletableFuture.completedFuture(true);
    private volatile long heardNanos = System.nanoTime() - MAX_SILENCE.toNanos();
    private volatile long lag = ListenerStatus.UNKNOWN_BACKLOG;

    /** Refuses what {@link KafkaSettings#validate} refuses. */
    public KafkaListener(String name, KafkaSettings settings) {
        settings.validate();
        this.settings = settings;
        envelopes = new EnvelopeReader(settings.decodeEventBridgeKeys());
        workers = new Workers(name);
        probing = workers.activity("read from Kafka at " + settings.bootstrapServers());
        findingTopics = workers.activity("find its topics at " + settings.bootstrapServers());
        measuring = workers.activity("measure the lag of the group " + settings.groupId());
        consuming = workers.activity("consume as the group " + settings.groupId());
        storing = workers.activity("store events");
        committing = workers.activity("commit the offsets of the group " + settings.groupId());
    }

    @Override
    public void start(Inbox inbox) {
        workers.repeat(Duration.ZERO, () -> consuming.retry(() -> consume(inbox)));
        workers.repeat(Duration.ZERO, () -> probing.retry(this::followLag));
    }

    @Override
    public ListenerStatus status() {
        // A consumer that hears from the brokers is proof that they are up, whatever becomes of the probe.
        String trouble = System.nanoTime() - heardNanos < MAX_SILENCE.toNanos()
                ? Activity.firstTrouble(storing, findingTopics, consuming, committing)
                : Activity.firstTrouble(storing, findingTopics, probing, consuming, committing);
        return new ListenerStatus(trouble, lag);
    }

    @Override
    public void close() {
        workers.stop(() -> {});
    }

    private void consume(Inbox inbox) throws InterruptedException, ExecutionException {
        // The consumer that failed may have left a store running; stores must not pile up behind a stuck inbox.
        lastStore.get();
        if (workers.isStopping()) {
            return;
        }
        try (GroupMember member = new GroupMember(settings, committing)) {
            while (!workers.isStopping()) {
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
        lastStore = workers.submit(() -> storing.retry(() -> inbox.store(delivery)));
        return member.await(lastStore, workers::isStopping);
    }

    /** Google's Pub/Sub connector can put a message's attributes in the headers. */
    private static @Nullable String eventType(ConsumerRecord<byte[], byte[]> record) {
        Header header = record.headers().lastHeader("eventType");
        return header == null || header.value() == null ? null : new String(header.value(), UTF_8);
    }

    private void followLag() throws IOException, InterruptedException, ExecutionException {
        if (workers.isStopping()) {
            return;
        }
        try (LagProbe probe = new LagProbe(settings)) {
            while (!workers.isStopping()) {
                measureOnce(probe);
                probing.succeeded();
                workers.pause(PROBE_INTERVAL);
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
