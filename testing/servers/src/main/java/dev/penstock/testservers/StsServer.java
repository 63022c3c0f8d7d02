package dev.penstock.testservers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Stands in for AWS STS, to which it points this JVM's clients until it is closed. One role may be assumed, with one
 * external id, and its keys are those of {@link S3Server}.
 */
public final class StsServer implements AutoCloseable {
    public static final String ROLE = "arn:aws:iam::123456789012:role/loader";
    public static final String EXTERNAL_ID = "agreed-id";

    /** The SDK's twin of AWS_ENDPOINT_URL_STS, which a running JVM cannot set. */
    private static final String ENDPOINT_PROPERTY = "aws.endpointUrlSts";

    private static final String GRANTED = """
            <AssumeRoleResponse><AssumeRoleResult><Credentials>
            <AccessKeyId>%s</AccessKeyId><SecretAccessKey>%s</SecretAccessKey>
            <SessionToken>session-%d</SessionToken><Expiration>%s</Expiration>
            </Credentials></AssumeRoleResult></AssumeRoleResponse>""";
    private static final String DENIED =
            "<ErrorResponse><Error><Code>AccessDenied</Code><Message>Not trusted.</Message></Error></ErrorResponse>";

    private final HttpServer server;
    private final Duration lifetime;
    private final AtomicInteger sessions = new AtomicInteger();

    /** Its session tokens are {@code session-1}, {@code session-2} and so on. */
    public StsServer(Duration lifetime) throws IOException {
        this.lifetime = lifetime;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::assumeRole);
        server.start();
        System.setProperty(
                ENDPOINT_PROPERTY,
                Lifecycle.httpEndpoint(server.getAddress().getPort()).toString());
    }

    public String authority() {
        return Lifecycle.httpEndpoint(server.getAddress().getPort()).getAuthority();
    }

    @Override
    public void close() {
        System.clearProperty(ENDPOINT_PROPERTY);
        server.stop(0);
    }

    private void assumeRole(HttpExchange exchange) throws IOException {
        try (exchange) {
            String form = URLDecoder.decode(new String(exchange.getRequestBody().readAllBytes(), UTF_8), UTF_8);
            boolean trusted = exchange.getRequestHeaders().containsKey("Authorization")
                    && List.of(form.split("&", -1))
                            .containsAll(List.of("RoleArn=" + ROLE, "ExternalId=" + EXTERNAL_ID));
            String answer = trusted
                    ? GRANTED.formatted(
                            S3Server.KEY,
                            S3Server.SECRET,
                            sessions.incrementAndGet(),
                            Instant.now().plus(lifetime))
                    : DENIED;
            exchange.sendResponseHeaders(trusted ? 200 : 403, 0);
            exchange.getResponseBody().write(answer.getBytes(UTF_8));
        }
    }
}
