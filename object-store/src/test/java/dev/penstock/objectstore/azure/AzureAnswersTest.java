package dev.penstock.objectstore.azure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStoreException.Denied;
import dev.penstock.objectstore.access.ObjectStoreException.Unavailable;
import dev.penstock.objectstore.access.ObjectStoreException.Unreadable;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The answers that Azure, or a faulty server, gives and Azurite does not. */
class AzureAnswersTest {
    private static final String SECRET = "hunter2";

    /** Headers come as names and values in turn. */
    private record Answer(int status, String body, List<String> headers) {}

    /** The last is given again and again. With none, the connection is dropped. */
    private final Deque<Answer> answers = new ConcurrentLinkedDeque<>();

    private final List<URI> requests = new CopyOnWriteArrayList<>();

    @AutoClose
    private final AzureStores stores = new AzureStores();

    private HttpServer server;
    private ObjectStore store;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::handle);
        server.start();
        store = stores.open(
                "acct.blob.core.windows.net/lake",
                URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/"),
                new SasToken("sp=rl&se=2020-01-02&sig=" + SECRET + "+/%3D"));
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void aSealedAppendBlobIsReadAndDeletedLikeAnyOther() throws IOException {
        String now = DateTimeFormatter.RFC_1123_DATE_TIME.format(ZonedDateTime.now(ZoneOffset.UTC));
        answer(200, "1,a", "x-ms-blob-type", "AppendBlob", "x-ms-blob-sealed", "true", "Last-Modified", now);

        assertThat(store.open("a").readAllBytes()).asString(UTF_8).isEqualTo("1,a");
        store.deleteIfUnchanged("a", "0x8D1");
    }

    @Test
    void aListingLeavesOutFoldersAndUnfinishedCopiesAndGoesOnPastAnEmptyPage() throws IOException {
        answer(200, page("", "m 1"));
        answer(
                200,
                page(
                        blob("<Name>day</Name>", "<ResourceType>directory</ResourceType>")
                                + blob("<Name>day/a+%41</Name>", "<ResourceType>file</ResourceType>")
                                + blob("<Name>day/copy</Name>", "<CopyStatus>pending</CopyStatus>")
                                + blob("<Name Encoded=\"true\">day/b+%EF%BF%BF</Name>", ""),
                        ""));

        Instant modified = Instant.parse("2026-03-01T10:00:00Z");
        assertThat(list())
                .containsExactly(
                        new ObjectInfo("day/a+%41", 0, "0x8D1", modified),
                        new ObjectInfo("day/b+\uFFFF", 0, "0x8D1", modified));
        assertThat(requests.get(1).getRawQuery()).contains("marker=m%201", "sig=" + SECRET + "%2B%2F%3D");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hello", "<html/>", "<!DOCTYPE a [<!ENTITY b 'c'>]><a><Blobs/></a>", "<a><Blobs>"})
    void whatIsNoListingIsNeverTakenForAnEmptyOne(String body) {
        answer(200, body);

        assertThatThrownBy(this::list).isInstanceOf(Unavailable.class).hasMessageContaining("not a list of blobs");
    }

    @Test
    void aListingThatGoesRoundInCirclesFails() {
        answer(200, page("", "same"));

        assertThatThrownBy(this::list).isInstanceOf(Unavailable.class).hasMessageContaining("same page again");
    }

    @Test
    void throttlingIsWaitedOutForAWhile() throws IOException {
        answer(503, "busy", "x-ms-error-code", "ServerBusy");
        answer(200, "hello", "ETag", "\"0x8D1\"");
        answer(503, "busy", "x-ms-error-code", "ServerBusy");

        assertThat(store.open("a")).hasContent("hello");
        assertThatThrownBy(() -> store.open("a"))
                .isExactlyInstanceOf(Unavailable.class)
                .hasMessageContaining("503 ServerBusy");
    }

    @Test
    void aCopyUnderWayIsNotRead() {
        answer(200, "part", "ETag", "\"0x8D1\"", "x-ms-copy-status", "pending");

        assertThatThrownBy(() -> store.open("a"))
                .isInstanceOf(Unreadable.class)
                .hasMessageContaining("not finished copying");
    }

    @Test
    void noFailureShowsTheToken() {
        answer(403, "<Error><Message>sig=" + SECRET + "</Message></Error>", "x-ms-error-code", "AuthenticationFailed");
        assertThatThrownBy(() -> store.open("a"))
                .isInstanceOf(Denied.class)
                .hasMessageContaining("expired at 2020-01-02T00:00:00Z")
                .satisfies(AzureAnswersTest::hidesTheToken);

        answers.clear();
        assertThatThrownBy(() -> store.open("a"))
                .isInstanceOf(Unavailable.class)
                .satisfies(AzureAnswersTest::hidesTheToken);
        assertThat(new SasToken("sig=" + SECRET)).asString().doesNotContain(SECRET);
    }

    @ParameterizedTest
    @ValueSource(strings = {"in/../../other/a", "in/./a", "..", "in\\a"})
    void aNameThatAzureWouldResolveIsNeverAskedFor(String key) {
        assertThatThrownBy(() -> store.open(key)).isInstanceOf(Unreadable.class);
        assertThatThrownBy(() -> store.delete(key)).isInstanceOf(Unreadable.class);
        assertThat(requests).isEmpty();
    }

    private static void hidesTheToken(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        assertThat(trace.toString()).doesNotContain(SECRET);
    }

    private List<ObjectInfo> list() throws IOException {
        List<ObjectInfo> blobs = new ArrayList<>();
        store.list("day", blobs::add);
        return blobs;
    }

    /** Azure starts its XML with a byte order mark. */
    private static String page(String blobs, String nextMarker) {
        return "\uFEFF<?xml version=\"1.0\" encoding=\"utf-8\"?><EnumerationResults><Blobs>" + blobs
                + "</Blobs><NextMarker>" + nextMarker + "</NextMarker></EnumerationResults>";
    }

    private static String blob(String name, String properties) {
        return "<Blob>" + name + "<Properties><Last-Modified>Sun, 01 Mar 2026 10:00:00 GMT</Last-Modified>"
                + "<Etag>0x8D1</Etag><Content-Length>0</Content-Length>" + properties
                + "</Properties><Metadata><Name>the writer's own</Name></Metadata></Blob>";
    }

    private void answer(int status, String body, String... headers) {
        answers.add(new Answer(status, body, List.of(headers)));
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            requests.add(exchange.getRequestURI());
            Answer answer = answers.size() == 1 ? answers.getFirst() : answers.removeFirst();
            for (int i = 0; i < answer.headers().size(); i += 2) {
                exchange.getResponseHeaders()
                        .add(answer.headers().get(i), answer.headers().get(i + 1));
            }
            byte[] body = answer.body().getBytes(UTF_8);
            if (exchange.getRequestMethod().equals("HEAD")) {
                exchange.sendResponseHeaders(answer.status(), -1);
                return;
            }
            exchange.sendResponseHeaders(answer.status(), body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
