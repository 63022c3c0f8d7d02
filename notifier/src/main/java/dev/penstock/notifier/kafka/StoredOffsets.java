package dev.penstock.notifier.kafka;

import dev.penstock.notifier.retry.Activity;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;

/** The offsets whose events are on disk, kept until the broker has them. Used on the consumer's thread alone. */
final class StoredOffsets {
    private static final Duration LAST_COMMIT_TIMEOUT = Duration.ofSeconds(1);

    private final Consumer<?, ?> consumer;
    private final Activity committing;
    private final Map<TopicPartition, OffsetAndMetadata> uncommitted = new HashMap<>();
    private boolean commitInFlight;

    StoredOffsets(Consumer<?, ?> consumer, Activity committing) {
        this.consumer = consumer;
        this.committing = committing;
    }

    /** A partition that moved while its events were being stored is its new owner's to commit. */
    void add(Map<TopicPartition, OffsetAndMetadata> nextOffsets) {
        uncommitted.putAll(nextOffsets);
        uncommitted.keySet().retainAll(consumer.assignment());
    }

    /** Does not wait for the broker, so that the next event does not either. */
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

    /** For when partitions are given up. If it fails, their last events are delivered again. */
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
