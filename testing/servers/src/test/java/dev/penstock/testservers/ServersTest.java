package dev.penstock.testservers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.DriverManager;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;

class ServersTest {
    @Test
    void s3GivesBackAnObject() {
        S3Server s3 = S3Server.shared();
        String bucket = s3.createBucket();
        s3.client().putObject(put -> put.bucket(bucket).key("a"), RequestBody.fromString("hello"));

        assertThat(s3.client()
                        .getObjectAsBytes(get -> get.bucket(bucket).key("a"))
                        .asUtf8String())
                .isEqualTo("hello");
    }

    @Test
    void sqsDeliversAMessage() {
        SqsServer sqs = SqsServer.shared();
        String queue = sqs.createQueue();
        sqs.client().sendMessage(send -> send.queueUrl(queue).messageBody("hello"));

        assertThat(sqs.client()
                        .receiveMessage(receive -> receive.queueUrl(queue).waitTimeSeconds(10))
                        .messages())
                .extracting(message -> message.body())
                .containsExactly("hello");
    }

    @Test
    void kafkaDeliversARecordOnlyToTheRightPassword() throws Exception {
        KafkaServer kafka = KafkaServer.shared();
        String topic = kafka.createTopic(2);
        kafka.producer()
                .send(new ProducerRecord<>(topic, "hello".getBytes(UTF_8)))
                .get();

        assertThat(consume(topic, KafkaServer.PASSWORD)).isEqualTo("hello");
        assertThatThrownBy(() -> consume(topic, "mistyped")).isInstanceOf(SaslAuthenticationException.class);
    }

    @Test
    void kafkaSendsClientsOfItsProxyBackToThatProxy() throws Exception {
        String proxy = KafkaServer.shared().proxy().address();
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", proxy))) {
            assertThat(admin.describeCluster().nodes().get())
                    .map(node -> node.host() + ":" + node.port())
                    .containsExactly(proxy);
        }
    }

    @Test
    void postgresGivesDatabasesThatShareNoTable() throws Exception {
        PostgresServer postgres = PostgresServer.shared();
        for (String url : List.of(postgres.createDatabase(), postgres.createDatabase())) {
            try (var connection = DriverManager.getConnection(url, postgres.user(), postgres.password());
                    var statement = connection.createStatement()) {
                assertThat(statement.executeUpdate("CREATE TABLE t AS SELECT 1 AS a"))
                        .isEqualTo(1);
            }
        }
    }

    private static String consume(String topic, String password) {
        Map<String, Object> settings = new HashMap<>(KafkaServer.saslProperties(password));
        settings.put("bootstrap.servers", KafkaServer.shared().saslBootstrapServers());
        settings.put("group.id", topic);
        settings.put("auto.offset.reset", "earliest");
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.subscribe(List.of(topic));
            return consumer.poll(Duration.ofMinutes(1)).iterator().next().value();
        }
    }
}
