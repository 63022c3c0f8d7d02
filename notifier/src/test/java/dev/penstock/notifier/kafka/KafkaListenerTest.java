package dev.penstock.notifier.kafka;

import static dev.penstock.notifier.delivery.RecordingInbox.awaitTrouble;
import static dev.penstock.notifier.delivery.RecordingInbox.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import dev.penstock.notifier.delivery.Listener;
import dev.penstock.notifier.delivery.ListenerStatus;
import dev.penstock.notifier.delivery.RecordingInbox;
import dev.penstock.notifier.envelope.Producer;
import dev.penstock.testservers.FaultyProxy;
import dev.penstock.testservers.KafkaServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.metrics.JmxReporter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(ExecutionMode.CONCURRENT)
class KafkaListenerTest {
    private static final Duration CLOSE_LIMIT = Duration.ofSeconds(3);

    private final KafkaServer server = KafkaServer.shared();
    private final RecordingInbox inbox = new RecordingInbox();
    private final List<Listener> listeners = new ArrayList<>();
    /** Also the name of the group. */
    private String topic = server.createTopic(2);

    @AfterEach
    void closeListeners() {
        listeners.forEach(Listener::close);
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "consumer"})
    void everyKindOfRecordIsStoredAndCommittedAndABadOneBlocksNothing(String protocol) throws Exception {
        for (String message : Producer.mixedMessages()) {
            send(0, message.getBytes(UTF_8));
        }
        send(1, null);
        start(Map.of("group.protocol", protocol));

        eventually().until(() -> committed() == Producer.mixedMessages().size() + 1);
        assertThat(inbox.urls()).isEqualTo(Producer.urlsInMixedMessages());
        assertThat(inbox.stored().testEvents()).isEqualTo(2);
        assertThat(inbox.stored().otherEvents()).isEqualTo(2);
        assertThat(inbox.stored().unreadable()).singleElement().satisfies(unreadable -> {
            assertThat(unreadable.source()).isEqualTo(topic + "-0@0");
            assertThat(unreadable.body()).isEqualTo("not json".getBytes(UTF_8));
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anInboxThatBlocksOrFailsPastThePollIntervalCausesNoRebalanceAndLosesNothing(boolean blocks) throws Exception {
        if (blocks) {
            inbox.block();
        } else {
            inbox.fail();
        }
        announce(0, "first");
        Listener listener = start(Map.of("max.poll.interval.ms", "1500", "heartbeat.interval.ms", "100"));
        inbox.awaitOffers(1);
        List<String> members = members();
        announce(0, "second");

        eventually().during(Duration.ofMillis(2200)).until(() -> members().equals(members) && committed() == 0);
        eventually().until(() -> listener.status().backlog() == 2);
        inbox.recover();

        eventually().until(() -> committed() == 2);
        assertThat(inbox.urls()).containsExactly("s3://lake/first", "s3://lake/second");
        assertThat(members()).hasSize(1).isEqualTo(members);
    }

    @Test
    void aHeaderTellsWhatHappenedToAnObjectOfGoogles() throws Exception {
        for (String type : List.of("OBJECT_DELETE", "OBJECT_FINALIZE")) {
            String object = "{\"kind\":\"storage#object\",\"bucket\":\"lake\",\"name\":\"" + type + "\"}";
            var record = new ProducerRecord<byte[], byte[]>(topic, object.getBytes(UTF_8));
            record.headers().add("eventType", type.getBytes(UTF_8));
            server.producer().send(record).get();
        }
        start(Map.of());

        eventually().until(() -> committed() == 2);
        assertThat(inbox.urls()).containsExactly("gcs://lake/OBJECT_FINALIZE");
    }

    @Test
    void aMemberThatJoinsDuringASlowStoreLosesNothing() throws Exception {
        Map<String, String> quickToRebalance = Map.of("heartbeat.interval.ms", "100");
        inbox.block();
        announce(0, "a");
        announce(1, "b");
        start(quickToRebalance);
        inbox.awaitOffers(1);
        announce(0, "c");
        announce(1, "d");

        start(quickToRebalance);
        inbox.awaitOffers(2);
        inbox.recover();

        eventually().until(() -> committed() == 4);
        assertThat(inbox.urls()).containsOnly("s3://lake/a", "s3://lake/b", "s3://lake/c", "s3://lake/d");
    }

    @Test
    void aRestartDeliversOnlyWhatWasNotStored() throws Exception {
        announce(0, "stored");
        Listener first = start(Map.of());
        inbox.awaitArrivals(1);
        assertTimeout(CLOSE_LIMIT, first::close);
        assertThat(committed()).isEqualTo(1);

        inbox.block();
        announce(0, "stuck");
        Listener second = start(Map.of());
        inbox.awaitOffers(2);
        assertTimeout(CLOSE_LIMIT, second::close);
        assertThat(committed()).isEqualTo(1);

        inbox.recover();
        start(Map.of());
        eventually().until(() -> committed() == 2);
        assertThat(inbox.urls()).containsExactly("s3://lake/stored", "s3://lake/stuck");
    }

    @Test
    void saslLogsInAndAWrongPasswordShowsAsTrouble() throws Exception {
        announce(0, "a");
        Listener refused = start(server.saslBootstrapServers(), KafkaServer.saslProperties("hunter2"));
        awaitTrouble(refused, "Authentication failed");
        assertThat(refused.status().error()).doesNotContain("hunter2");
        assertThat(inbox.offered()).isEmpty();

        Listener admitted = start(server.saslBootstrapServers(), KafkaServer.saslProperties(KafkaServer.PASSWORD));

        inbox.awaitArrivals(1);
        eventually().until(() -> admitted.status().equals(new ListenerStatus(null, 0)));
    }

    @Test
    void aTrustStoreThatIsMissingShowsAsTrouble() {
        Listener listener = start(Map.of("security.protocol", "SSL", "ssl.truststore.location", "missing.jks"));

        awaitTrouble(listener, "missing.jks");
    }

    @Test
    void aBrokerThatIsDownAtTheStartShowsAsTroubleUntilItIsBack() throws Exception {
        announce(0, "a");
        try (var proxy = FaultyProxy.inFrontOf(server.bootstrapServers())) {
            proxy.refuseConnections();
            Listener listener = start(proxy.address(), Map.of());

            awaitTrouble(listener, "no broker answered");
            assertThat(listener.status().backlog()).isEqualTo(-1);
            proxy.acceptConnections();

            inbox.awaitArrivals(1);
            eventually().until(() -> listener.status().error() == null);
        }
    }

    @Test
    void aProbeThatFailsLeavesAWorkingListenerUp() throws Exception {
        announce(0, "a");
        Listener listener = start(Map.of("metric.reporters", RefusesAdminClients.class.getName()));

        inbox.awaitArrivals(1);
        eventually().during(Duration.ofSeconds(1)).until(() -> listener.status().equals(new ListenerStatus(null, -1)));
    }

    public static final class RefusesAdminClients extends JmxReporter {
        @Override
        public void configure(Map<String, ?> settings) {
            if (String.valueOf(settings.get("client.id")).startsWith("adminclient")) {
                throw new IllegalStateException("This login may only consume.");
            }
        }
    }

    @Test
    void aMissingTopicShowsAsTroubleUntilItIsCreated() throws Exception {
        topic += "-later";
        Listener listener = start(Map.of());
        awaitTrouble(listener, "the topic " + topic + " does not exist");

        server.admin()
                .createTopics(List.of(new NewTopic(topic, 1, (short) 1)))
                .all()
                .get();
        announce(0, "a");

        inbox.awaitArrivals(1);
        eventually().until(() -> listener.status().error() == null);
    }

    private Listener start(Map<String, String> properties) {
        return start(server.bootstrapServers(), properties);
    }

    private Listener start(String servers, Map<String, String> given) {
        Properties properties = new Properties();
        properties.putAll(given);
        Listener listener =
                new KafkaListener("minio", new KafkaSettings(servers, List.of(topic), topic, properties, false));
        listeners.add(listener);
        listener.start(inbox);
        return listener;
    }

    private void announce(int partition, String key) throws Exception {
        send(partition, Producer.MINIO.created(key).getBytes(UTF_8));
    }

    private void send(int partition, byte[] value) throws Exception {
        server.producer()
                .send(new ProducerRecord<>(topic, partition, null, value))
                .get();
    }

    private long committed() throws Exception {
        return server.admin().listConsumerGroupOffsets(topic).partitionsToOffsetAndMetadata().get().values().stream()
                .mapToLong(OffsetAndMetadata::offset)
                .sum();
    }

    private List<String> members() throws Exception {
        return server.admin().describeConsumerGroups(List.of(topic)).all().get().get(topic).members().stream()
                .map(MemberDescription::consumerId)
                .toList();
    }
}
