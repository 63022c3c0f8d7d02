package dev.penstock.testservers;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.containers.wait.strategy.WaitStrategy;

/** Runs a server's Docker image, with its ports published on loopback alone. */
final class Containers {
    private static final int LOCALSTACK_PORT = 4566;

    record Port(int outside, int inside) {}

    private Containers() {}

    static void start(String image, Map<String, String> environment, List<Port> ports, WaitStrategy ready) {
        GenericContainer<?> container = new GenericContainer<>(image);
        container.setPortBindings(ports.stream()
                .map(port -> Lifecycle.address(port.outside()) + ":" + port.inside())
                .toList());
        container.withEnv(environment).waitingFor(ready).start();
        Lifecycle.stopAtExit(container);
    }

    /** Starts one AWS service in LocalStack and gives its endpoint. */
    static URI startLocalStack(String service) throws IOException {
        int port = Lifecycle.freePort();
        start(
                "localstack/localstack:4.9",
                Map.of("SERVICES", service, "SQS_ENDPOINT_STRATEGY", "dynamic", "DISABLE_EVENTS", "1"),
                List.of(new Port(port, LOCALSTACK_PORT)),
                Wait.forLogMessage(".*Ready\\.\n", 1));
        return Lifecycle.httpEndpoint(port);
    }
}
