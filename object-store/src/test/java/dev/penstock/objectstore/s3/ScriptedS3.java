package dev.penstock.objectstore.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.penstock.objectstore.transfer.Connections;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpClient;

/** A loopback server for the answers that only AWS, or a faulty store, would give. */
final class ScriptedS3 implements AutoCloseable {
    /** The authorization is empty in an anonymous request. */
    record Request(
            String method,
            String path,
            String query,
            String authorization,
            String token,
            String acceptEncoding,
            int clientPort,
            Headers headers) {
        boolean anonymous() {
            return authorization.isEmpty();
        }

        boolean signedFor(String region) {
            return authorization.contains("/" + region + "/s3/");
        }
    }

    record Answer(int status, String body, Map<String, String> headers) {
        static Answer object(String content) {
            return new Answer(200, content, Map.of("ETag", "\"" + content + "\""));
        }

        static Answer noContent() {
            return new Answer(204, "", Map.of());
        }

        static Answer error(int status, String code) {
            return error(status, code, "No.");
        }

        static Answer error(int status, String code, String message) {
            return new Answer(
                    status, "<Error><Code>" + code + "</Code><Message>" + message + "</Message></Error>", Map.of());
        }

        Answer with(String header, String value) {
            Map<String, String> more = new HashMap<>(headers);
            more.put(header, value);
            return new Answer(status, body, more);
        }
    }

    final List<Request> requests = new CopyOnWriteArrayList<>();
    private final HttpServer server;
    private volatile Function<Request, Answer> script = request -> Answer.object("hello");

    ScriptedS3() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::handle);
        server.start();
    }

    /** By name, since the SDK would address a bare IP address path-style by itself. */
    URI endpoint() {
        return URI.create("http://localhost:" + server.getAddress().getPort());
    }

    void answer(Function<Request, Answer> script) {
        this.script = script;
    }

    /** Stores that can reach this server, those named and no other, whatever endpoint the code under test settles on. */
    S3Stores stores(AwsCredentialsProvider defaultChain, String... otherAuthorities) {
        SdkHttpClient pool = Connections.newPool();
        SdkHttpClient fenced = new SdkHttpClient() {
            @Override
            public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
                URI target = request.httpRequest().getUri();
                if (!target.getAuthority().equals(endpoint().getAuthority())
                        && !List.of(otherAuthorities).contains(target.getAuthority())) {
                    throw new AssertionError("A request was meant for " + target);
                }
                return pool.prepareRequest(request);
            }

            @Override
            public void close() {
                pool.close();
            }
        };
        return new S3Stores(fenced, defaultChain);
    }

    /** Stores whose every request comes to this server, whichever host it names. */
    S3Stores standingInForAnyHost() {
        SdkHttpClient pool = Connections.newPool();
        SdkHttpClient redirected = new SdkHttpClient() {
            @Override
            public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
                return pool.prepareRequest(HttpExecuteRequest.builder()
                        .request(request.httpRequest()
                                .copy(copy -> copy.protocol("http")
                                        .host("127.0.0.1")
                                        .port(endpoint().getPort())))
                        .build());
            }

            @Override
            public void close() {
                pool.close();
            }
        };
        return new S3Stores(redirected, AnonymousCredentialsProvider.create());
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            var request = new Request(
                    exchange.getRequestMethod(),
                    exchange.getRequestURI().getPath(),
                    Objects.toString(exchange.getRequestURI().getQuery(), ""),
                    header(exchange, "Authorization"),
                    header(exchange, "X-Amz-Security-Token"),
                    header(exchange, "Accept-Encoding"),
                    exchange.getRemoteAddress().getPort(),
                    exchange.getRequestHeaders());
            exchange.getRequestBody().readAllBytes();
            requests.add(request);
            Answer answer = script.apply(request);
            answer.headers().forEach(exchange.getResponseHeaders()::add);
            byte[] body = answer.body().getBytes(UTF_8);
            if (answer.status() == 204) {
                exchange.sendResponseHeaders(answer.status(), -1);
            } else if (request.method().equals("HEAD")) {
                exchange.getResponseHeaders().add("Content-Length", String.valueOf(body.length));
                exchange.sendResponseHeaders(answer.status(), -1);
            } else {
                exchange.sendResponseHeaders(answer.status(), body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }

    private static String header(HttpExchange exchange, String name) {
        return Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst(name), "");
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
