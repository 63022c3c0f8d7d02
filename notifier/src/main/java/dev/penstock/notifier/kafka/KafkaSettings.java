package dev.penstock.notifier.kafka;

import java.util.List;
import java.util.Properties;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * The settings of a Kafka listener.
 *
 * @param properties further consumer properties, such as those of SASL and TLS
 * @param decodeEventBridgeKeys whether keys in EventBridge events are form-encoded
 */
public record KafkaSettings(
        String bootstrapServers,
        List<String> topics,
        String groupId,
        Properties properties,
        boolean decodeEventBridgeKeys) {
    private static final Pattern SERVER = Pattern.compile("(\\w+://)?[\\w.%:\\[\\]-]+:\\d{1,5}");
    private static final Pattern TOPIC = Pattern.compile("[\\w.-]{1,249}");

    public KafkaSettings {
        topics = List.copyOf(topics);
        properties = copyAsText(properties);
    }

    /**
     * Validates the settings without connecting.
     *
     * @throws IllegalArgumentException with a sentence that names the mistake
     */
    public void validate() {
        checkAddress(bootstrapServers, topics);
        if (groupId.isBlank()) {
            throw new IllegalArgumentException("A Kafka listener needs a group id, under which its offsets are kept.");
        }
        ClientProperties.check(this);
    }

    static void checkAddress(String bootstrapServers, List<String> topics) {
        for (String server : bootstrapServers.split(",", -1)) {
            if (!SERVER.matcher(server.strip()).matches()) {
                throw new IllegalArgumentException(
                        "The bootstrap servers must be host:port pairs with commas between them, such as kafka:9092.");
            }
        }
        if (topics.isEmpty()) {
            throw new IllegalArgumentException("A Kafka listener needs at least one topic.");
        }
        for (String topic : topics) {
            if (!TOPIC.matcher(topic).matches()) {
                throw new IllegalArgumentException(
                        "'" + topic + "' is not a topic name, which has up to 249 letters, digits, '.', '_' and '-'.");
            }
        }
    }

    /** Omits the properties' values, which may be passwords. */
    @Override
    public String toString() {
        return "KafkaSettings[bootstrapServers=%s, topics=%s, groupId=%s, properties=%s, decodeEventBridgeKeys=%s]"
                .formatted(
                        bootstrapServers,
                        topics,
                        groupId,
                        new TreeSet<>(properties.stringPropertyNames()),
                        decodeEventBridgeKeys);
    }

    /** Copies every value as a string, because getProperty ignores the numbers and booleans that YAML gives. */
    private static Properties copyAsText(Properties given) {
        Properties copy = new Properties();
        given.stringPropertyNames().forEach(name -> copy.setProperty(name, given.getProperty(name)));
        given.forEach((name, value) -> copy.setProperty(name.toString(), value.toString()));
        return copy;
    }
}
