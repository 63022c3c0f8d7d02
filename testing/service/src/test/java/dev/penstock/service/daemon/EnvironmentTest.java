package dev.penstock.service.daemon;

import static dev.penstock.service.fixture.Penstock.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.penstock.service.fixture.DaemonTest;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a process takes from its environment: proxies, and the AWS profile. */
class EnvironmentTest extends DaemonTest {
    private static final String LOGIN = "Basic " + Base64.getEncoder().encodeToString("me:p@ss".getBytes(UTF_8));

    private final List<AutoCloseable> servers = new ArrayList<>();

    @BeforeEach
    void keepOffTheMachinesAccount() {
        penstock.environment.putAll(Map.of(
                "AWS_EC2_METADATA_DISABLED", "true",
                "AWS_CONFIG_FILE", penstock.path("aws-config").toString(),
                "AWS_SHARED_CREDENTIALS_FILE", penstock.path("aws-credentials").toString(),
                "AWS_LOGIN_CACHE_DIRECTORY", penstock.path("aws-logins").toString(),
                "PENSTOCK_TOKEN", "a-token-of-enough-characters-for-a-test"));
    }

    @AfterEach
    void stopServers() throws Exception {
        for (AutoCloseable server : servers) {
            server.close();
        }
    }

    @Test
    void everyClientAsksTheProxyForItsTunnel() throws Exception {
        Set<String> tunnels = ConcurrentHashMap.newKeySet();
        ServerSocket proxy = listen();
        new Thread(() -> recordTunnels(proxy, tunnels)).start();
        Map<String, String> at = new LinkedHashMap<>();
        for (String client : List.of("s3", "gcs", "azure", "sqs", "sts", "webhook", "daemon")) {
            at.put(client, "127.0.0.1:" + listen().getLocalPort());
        }
        penstock.environment.put("HTTPS_PROXY", "http://me:p%40ss@127.0.0.1:" + proxy.getLocalPort());
        penstock.environment.put("NO_PROXY", "<-loopback>");
        penstock.environment.put("AWS_ENDPOINT_URL_STS", "https://" + at.get("sts"));
        penstock.environment.put("AWS_PROFILE", "role");
        penstock.write("aws-config", """
                [default]
                aws_access_key_id = test-key
                aws_secret_access_key = test-secret
                [profile role]
                region = eu-west-1
                role_arn = arn:aws:iam::111122223333:role/loader
                source_profile = default
                """);
        penstock.land("bad.csv", "x,y");
        penstock.configure(
                setup(FOLDER) + """
                  CREATE STAGE s3 URL = 's3://b/' ENDPOINT = '%s' CREDENTIALS = (AWS_KEY_ID = 'k' AWS_SECRET_KEY = 's');
                  CREATE STAGE gcs URL = 'gcs://b/' ENDPOINT = '%s';
                  CREATE STAGE azure URL = 'azure://acct.blob.core.windows.net/lake/' ENDPOINT = '%s';
                  CREATE NOTIFICATION INTEGRATION hook TYPE = WEBHOOK WEBHOOK_URL = 'https://%s/';
                pipes:
                  s3: {copy: COPY INTO t FROM @s3}
                  gcs: {copy: COPY INTO t FROM @gcs}
                  azure: {copy: COPY INTO t FROM @azure}
                  p: {copy: COPY INTO t FROM @s, backfill: true, error-integration: hook}
                """.formatted(at.get("s3"), at.get("gcs"), at.get("azure"), at.get("webhook")));
        try (PenstockProcess daemon = PenstockProcess.serve(penstock);
                PenstockProcess client =
                        new PenstockProcess(penstock, "128m", "status", "--url", "https://" + at.get("daemon"))) {
            daemon.awaitListening();
            assertThat(client.awaitEnd()).isOne();
            penstock.rows("CREATE STAGE by_role URL = 's3://b/' ENDPOINT = '" + at.get("s3") + "'");
            assertThat(penstock.sql("LIST @by_role").message())
                    .contains("credentials of the profile role cannot be used");

            // The listener's profile has no keys until STS answers, so it is given its own.
            penstock.environment.put("AWS_PROFILE", "default");
            penstock.write(
                    "other.yml",
                    "server: {port: 0}\ndata-dir: other\nlisteners: {q: {type: sqs, queue-url: 'https://"
                            + at.get("sqs") + "/q'}}");
            try (PenstockProcess listening = new PenstockProcess(
                    penstock,
                    "512m",
                    "serve",
                    "--config",
                    penstock.path("other.yml").toString())) {
                listening.awaitListening();
                eventually(
                        () -> assertThat(tunnels).as(at.toString()).containsExactlyInAnyOrderElementsOf(at.values()));
            }
        }
    }

    @Test
    void theProfileGivesTheRegionAndALoginThatFailsIsNamed() throws Exception {
        List<String> signatures = new CopyOnWriteArrayList<>();
        HttpServer s3 = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        servers.add(() -> s3.stop(0));
        s3.createContext("/", exchange -> deny(exchange, signatures));
        s3.start();
        String endpoint = "http://127.0.0.1:" + s3.getAddress().getPort();
        penstock.environment.put("AWS_ENDPOINT_URL", endpoint);
        penstock.write("aws-config", """
                [default]
                region = us-gov-west-1
                login_session = arn:aws:iam::111122223333:user/ann
                """);
        penstock.configure(setup("URL = 's3://b/'")
                + "  CREATE STAGE keyed URL = 's3://b/' CREDENTIALS = (AWS_KEY_ID = 'k' AWS_SECRET_KEY = 's');");

        try (PenstockProcess daemon = PenstockProcess.serve(penstock)) {
            daemon.awaitListening();
            assertThat(penstock.sql("LIST @s").message())
                    .contains("credentials of the profile default cannot be used", "You must re-authenticate")
                    .doesNotContain("class path");
            penstock.sql("LIST @keyed");
        }
        assertThat(signatures).singleElement().asString().contains("/us-gov-west-1/s3/");
    }

    private static void deny(HttpExchange exchange, List<String> signatures) throws IOException {
        try (exchange) {
            signatures.add(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
            exchange.sendResponseHeaders(403, -1);
        }
    }

    private ServerSocket listen() throws IOException {
        ServerSocket socket = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        servers.add(socket);
        return socket;
    }

    /** A proxy that asks for its password, notes where a client that gives it wants to go, and goes no further. */
    private static void recordTunnels(ServerSocket proxy, Set<String> tunnels) {
        while (!proxy.isClosed()) {
            try (Socket client = proxy.accept()) {
                List<String> request = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
                        .lines()
                        .takeWhile(line -> !line.isEmpty())
                        .toList();
                boolean loggedIn = request.stream().anyMatch(header -> header.endsWith(LOGIN));
                if (loggedIn) {
                    tunnels.add(request.get(0).split(" ", -1)[1]);
                }
                String answer =
                        loggedIn ? "502 Bad Gateway" : "407 Log in\r\nProxy-Authenticate: Basic realm=\"proxy\"";
                client.getOutputStream()
                        .write(("HTTP/1.1 " + answer + "\r\nConnection: close\r\nContent-Length: 0\r\n\r\n")
                                .getBytes(UTF_8));
            } catch (IOException | UncheckedIOException e) {
                // A client has gone, or the test is over.
            }
        }
    }
}
