package dev.penstock.notifier.kafka;

import static org.apache.kafka.clients.consumer.ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG;
import static org.apache.kafka.clients.consumer.ConsumerConfig.AUTO_OFFSET_RESET_CONFIG;
import static org.apache.kafka.clients.consumer.ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG;
import static org.apache.kafka.clients.consumer.ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG;
import static org.apache.kafka.clients.consumer.ConsumerConfig.GROUP_ID_CONFIG;
import static org.apache.kafka.clients.consumer.ConsumerConfig.GROUP_PROTOCOL_CONFIG;
import static org.apache.kafka.clients.consumer.ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG;
import static org.apache.kafka.clients.consumer.ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG;
import static org.apache.kafka.clients.consumer.ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG;
import static org.apache.kafka.clients.consumer.ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG;
import static org.apache.kafka.common.config.SaslConfigs.SASL_JAAS_CONFIG;

import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.security.JaasContext;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Validates the user's Kafka properties, and adds those that at-least-once delivery depends on. */
final class ClientProperties {
    /** How long partitions stay idle after this consumer crashes. Kafka's default is 45 seconds. */
    private static final String SESSION_TIMEOUT_MILLIS = "10000";

    private static final Pattern PLUGIN_PROPERTY = Pattern.compile(".*\\.(class|classes|providers|reporters)");

    private record FixedProperty(String name, String value, String reason) {}

    private ClientProperties() {}

    static Properties of(KafkaSettings settings) {
        Properties all = new Properties();
        all.putAll(settings.properties());
        fixed(settings).forEach(property -> all.setProperty(property.name(), property.value()));
        boolean brokerSetsTimeout = "consumer".equalsIgnoreCase(all.getProperty(GROUP_PROTOCOL_CONFIG));
        if (!brokerSetsTimeout && !all.containsKey(HEARTBEAT_INTERVAL_MS_CONFIG)) {
            all.putIfAbsent(SESSION_TIMEOUT_MS_CONFIG, SESSION_TIMEOUT_MILLIS);
        }
        return all;
    }

    static void check(KafkaSettings settings) {
        for (FixedProperty property : fixed(settings)) {
            String given = settings.properties().getProperty(property.name());
            if (given != null && !given.strip().equalsIgnoreCase(property.value())) {
                throw new IllegalArgumentException(
                        "Remove the Kafka property " + property.name() + ": " + property.reason() + ".");
            }
        }
        check(
                settings.properties().stringPropertyNames(),
                "consumer",
                ConsumerConfig.configNames(),
                () -> new ConsumerConfig(of(settings)));
    }

    /** Validates the property names that the user gave, and then the whole configuration. */
    static void check(Set<String> names, String client, Set<String> known, Supplier<AbstractConfig> config) {
        checkNames(names, client, known);
        try {
            checkLogin(config.get());
        } catch (KafkaException e) {
            throw new IllegalArgumentException(
                    "Kafka refuses the properties: " + e.getMessage()
                            + (String.valueOf(e.getMessage()).endsWith("could not be found.")
                                    ? " Put its jar in Penstock's plugins folder."
                                    : ""),
                    e);
        }
    }

    private static List<FixedProperty> fixed(KafkaSettings settings) {
        String bytes = ByteArrayDeserializer.class.getName();
        String readsBytes = "records are read as bytes, so that a bad one cannot block its partition";
        String ownSetting = "the listener has a setting of its own for it";
        return List.of(
                new FixedProperty(BOOTSTRAP_SERVERS_CONFIG, settings.bootstrapServers(), ownSetting),
                new FixedProperty(GROUP_ID_CONFIG, settings.groupId(), ownSetting),
                new FixedProperty(ENABLE_AUTO_COMMIT_CONFIG, "false", "it would lose events that are not yet on disk"),
                new FixedProperty(
                        AUTO_OFFSET_RESET_CONFIG, "earliest", "any start but the earliest offset could lose events"),
                new FixedProperty(
                        ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false", "it would hide a misspelt topic by creating it"),
                new FixedProperty(KEY_DESERIALIZER_CLASS_CONFIG, bytes, readsBytes),
                new FixedProperty(VALUE_DESERIALIZER_CLASS_CONFIG, bytes, readsBytes));
    }

    /** Rejects unknown property names, which Kafka would ignore, unless a plug-in is configured that may use them. */
    private static void checkNames(Set<String> names, String client, Set<String> known) {
        if (names.stream().anyMatch(PLUGIN_PROPERTY.asMatchPredicate())) {
            return;
        }
        for (String name : names) {
            if (!known.contains(name)) {
                throw new IllegalArgumentException(
                        "Kafka has no " + client + " property named " + name + "; correct it or remove it.");
            }
        }
    }

    private static void checkLogin(AbstractConfig config) {
        if (config.getPassword(SASL_JAAS_CONFIG) == null) {
            return;
        }
        try {
            JaasContext.loadClientContext(config.values());
        } catch (IllegalArgumentException | KafkaException e) {
            // The cause is left out because it quotes the text, password and all.
            throw new IllegalArgumentException("The Kafka property " + SASL_JAAS_CONFIG + " must name one allowed"
                    + " login module, as in: <class> required username=\"name\" password=\"secret\";");
        }
    }
}
