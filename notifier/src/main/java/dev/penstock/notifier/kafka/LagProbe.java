package dev.penstock.notifier.kafka;

import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * Measures the consumer group's lag. It also detects a broker that is down or a missing topic, both of which look like
 * an idle topic to a consumer.
 */
final class LagProbe implements AutoCloseable {
    private static final int TIMEOUT_SECONDS = 3;

    static final class MissingTopic extends IOException {
        MissingTopic(String topic) {
            super("the topic " + topic + " does not exist");
        }
    }

    private final KafkaSettings settings;
    private final Admin admin;

    LagProbe(KafkaSettings settings) {
        this.settings = settings;
        Properties properties = ClientProperties.of(settings);
        properties.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, TIMEOUT_SECONDS * 1000);
        properties.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, TIMEOUT_SECONDS * 1000);
        admin = Admin.create(properties);
    }

    long measure(List<TopicPartition> partitions) throws IOException, InterruptedException, ExecutionException {
        Map<TopicPartition, OffsetAndMetadata> committed =
                await(admin.listConsumerGroupOffsets(settings.groupId()).partitionsToOffsetAndMetadata());
        ListOffsetsResult starts = offsets(partitions, OffsetSpec.earliest());
        ListOffsetsResult ends = offsets(partitions, OffsetSpec.latest());
        long lag = 0;
        for (TopicPartition partition : partitions) {
            long start = await(starts.partitionResult(partition)).offset();
            long end = await(ends.partitionResult(partition)).offset();
            OffsetAndMetadata next = committed.get(partition);
            lag += Math.max(0, end - (next == null ? start : Math.max(start, next.offset())));
        }
        return lag;
    }

    List<TopicPartition> partitions() throws IOException, InterruptedException, ExecutionException {
        List<TopicPartition> partitions = new ArrayList<>();
        for (var topic :
                admin.describeTopics(settings.topics()).topicNameValues().entrySet()) {
            try {
                TopicDescription description = await(topic.getValue());
                description
                        .partitions()
                        .forEach(info -> partitions.add(new TopicPartition(topic.getKey(), info.partition())));
            } catch (ExecutionException e) {
                if (e.getCause() instanceof UnknownTopicOrPartitionException) {
                    throw new MissingTopic(topic.getKey());
                }
                throw e;
            }
        }
        return partitions;
    }

    private ListOffsetsResult offsets(List<TopicPartition> partitions, OffsetSpec which) {
        return admin.listOffsets(partitions.stream().collect(toMap(partition -> partition, partition -> which)));
    }

    private static <T> T await(KafkaFuture<T> answer) throws IOException, InterruptedException, ExecutionException {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof TimeoutException) {
                throw new IOException("no broker answered in " + TIMEOUT_SECONDS
                        + " seconds; check the address and security.protocol");
            }
            throw e;
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
