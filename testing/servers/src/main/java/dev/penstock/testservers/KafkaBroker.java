package dev.penstock.testservers;

import static java.util.Map.entry;

import dev.penstock.testservers.Containers.Port;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.storage.Formatter;
import org.testcontainers.containers.wait.strategy.Wait;

/** One KRaft node that is both broker and controller, with the same settings in process and in a container. */
record KafkaBroker(int plainPort, int saslPort, int controllerPort, int proxiedPort, FaultyProxy proxy) {
    private static final int NODE_ID = 1;

    static KafkaBroker startInProcess() throws Exception {
        KafkaBroker broker = onFreePorts();
        Path logs = Files.createTempDirectory("penstock-kafka");
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                .setNodeId(NODE_ID)
                .setClusterId(Uuid.randomUuid().toString())
                .setControllerListenerName("CONTROLLER")
                .setMetadataLogDirectory(logs.toString())
                .addDirectory(logs.toString())
                .run();
        var settings = new Properties();
        settings.putAll(broker.settings(Lifecycle.LOOPBACK));
        settings.setProperty("log.dirs", logs.toString());
        var server = new KafkaRaftServer(KafkaConfig.fromProps(settings), Time.SYSTEM);
        server.startup();
        Lifecycle.stopAtExit(() -> {
            server.shutdown();
            Utils.delete(logs.toFile());
        });
        return broker;
    }

    static KafkaBroker startInContainer() throws IOException {
        KafkaBroker broker = onFreePorts();
        Map<String, String> environment = new HashMap<>();
        broker.settings("0.0.0.0")
                .forEach((name, value) ->
                        environment.put("KAFKA_" + name.replace('.', '_').toUpperCase(Locale.ROOT), value));
        // A port has one number inside and out, so that the advertised addresses hold on both sides.
        Containers.start(
                "apache/kafka:4.1.0",
                environment,
                Stream.of(broker.plainPort, broker.saslPort, broker.proxiedPort)
                        .map(port -> new Port(port, port))
                        .toList(),
                Wait.forLogMessage(".*Kafka Server started.*", 1));
        return broker;
    }

    private static KafkaBroker onFreePorts() throws IOException {
        try (var plain = Lifecycle.listenOnFreePort();
                var sasl = Lifecycle.listenOnFreePort();
                var controller = Lifecycle.listenOnFreePort();
                var proxied = Lifecycle.listenOnFreePort()) {
            return new KafkaBroker(
                    plain.getLocalPort(),
                    sasl.getLocalPort(),
                    controller.getLocalPort(),
                    proxied.getLocalPort(),
                    FaultyProxy.inFrontOf(Lifecycle.address(proxied.getLocalPort())));
        }
    }

    private Map<String, String> settings(String boundHost) {
        return Map.ofEntries(
                entry("node.id", String.valueOf(NODE_ID)),
                entry("process.roles", "broker,controller"),
                entry("listeners", listeners(boundHost, boundHost + ":" + proxiedPort)),
                entry("advertised.listeners", listeners(Lifecycle.LOOPBACK, proxy.address())),
                entry(
                        "listener.security.protocol.map",
                        "OPEN:PLAINTEXT,LOGIN:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT,PROXIED:PLAINTEXT"),
                entry("inter.broker.listener.name", "OPEN"),
                entry("controller.listener.names", "CONTROLLER"),
                entry("controller.quorum.voters", NODE_ID + "@" + Lifecycle.address(controllerPort)),
                entry("sasl.enabled.mechanisms", "PLAIN"),
                entry(
                        "listener.name.login.plain.sasl.jaas.config",
                        KafkaServer.plainLogin("user_" + KafkaServer.USER + "=\"" + KafkaServer.PASSWORD + "\"")),
                entry("auto.create.topics.enable", "false"),
                entry("offsets.topic.num.partitions", "1"),
                entry("offsets.topic.replication.factor", "1"),
                entry("group.initial.rebalance.delay.ms", "0"),
                entry("group.min.session.timeout.ms", "500"),
                entry("controlled.shutdown.enable", "false"),
                entry("log.cleaner.dedupe.buffer.size", String.valueOf(2 << 20)));
    }

    private String listeners(String host, String proxiedAddress) {
        return "OPEN://%1$s:%2$d,LOGIN://%1$s:%3$d,CONTROLLER://%1$s:%4$d,PROXIED://%5$s"
                .formatted(host, plainPort, saslPort, controllerPort, proxiedAddress);
    }
}
