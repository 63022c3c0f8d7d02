package dev.penstock.notifier.kafka;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.penstock.notifier.retry.Activity;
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

/** One consumer's time in the group, from joining to leaving. Used on one thread. */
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

    GroupMember(KafkaSettings settings, Activity committing) {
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

    /** Whether, as a member of the group, it has had any response since this was last asked. */
    boolean hasHeardFromBroker() {
        Object before = responsesSeen;
        responsesSeen = responses.metricValue();
        return joined && !responsesSeen.equals(before);
    }

    /** One quiet poll proves nothing: a refusal to log in, or to read, comes a few polls later. */
    boolean hasProvedHealthy() {
        return pollsSinceJoining >= POLLS_TO_PROVE_HEALTH;
    }

    /**
     * Waits for a store on another thread, and says whether it worked. Through a slow one it goes on polling with
     * every partition paused, because a member that stops polling is put out of the group.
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
