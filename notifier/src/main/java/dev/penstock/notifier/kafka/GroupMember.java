package dev.penstock.notifier.kafka;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.penstock.notifier.retry.RetryingOperation;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.TopicPartition;

/** One Kafka consumer, from joining its group to leaving it. Not thread-safe. */
final class GroupMember implements ConsumerRebalanceListener, AutoCloseable {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);
    private static final Duration CLOSE_TIMEOUT = Duration.ofMillis(500);
    private static final int POLLS_TO_PROVE_HEALTH = 10;
    private static final int POLLS_TO_WAIT_AT_STOP = 7;

    private final Consumer<byte[], byte[]> consumer;
    private final StoredOffsets offsets;
    private final Metric responses;
    private Object responsesSeen = 0.0;
    private boolean joined;
    private long pollsSinceJoining;
    private boolean paused;

    GroupMember(KafkaSettings settings, RetryingOperation committing) {
        consumer = new KafkaConsumer<>(ClientProperties.of(settings));
        offsets = new StoredOffsets(consumer, committing);
        responses = consumer.metrics().values().stream()
                .filter(metric -> metric.metricName().group().equals("consumer-metrics")
                        && metric.metricName().name().equals("response-total"))
                .findFirst()
                .orElseThrow();
        consumer.subscribe(settings.topics(), this);
    }

    ConsumerRecords<byte[], byte[]> poll() {
        offsets.commitInBackground();
        ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL_INTERVAL);
        if (joined) {
            pollsSinceJoining++;
        }
        return records;
    }

    /** Whether the consumer has joined the group, and has had a response from a broker since the last call. */
    boolean hasHeardFromBroker() {
        Object before = responsesSeen;
        responsesSeen = responses.metricValue();
        return joined && !responsesSeen.equals(before);
    }

    /** Whether enough polls have succeeded. Authentication and authorization errors appear only after a few. */
    boolean hasProvedHealthy() {
        return pollsSinceJoining >= POLLS_TO_PROVE_HEALTH;
    }

    /**
     * Waits for the inbox to store a batch on another thread, and returns whether it did. Meanwhile it keeps polling
     * with all partitions paused, because a consumer that stops polling is removed from the group.
     */
    boolean await(Future<Boolean> store, BooleanSupplier stopping) throws InterruptedException, ExecutionException {
        for (int pollsSinceStop = 0; pollsSinceStop < POLLS_TO_WAIT_AT_STOP; ) {
            try {
                boolean stored = store.get(POLL_INTERVAL.toMillis(), MILLISECONDS);
                paused = false;
                consumer.resume(consumer.paused());
                return stored;
            } catch (TimeoutException e) {
                paused = true;
                consumer.pause(consumer.assignment());
                offsets.commitInBackground();
                if (!consumer.poll(Duration.ZERO).isEmpty()) {
                    throw new IllegalStateException("A paused consumer returned records", e);
                }
                pollsSinceStop += stopping.getAsBoolean() ? 1 : 0;
            }
        }
        return false;
    }

    void acknowledge(ConsumerRecords<byte[], byte[]> records) {
        offsets.add(records.nextOffsets());
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        joined = true;
        if (paused) {
            consumer.pause(partitions);
        }
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        offsets.commitNow();
        offsets.forget(partitions);
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
        offsets.forget(partitions);
    }

    @Override
    public void close() {
        offsets.commitNow();
        offsets.forget(consumer.assignment());
        consumer.close(CloseOptions.timeout(CLOSE_TIMEOUT));
    }
}
