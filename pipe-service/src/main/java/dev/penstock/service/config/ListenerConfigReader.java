package dev.penstock.service.config;

import dev.penstock.notifier.kafka.KafkaSettings;
import dev.penstock.notifier.sqs.SqsSettings;
import dev.penstock.service.pipes.PipeService;
import java.net.URI;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;

/** Reads the entries of {@code listeners}. */
final class ListenerConfigReader {
    private static final String DECODE_KEYS = "decode-eventbridge-keys";

    private ListenerConfigReader() {}

    /** Returns empty if the entry's errors leave no usable listener. */
    static Optional<ListenerConfig> read(String name, ConfigSection section) {
        try {
            if (name.equals(PipeService.FOLDER_LISTENER)) {
                throw new IllegalArgumentException(
                        "The name " + name + " is taken by the listener for folder stages. Choose another.");
            }
            return section.requiring("type").text("type").flatMap(type -> switch (type.toLowerCase(Locale.ROOT)) {
                case "sqs" -> sqs(section).map(settings -> new ListenerConfig.Sqs(name, settings));
                case "kafka" -> kafka(section).map(settings -> new ListenerConfig.Kafka(name, settings));
                default ->
                    throw new IllegalArgumentException("type is sqs or kafka. A folder stage needs no listener.");
            });
        } catch (IllegalArgumentException e) {
            section.refuse(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    private static Optional<SqsSettings> sqs(ConfigSection section) {
        section.allowing("type", "queue-url", "region", "endpoint", DECODE_KEYS).requiring("queue-url");
        String region = section.text("region").orElse(null);
        URI endpoint = section.parsed("endpoint", SqsSettings::endpoint).orElse(null);
        boolean decodeKeys = section.flag(DECODE_KEYS).orElse(false);
        return section.text("queue-url").map(url -> new SqsSettings(url, region, endpoint, decodeKeys));
    }

    private static Optional<KafkaSettings> kafka(ConfigSection section) {
        section.allowing("type", "bootstrap-servers", "topics", "group-id", "properties", DECODE_KEYS)
                .requiring("bootstrap-servers", "topics");
        ConfigSection stated = section.section("properties");
        Properties properties = new Properties();
        stated.keys()
                .forEach(key -> properties.setProperty(key, stated.text(key).orElse("")));
        KafkaSettings settings = new KafkaSettings(
                String.join(",", section.list("bootstrap-servers", server -> server)),
                section.list("topics", topic -> topic),
                section.text("group-id").orElse("penstock"),
                properties,
                section.flag(DECODE_KEYS).orElse(false));
        if (!section.isValid("bootstrap-servers", "topics", "properties")) {
            return Optional.empty();
        }
        settings.validate();
        return Optional.of(settings);
    }
}
