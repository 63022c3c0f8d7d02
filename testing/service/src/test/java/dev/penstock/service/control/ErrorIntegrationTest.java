package dev.penstock.service.control;

import static dev.penstock.service.fixture.Penstock.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.testservers.KafkaServer;
import dev.penstock.testservers.SqsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ErrorIntegrationTest extends DaemonTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String SECRET = "T0PSECRET";

    private final List<String> received = new CopyOnWriteArrayList<>();
    private final List<String> authorizations = new CopyOnWriteArrayList<>();
    private volatile int answer = 204;
    private HttpServer webhook;

    @BeforeEach
    void startWebhook() throws IOException {
        webhook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        webhook.createContext("/" + SECRET, exchange -> {
            int status = answer;
            if (status == 204) {
                authorizations.add(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
                received.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            }
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
        });
        webhook.start();
    }

    @AfterEach
    void stopWebhook() {
        webhook.stop(0);
    }

    @Test
    void aFailedFileAndAHeldOneAreAnnouncedOnSqs() throws IOException {
        SqsServer sqs = SqsServer.shared();
        String url = sqs.createQueue();
        Runnable receive = () -> sqs.client()
                .receiveMessage(request -> request.queueUrl(url))
                .messages()
                .forEach(message -> received.add(message.body()));
        penstock.land("a.csv", "1,a");
        penstock.land("bad.csv", "\uFFFE,b");
        start("TYPE = QUEUE NOTIFICATION_PROVIDER = AWS_SQS DIRECTION = OUTBOUND AWS_SQS_QUEUE_URL = '" + url + "'");
        penstock.awaitIds(1);
        penstock.land("a.csv", "2,b");

        awaitMessages(2, receive);
        assertThat(received)
                .map(body -> summary(JSON.readTree(body)))
                .containsExactlyInAnyOrder(
                        "INGEST_FAILED_FILE MAIN.PUBLIC.P MAIN.PUBLIC.T " + url("bad.csv"),
                        "INGEST_HELD_FILE MAIN.PUBLIC.P MAIN.PUBLIC.T " + url("a.csv"));
        assertThat(received)
                .anySatisfy(body -> assertThat(
                                JSON.readTree(body).at("/messages/0/firstError").asText())
                        .contains("Line 1"));
    }

    @Test
    void aFailedFileIsAnnouncedOnKafkaWithALogin() throws IOException {
        KafkaServer kafka = KafkaServer.shared();
        String topic = kafka.createTopic(1);
        String login = KafkaServer.saslProperties(KafkaServer.PASSWORD).entrySet().stream()
                .map(property -> "'" + property.getKey() + "' = '" + property.getValue() + "'")
                .collect(Collectors.joining(", "));
        penstock.land("bad.csv", "x,b");
        start(
                "TYPE = QUEUE NOTIFICATION_PROVIDER = KAFKA KAFKA_BOOTSTRAP_SERVERS = '%s' KAFKA_TOPIC = '%s' KAFKA_PROPERTIES = (%s)"
                        .formatted(kafka.saslBootstrapServers(), topic, login));

        try (var consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", kafka.bootstrapServers(), "auto.offset.reset", "earliest"),
                new StringDeserializer(),
                new StringDeserializer())) {
            consumer.assign(List.of(new TopicPartition(topic, 0)));
            awaitMessages(
                    1, () -> consumer.poll(Duration.ofMillis(100)).forEach(record -> received.add(record.value())));
        }
        assertThat(summary(JSON.readTree(received.get(0)))).endsWith(url("bad.csv"));
    }

    @Test
    void anAlertOutlastsAFailingWebhookAndARestartAndHoldsUpNoLoad() throws IOException {
        String name = "<!channel> \"$1\".csv";
        answer = 500;
        penstock.land(name, "x,b");
        start(webhook() + " WEBHOOK_HEADERS = ('Authorization' = 'Bearer " + SECRET
                + "') WEBHOOK_BODY_TEMPLATE = '{\"text\": \"SNOWFLAKE_WEBHOOK_MESSAGE\"}'");
        eventually(() -> assertThat(penstock.rows("SHOW PIPE STATUS", "state", "reason"))
                .singleElement()
                .asString()
                .startsWith("RUNNING")
                .contains("status 500"));
        penstock.land("a.csv", "1,a");
        penstock.awaitIds(1);
        assertThat(penstock.metric("penstock_unsent_alerts" + P)).isOne();
        assertThat(penstock.log()
                        + penstock.sql("DESC INTEGRATION n").body()
                        + penstock.sql("SHOW INTEGRATIONS").body())
                .contains("WEBHOOK")
                .doesNotContain(SECRET);

        penstock.stop();
        assertThat(new String(Files.readAllBytes(penstock.path("data/catalog.db")), StandardCharsets.ISO_8859_1))
                .contains("WEBHOOK")
                .doesNotContain(SECRET);
        answer = 204;
        penstock.start();

        penstock.awaitMetric("penstock_unsent_alerts" + P, 0);
        assertThat(received).singleElement().asString().doesNotContain("<");
        assertThat(summary(
                        JSON.readTree(JSON.readTree(received.get(0)).get("text").asText())))
                .endsWith(url(name));
        assertThat(authorizations).containsExactly("Bearer " + SECRET);
    }

    @Test
    void manyFailedFilesShareMessagesAndEachIsNamedOnce() throws IOException {
        for (int file = 0; file < 50; file++) {
            penstock.land(file + ".csv", "x,b");
        }
        start(webhook());
        penstock.awaitMetric("penstock_failed_files" + P, 50);
        penstock.awaitMetric("penstock_unsent_alerts" + P, 0);

        assertThat(received)
                .hasSize(3)
                .flatMap(body -> JSON.readTree(body).findValuesAsText("fileName"))
                .hasSize(50)
                .doesNotHaveDuplicates();
    }

    @Test
    void anIntegrationIsAlteredAndDroppedAndItsMistakesAreNamed() throws IOException {
        start(webhook());
        String create = "CREATE NOTIFICATION INTEGRATION m ";
        assertThat(Map.of(
                        create + "TYPE = QUEUE",
                        "needs NOTIFICATION_PROVIDER",
                        create + "TYPE = QUEUE AWS_SNS_TOPIC_ARN = 'arn'",
                        "Use an SQS queue",
                        create + "TYPE = WEBHOOK WEBHOOK_URL = 'ftp://" + SECRET + "'",
                        "must look like https://",
                        create + webhook() + " WEBHOOK_BODY_TEMPLATE = '{}'",
                        "must hold SNOWFLAKE_WEBHOOK_MESSAGE",
                        create + webhook() + " WEBHOOK_HEADERS = ('A' = '" + SECRET + "\\nB: c')",
                        "header A",
                        create + webhook() + " KAFKA_TOPIC = 't'",
                        "KAFKA_TOPIC is not an option",
                        create
                                + "TYPE = QUEUE NOTIFICATION_PROVIDER = KAFKA KAFKA_TOPIC = 't' KAFKA_BOOTSTRAP_SERVERS = '127.0.0.1:1' KAFKA_PROPERTIES = ('ack' = '0')",
                        "no producer property named ack",
                        "CREATE STORAGE INTEGRATION n",
                        "other kind"))
                .allSatisfy((statement, error) ->
                        assertThat(penstock.refusal(statement)).contains(error).doesNotContain(SECRET));

        penstock.rows("ALTER INTEGRATION n SET ENABLED = FALSE COMMENT = 'quiet'");
        assertThat(penstock.rows("SHOW NOTIFICATION INTEGRATIONS", "name", "enabled", "comment"))
                .containsExactly("N false quiet");
        assertThat(penstock.rows("SHOW STORAGE INTEGRATIONS")).isEmpty();
        assertThat(penstock.rows("SHOW PIPES", "error_integration")).containsExactly("N");

        penstock.rows("DROP INTEGRATION n");
        penstock.land("bad.csv", "x,b");
        eventually(() ->
                assertThat(penstock.rows("SHOW PIPE STATUS", "reason").get(0)).contains("has been dropped"));
        penstock.rows("ALTER PIPE p UNSET ERROR_INTEGRATION");
        eventually(() -> assertThat(penstock.rows("SHOW PIPE STATUS", "reason")).containsExactly("null"));
        assertThat(received).isEmpty();
    }

    private void start(String integration) throws IOException {
        penstock.start(pipe(FOLDER, "backfill: true", "sweep-every: 100ms", "error-integration: n")
                .replace("pipes:", "  CREATE NOTIFICATION INTEGRATION n " + integration + ";\npipes:"));
    }

    private String webhook() {
        return "TYPE = WEBHOOK WEBHOOK_URL = 'http://127.0.0.1:"
                + webhook.getAddress().getPort() + "/" + SECRET + "'";
    }

    private void awaitMessages(int count, Runnable receive) {
        eventually(() -> {
            receive.run();
            assertThat(received).hasSize(count);
        });
    }

    private String url(String name) {
        return "file://" + penstock.path("landing/" + name);
    }

    private static String summary(JsonNode alert) {
        return Stream.of("messageType", "pipeName", "tableName", "stageLocation")
                        .map(field -> alert.get(field).asText())
                        .collect(Collectors.joining(" "))
                + alert.at("/messages/0/fileName").asText();
    }
}
