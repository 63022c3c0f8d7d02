package dev.penstock.testservers;

import java.net.URI;
import java.util.concurrent.atomic.AtomicInteger;
import org.elasticmq.rest.sqs.SQSRestServer;
import org.elasticmq.rest.sqs.SQSRestServerBuilder;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.sqs.SqsClient;

/** An SQS server, reached with the region and keys of {@link S3Server}. */
public final class SqsServer {
    private static @Nullable SqsServer shared;

    private final URI endpoint;
    private final SqsClient client;
    private final AtomicInteger queues = new AtomicInteger();

    private SqsServer(URI endpoint) {
        this.endpoint = endpoint;
        this.client = AwsClients.build(SqsClient.builder(), endpoint);
    }

    public static synchronized SqsServer shared() {
        if (shared == null) {
            shared = new SqsServer(Lifecycle.start(SqsServer::startElasticMq, () -> Containers.startLocalStack("sqs")));
        }
        return shared;
    }

    /** ElasticMQ stops at exit by a hook of its own. */
    private static URI startElasticMq() {
        SQSRestServer server = SQSRestServerBuilder.withInterface(Lifecycle.LOOPBACK)
                .withDynamicPort()
                .start();
        return Lifecycle.httpEndpoint(server.waitUntilStarted().localAddress().getPort());
    }

    public URI endpoint() {
        return endpoint;
    }

    /** Shared by all tests: do not close it. */
    public SqsClient client() {
        return client;
    }

    /** Gives the URL of a new, empty queue. */
    public String createQueue() {
        String name = "queue-" + queues.incrementAndGet();
        String url = client.createQueue(request -> request.queueName(name)).queueUrl();
        // The server calls itself localhost, which may also mean an IPv6 address that it does not listen on.
        return endpoint + URI.create(url).getPath();
    }
}
