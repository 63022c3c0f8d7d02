package dev.penstock.objectstore.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStoreException.Unavailable;
import dev.penstock.objectstore.access.ObjectStream;
import dev.penstock.objectstore.s3.S3Access.Keys;
import dev.penstock.objectstore.transfer.Connections;
import dev.penstock.objectstore.transfer.StallLimits;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;

/** A request that makes too little progress is given up and made again, and a slow but steady one is not. */
class StalledServerTest {
    private static final StallLimits LIMITS = new StallLimits(Duration.ofSeconds(1), Duration.ofMillis(300), 1024);
    private static final int SIZE = 20_000;

    private final AtomicInteger requests = new AtomicInteger();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    @AutoClose
    private final S3Stores stores = new S3Stores(Connections.newPool(LIMITS), AnonymousCredentialsProvider.create());

    private final ObjectStore store = stores.open(
            "lake",
            new S3Access(
                    "us-east-1",
                    URI.create("http://127.0.0.1:" + server.getAddress().getPort()),
                    new Keys("id", "secret", null)));

    StalledServerTest() throws IOException {
        server.setExecutor(threads);
        server.start();
    }

    @AfterEach
    void stopServer() {
        server.stop(0);
        threads.shutdownNow();
    }

    @Test
    void aDownloadThatTricklesOnceResumes() throws IOException {
        serve(request -> request == 1 ? 1 : SIZE);

        assertThat(store.open("a").readAllBytes()).hasSize(SIZE);
        assertThat(requests).hasValueGreaterThan(1);
    }

    @Test
    void aDownloadThatAlwaysTricklesFailsAndSaysWhy() throws IOException {
        serve(request -> 1);

        try (ObjectStream stream = store.open("a")) {
            assertThatThrownBy(stream::readAllBytes)
                    .isInstanceOf(Unavailable.class)
                    .hasMessageContainingAll("s3://lake/a", "keeps stalling", "less than 1 KiB");
        }
    }

    @Test
    void aListingThatTricklesFails() {
        serve(request -> 1);

        assertThatThrownBy(() -> store.list("", object -> {})).isInstanceOf(Unavailable.class);
    }

    @Test
    void aServerThatNeverAnswersIsAskedAgain() throws IOException {
        serve(request -> request == 1 ? 0 : SIZE);

        assertThat(store.open("a").readAllBytes()).hasSize(SIZE);
    }

    @Test
    void timeThatTheReaderTakesIsNotHeldAgainstTheServer() throws IOException {
        serve(request -> SIZE);

        try (ObjectStream stream = store.open("a")) {
            assertThat(stream.read()).isEqualTo(' ');
            Awaitility.await().pollDelay(LIMITS.download().multipliedBy(2)).until(() -> true);
            assertThat(stream.readAllBytes()).hasSize(SIZE - 1);
        }
        assertThat(requests).hasValue(1);
    }

    /** Serves blanks, so many every 20 ms for the request of that number. With 0, it does not answer at all. */
    private void serve(IntUnaryOperator bytesPerStep) {
        server.createContext("/", exchange -> {
            try (exchange) {
                send(exchange, bytesPerStep.applyAsInt(requests.incrementAndGet()));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }

    private static void send(HttpExchange exchange, int bytesPerStep) throws IOException, InterruptedException {
        if (bytesPerStep == 0) {
            new CountDownLatch(1).await();
        }
        String range = exchange.getRequestHeaders().getFirst("Range");
        int first = range == null ? 0 : Integer.parseInt(range.replaceAll("bytes=|-.*", ""));
        exchange.getResponseHeaders().add("ETag", "\"one\"");
        exchange.getResponseHeaders().add("Content-Range", "bytes " + first + "-" + (SIZE - 1) + "/" + SIZE);
        exchange.sendResponseHeaders(range == null ? 200 : 206, SIZE - first);
        for (int sent = first; sent < SIZE; sent += bytesPerStep) {
            exchange.getResponseBody()
                    .write(" ".repeat(Math.min(bytesPerStep, SIZE - sent)).getBytes(UTF_8));
            exchange.getResponseBody().flush();
            Thread.sleep(20);
        }
    }
}
