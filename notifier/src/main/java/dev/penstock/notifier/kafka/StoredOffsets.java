package dev.penstock.notifier.kafka;

import dev.penstock.notifier.retry.RetryingOperation;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;

/** Commits the offsets of records whose events have been stored. Used only on the consumer's thread. */
final class StoredOffsets {
    private static final Duration LAST_COMMIT_TIMEOUT = Duration.ofSeconds(1);

    private final Consumer<?, ?> consumer;
    private final RetryingOperation committing;
    private final Map<TopicPartition, OffsetAndMetadata> uncommitted = new HashMap<>();
    private boolean commitInFlight;

    StoredOffsets(Consumer<?, ?> consumer, RetryingOperation committing) {
        this.consumer = consumer;
        this.committing = committing;
    }

    /** Queues offsets to commit, except for partitions that were reassigned while their events were being stored. */
    void add(Map<TopicPartition, OffsetAndMetadata> nextOffsets) {
        uncommitted.putAll(nextOffsets);
        uncommitted.keySet().retainAll(consumer.assignment());
    }

    /** Commits asynchronously, so that the next poll is not delayed. */
    void commitInBackground() {
        if (uncommitted.isEmpty()) {
            committing.succeeded();
        } else if (!commitInFlight && committing.isDue()) {
            commitInFlight = true;
            Map<TopicPartition, OffsetAndMetadata> sent = Map.copyOf(uncommitted);
            consumer.commitAsync(sent, (offsets, failure) -> {
                commitInFlight = false;
                if (failure == null) {
                    sent.forEach(uncommitted::remove);
                    committing.succeeded();
                } else if (!(failure instanceof RebalanceInProgressException)) {
                    committing.failed(failure);
                }
            });
        }
    }

    /** Commits synchronously, before partitions are given up. If that fails, their last events are redelivered. */
    void commitNow() {
        if (!uncommitted.isEmpty()
                && committing.tryOnce(() -> consumer.commitSync(Map.copyOf(uncommitted), LAST_COMMIT_TIMEOUT))) {
            uncommitted.clear();
        }
    }

    void forget(Collection<TopicPartition> partitions) {
        partitions.forEach(uncommitted::remove);
    }
}
