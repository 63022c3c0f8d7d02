package dev.penstock.notifier.kafka;

import dev.penstock.notifier.outbound.Sender;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** Sends messages to a Kafka topic, and waits for all in-sync replicas to acknowledge each. */
public final class KafkaSender implements Sender {
    private static final String TIMEOUT_MILLIS = "5000";

    private final String topic;
    private final Properties properties = new Properties();
    private @Nullable Producer<String, String> producer;

    /** Throws {@link IllegalArgumentException}, with a message for users, if a setting is invalid. */
    public KafkaSender(String bootstrapServers, String topic, Map<String, String> stated) {
        KafkaSettings.checkAddress(bootstrapServers, List.of(topic));
        this.topic = topic;
        Stream.of(
                        ProducerConfig.MAX_BLOCK_MS_CONFIG,
                        ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG,
                        ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG)
                .forEach(name -> properties.put(name, TIMEOUT_MILLIS));
        properties.put(ProducerConfig.LINGER_MS_CONFIG, "0");
        properties.put(ProducerConfig.ACKS_CONFIG, "all");
        properties.put(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers);
        properties.put(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, StringSerializer.class);
        properties.put(ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, StringSerializer.class);
        stated.forEach((name, value) -> {
            if (properties.put(name, value) != null) {
                throw new IllegalArgumentException("Remove the Kafka property " + name + ": Penstock sets it.");
            }
        });
        ClientProperties.check(
                stated.keySet(), "producer", ProducerConfig.configNames(), () -> new ProducerConfig(properties));
    }

    @Override
    public void send(String key, String json) throws IOException, InterruptedException {
        try {
            if (producer == null) {
                producer = new KafkaProducer<>(properties);
            }
            producer.send(new ProducerRecord<>(topic, key, json)).get();
        } catch (ExecutionException | KafkaException e) {
            // Some failures leave a producer unusable.
            close();
            throw new IOException(Objects.requireNonNullElse(e.getCause(), e).getMessage(), e);
        }
    }

    @Override
    public void close() {
        if (producer != null) {
            producer.close(Duration.ZERO);
            producer = null;
        }
    }
}
