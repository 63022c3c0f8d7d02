package dev.penstock.service.config;

import dev.penstock.notifier.kafka.KafkaSettings;
import dev.penstock.notifier.sqs.SqsSettings;
import dev.penstock.service.pipes.PipeService;
import java.util.Locale;
import java.util.Properties;

/** Reads the entries of {@code listeners}. */
final class ListenerReader {
    private static final String DECODE_KEYS = "decode-eventbridge-keys";

    private ListenerReader() {}

    static ListenerConfig read(String name, Section section) {
        if (name.equals(PipeService.FOLDER_LISTENER)) {
            throw section.problem("The name " + name + " is taken by the listener for folder stages. Choose another.");
        }
        try {
            return switch (section.text("type")
                    .orElseThrow(() -> section.missing("type"))
                    .toLowerCase(Locale.ROOT)) {
                case "sqs" -> new ListenerConfig.Sqs(name, sqs(section));
                case "kafka" -> new ListenerConfig.Kafka(name, kafka(section));
                default -> throw section.problem("type is sqs or kafka. A folder stage needs no listener.");
            };
        } catch (IllegalArgumentException e) {
            throw section.problem(String.valueOf(e.getMessage()));
        }
    }

    private static SqsSettings sqs(Section section) {
        section.allowing("type", "queue-url", "region", "endpoint", DECODE_KEYS);
        return new SqsSettings(
                section.text("queue-url").orElseThrow(() -> section.missing("queue-url")),
                section.text("region").orElse(null),
                section.parsed("endpoint", SqsSettings::endpoint).orElse(null),
                section.flag(DECODE_KEYS).orElse(false));
    }

    private static KafkaSettings kafka(Section section) {
        section.allowing("type", "bootstrap-servers", "topics", "group-id", "properties", DECODE_KEYS);
        Section stated = section.section("properties");
        Properties properties = new Properties();
        stated.keys()
                .forEach(key -> properties.setProperty(key, stated.text(key).orElse("")));
        KafkaSettings settings = new KafkaSettings(
                String.join(",", section.texts("bootstrap-servers")),
                section.texts("topics"),
                section.text("group-id").orElse("penstock"),
                properties,
                section.flag(DECODE_KEYS).orElse(false));
        settings.validate();
        return settings;
    }
}
