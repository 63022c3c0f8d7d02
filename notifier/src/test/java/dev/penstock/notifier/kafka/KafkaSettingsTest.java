package dev.penstock.notifier.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.penstock.testservers.KafkaServer;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KafkaSettingsTest {
    @ParameterizedTest
    @CsvSource({
        "enable.auto.commit, true",
        "auto.offset.reset, latest",
        "allow.auto.create.topics, true",
        "value.deserializer, org.apache.kafka.common.serialization.StringDeserializer",
        "group.id, other",
        "bootstrap.servers, 127.0.0.1:2",
        "max.poll.records, many",
        "security.protocol, TLS",
        "security.protocl, SSL"
    })
    void aHarmfulOrWrongPropertyIsRefusedByName(String name, String value) {
        assertThatIllegalArgumentException()
                .isThrownBy(with(Map.of(name, value))::validate)
                .withMessageContaining(name);
    }

    @Test
    void soundPropertiesPassInAnyOfYamlsTypes() {
        assertThatNoException().isThrownBy(with(Map.of("enable.auto.commit", false, "max.poll.records", 5))::validate);
        assertThatNoException().isThrownBy(with(Map.of("group.protocol", "consumer"))::validate);
    }

    @ParameterizedTest
    @CsvSource({
        "127.0.0.1, events, g, host:port",
        "127.0.0.1:1, a b, g, not a topic name",
        "127.0.0.1:1, , g, at least one topic",
        "127.0.0.1:1, events, '', group id"
    })
    void aWrongAddressTopicOrGroupIsRefused(String servers, String topic, String group, String complaint) {
        List<String> topics = topic == null ? List.of() : List.of(topic);
        assertThatIllegalArgumentException()
                .isThrownBy(new KafkaSettings(servers, topics, group, new Properties(), false)::validate)
                .withMessageContaining(complaint);
    }

    @Test
    void aPasswordIsShownNowhere() {
        assertThat(with(KafkaServer.saslProperties("hunter2")).toString())
                .contains("sasl.jaas.config")
                .doesNotContain("hunter2");
        assertThatIllegalArgumentException()
                .isThrownBy(with(Map.of("sasl.jaas.config", "a.Module required password=my hunter2;"))::validate)
                .withMessageContaining("sasl.jaas.config")
                .withMessageNotContaining("hunter2")
                .withNoCause();
    }

    private static KafkaSettings with(Map<String, ?> given) {
        Properties properties = new Properties();
        properties.putAll(given);
        return new KafkaSettings("127.0.0.1:1", List.of("events"), "penstock", properties, false);
    }
}
