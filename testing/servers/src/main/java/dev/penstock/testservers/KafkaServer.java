package dev.penstock.testservers;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** A Kafka broker with an open listener and one that asks for a login. It creates no topic by itself. */
public final class KafkaServer {
    public static final String USER = "tester";
    public static final String PASSWORD = "test-password";

    private static @Nullable KafkaServer shared;

    private final KafkaBroker broker;
    private final Admin admin;
    private final Producer<byte[], byte[]> producer;
    private final AtomicInteger topics = new AtomicInteger();

    private KafkaServer(KafkaBroker broker) {
        this.broker = broker;
        Map<String, Object> settings =
                Map.of(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, Lifecycle.address(broker.plainPort()));
        this.admin = Admin.create(settings);
        this.producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    public static synchronized KafkaServer shared() {
        if (shared == null) {
            shared = new KafkaServer(Lifecycle.start(KafkaBroker::startInProcess, KafkaBroker::startInContainer));
        }
        return shared;
    }

    public String bootstrapServers() {
        return Lifecycle.address(broker.plainPort());
    }

    /** A proxy that the broker advertises, so that a client which starts there stays behind it. Do not close it. */
    public FaultyProxy proxy() {
        return broker.proxy();
    }

    /** The SASL_PLAINTEXT listener, which takes {@link #USER} and {@link #PASSWORD} by the PLAIN mechanism. */
    public String saslBootstrapServers() {
        return Lifecycle.address(broker.saslPort());
    }

    /** The client properties that log {@link #USER} in to {@link #saslBootstrapServers}. */
    public static Map<String, String> saslProperties(String password) {
        return Map.of(
                "security.protocol", "SASL_PLAINTEXT",
                "sasl.mechanism", "PLAIN",
                "sasl.jaas.config", plainLogin("username=\"" + USER + "\" password=\"" + password + "\""));
    }

    static String plainLogin(String options) {
        return PlainLoginModule.class.getName() + " required " + options + ";";
    }

    /** Gives the name of a new, empty topic. */
    public String createTopic(int partitions) {
        String name = "topic-" + topics.incrementAndGet();
        admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1)))
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
        // The broker learns of a topic a moment after the controller does; this waits for that.
        producer.partitionsFor(name);
        return name;
    }

    /** Shared by all tests: do not close it. */
    public Producer<byte[], byte[]> producer() {
        return producer;
    }

    /** Shared by all tests: do not close it. */
    public Admin admin() {
        return admin;
    }
}
