package dev.penstock.service.daemon;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.penstock.service.fixture.Bucket;
import dev.penstock.service.fixture.Command;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.service.fixture.Envelope;
import dev.penstock.service.fixture.EventQueue;
import dev.penstock.service.fixture.EventTopic;
import dev.penstock.testservers.FaultyProxy;
import dev.penstock.testservers.KafkaServer;
import dev.penstock.testservers.SqsServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StartTest extends DaemonTest {
    @Test
    void theQuickstartLoadsItsFilesAndOneThatIsCopiedIn() throws IOException {
        Path example = Path.of("../../examples/quickstart");
        for (String name : List.of("landing/monday.csv", "landing/tuesday.csv")) {
            penstock.write(name, Files.readString(example.resolve(name)));
        }
        penstock.write("penstock.yml", Files.readString(example.resolve("penstock.yml")) + "server: {port: 0}\n");
        penstock.start();
        penstock.awaitLoads("monday.csv LOADED", "tuesday.csv LOADED");
        assertThat(penstock.cli("-q", "SELECT station FROM trips WHERE id = 6").out())
                .contains("Café de l'Écluse");

        Files.copy(example.resolve("wednesday.csv"), penstock.path("landing/wednesday.csv"));

        penstock.awaitLoads("monday.csv LOADED", "tuesday.csv LOADED", "wednesday.csv LOADED");
        assertThat(penstock.cli("--format", "csv", "-q", "SELECT count(*) AS n FROM trips")
                        .out())
                .isEqualTo("N\n9\n");
    }

    @Test
    void withJsonLogsEveryLineIsAnObjectAndAFileNameStaysInItsField() throws Exception {
        penstock.configure("log-format: json\n" + pipe(FOLDER, "backfill: true"));
        penstock.land("a\"\n.csv", "x,y\n");
        try (PenstockProcess daemon = PenstockProcess.serve(penstock)) {
            eventually(() -> assertThat(daemon.output()).contains("\"status\"", "is listening"));
            daemon.terminate();

            List<JsonNode> lines = new ArrayList<>();
            for (String line : daemon.output().lines().toList()) {
                lines.add(new ObjectMapper().readTree(line));
            }
            assertThat(lines).allMatch(line -> line.has("time") && line.has("level") && line.has("message"));
            assertThat(lines)
                    .filteredOn(line -> line.has("file"))
                    .singleElement()
                    .satisfies(line -> {
                        assertThat(line.get("file").asText()).endsWith("/landing/a\"\n.csv");
                        assertThat(line.get("pipe").asText()).isEqualTo("MAIN.PUBLIC.P");
                    });
            assertThat(lines).anyMatch(line -> line.path("files").isInt());
        }
    }

    @Test
    void aPortInUseIsNamedAndLeavesTheDataFolderFree() throws IOException {
        penstock.start("");
        int port = penstock.url().getPort();
        Path other = penstock.write("other.yml", "data-dir: other\nserver: {port: " + port + "}");

        Command serve = Command.run(Map.of(), "", "serve", "--config", other.toString());

        assertThat(serve.status()).isOne();
        assertThat(serve.err())
                .startsWith("Error: Cannot listen on 127.0.0.1:" + port)
                .contains("Change server in the config");
        assertThat(Command.run(
                                Map.of(),
                                "SHOW LOADS",
                                "sql",
                                "--data-dir",
                                penstock.path("other").toString())
                        .status())
                .isZero();
    }

    @Test
    void aSecondDaemonOnADataFolderIsRefusedAndTheFirstRunsOnUntilItStopsCleanly() throws Exception {
        penstock.configure("");
        try (PenstockProcess first = PenstockProcess.serve(penstock)) {
            first.awaitListening();
            try (PenstockProcess second = PenstockProcess.serve(penstock)) {
                assertThat(second.awaitEnd()).isOne();
                assertThat(second.output()).contains("is in use by another Penstock");
            }
            assertThat(penstock.rows("SELECT 1")).containsExactly("1");
            assertThat(first.terminate()).isZero();
        }
        assertThat(penstock.path("tmp")).as("unpacked libraries").isEmptyDirectory();
    }

    @Test
    void aQueueAndABrokerThatAreDownAtStartAreReadOnceTheyAreUp() throws IOException {
        Bucket bucket = new Bucket();
        EventQueue queue = new EventQueue();
        EventTopic topic = new EventTopic();
        try (FaultyProxy sqs = FaultyProxy.inFrontOf(SqsServer.shared().endpoint());
                FaultyProxy kafka = FaultyProxy.inFrontOf(KafkaServer.shared().bootstrapServers())) {
            sqs.refuseConnections();
            kafka.refuseConnections();
            penstock.start(pipe(bucket.stage()) + "listeners:\n" + queue.listener(sqs.endpoint())
                    + topic.listener(kafka.address()));
            penstock.awaitMetric("penstock_listener_up{listener='queue'}", 0);
            penstock.awaitMetric("penstock_listener_up{listener='topic'}", 0);
            assertThat(penstock.send(penstock.request("/health/readiness")).status())
                    .isEqualTo(200);
            bucket.put("a.csv", "1,a");
            bucket.put("b.csv", "2,b");
            queue.announce(bucket, "a.csv");
            topic.send(Envelope.MINIO.announcing(bucket, "b.csv"));

            sqs.acceptConnections();
            kafka.acceptConnections();

            penstock.awaitIds(1, 2);
            penstock.awaitMetric("penstock_listener_up{listener='queue'}", 1);
            penstock.awaitMetric("penstock_listener_up{listener='topic'}", 1);
            penstock.stop();
        }
    }
}
