package dev.penstock.service.api.drivers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.service.fixture.Reply;
import dev.penstock.service.runtime.users.LoginRefusedException;
import dev.penstock.service.statements.transfers.StageAddress;
import dev.penstock.store.definitions.Namespace;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What no driver can be made to do. The drivers themselves run in the module driver-tests. */
class DriverProtocolTest extends DaemonTest {
    private String ann;
    private String bob;

    @BeforeEach
    void logIn() throws IOException {
        penstock.start(setup("") + """
                users:
                  ann: {role: admin, token: anns-token-0123456789}
                  bob: {role: admin, token: bobs-token-0123456789}
                """);
        ann = sessionOf("anns-token-0123456789");
        bob = sessionOf("bobs-token-0123456789");
    }

    @Test
    void aRepeatedRequestRunsOnceAndOnlyItsSenderReachesIt() throws IOException {
        JsonNode first = query(ann, "same", "INSERT INTO t VALUES (1, 'x')");
        assertThat(query(ann, "same", "INSERT INTO t VALUES (1, 'x')")).isEqualTo(first);
        assertThat(penstock.ids()).containsExactly(1);

        String path = "/queries/" + first.at("/data/queryId").asText();
        assertThat(penstock.send(as(ann, path + "/chunks/0")).body()).isEqualTo("[\"1\"]");
        assertThat(penstock.send(as(bob, path + "/chunks/0")).status()).isEqualTo(422);
        assertThat(penstock.send(as(bob, path + "/result")).message()).startsWith("No statement");
        assertThat(post(bob, path + "/abort-request", "").message()).startsWith("No statement");
    }

    @Test
    void aFilesUrlServesOneDeedOnOneFileUntilItsSessionEnds() throws IOException {
        JsonNode stage = query(ann, "put", "PUT file://a.csv @~/in").at("/data/stageInfo");
        String upload = stage.path("presignedUrl").asText();
        assertThat(upload).startsWith(penstock.url() + "/");
        assertThat(stage.path("endPoint").asText()).isEqualTo(penstock.url().getAuthority());
        assertThat(put(upload + "&location=@~/b.csv", "1").status()).isEqualTo(200);
        assertThat(put(upload, "2").status()).isEqualTo(409);
        assertThat(penstock.send(penstock.request(upload)).status()).isEqualTo(403);

        JsonNode get = query(ann, "get", "GET @~ file://here").path("data");
        String download = get.at("/presignedUrls/0").asText();
        assertThat(get.path("src_locations")).hasToString("[\"in/a.csv\"]");
        assertThat(query(bob, "get", "GET @~ file://here").path("code").asText())
                .isEqualTo("253006");
        assertThat(penstock.send(penstock.request(download)).body()).isEqualTo("1");
        assertThat(put(download, "2").status()).isEqualTo(403);
        String spliced = upload.substring(0, upload.lastIndexOf('.')) + download.substring(download.lastIndexOf('.'));
        assertThat(put(spliced, "1").status()).isEqualTo(401);

        post(ann, "/session?delete=true", "");
        assertThat(penstock.send(penstock.request(download)).status()).isEqualTo(401);
        assertThat(query(ann, "late", "SELECT 1").path("code").asText()).isEqualTo("390114");
    }

    @Test
    void theRestOfAnUploadIsNotTakenForTheFile() throws IOException {
        String plain = query(ann, "plain", "PUT file://a.csv @s")
                .at("/data/stageInfo/presignedUrl")
                .asText();
        String gzipped = query(ann, "gzipped", "PUT file://a.csv.gz @s")
                .at("/data/stageInfo/presignedUrl")
                .asText();
        HttpRequest.Builder unlikeItsDigest = penstock.request(plain)
                .header("x-goog-meta-sfc-digest", "A".repeat(43) + "=")
                .PUT(BodyPublishers.ofString("rest"));

        assertThat(penstock.send(unlikeItsDigest).message()).contains("did not arrive whole");
        assertThat(put(gzipped, "").message()).contains("did not arrive whole");
        assertThat(penstock.rows("LIST @s")).isEmpty();
    }

    @Test
    void aTicketExpiresAfterFourHours() {
        AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
        TicketSigner tickets = new TicketSigner(now::get);
        Ticket ticket = new Ticket(1, Ticket.Action.UPLOAD, new StageAddress("@s/a.csv", Namespace.DEFAULT));
        String signed = tickets.sign(ticket);

        now.set(Instant.EPOCH.plus(Duration.ofMinutes(239)));
        assertThat(tickets.read(signed)).isEqualTo(ticket);
        now.set(Instant.EPOCH.plus(Duration.ofHours(4)));
        assertThatThrownBy(() -> tickets.read(signed)).isInstanceOf(LoginRefusedException.class);
    }

    @Test
    void bodiesAreBoundedHoweverTheyAreSent() throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(body)) {
            gzip.write(new byte[9 << 20]);
        }
        Reply reply = penstock.send(as(ann, "/queries/v1/query-request?requestId=large")
                .header("Content-Encoding", "gzip")
                .POST(BodyPublishers.ofByteArray(body.toByteArray())));
        assertThat(reply.message()).contains("limit of 8 MiB");
        assertThat(penstock.post("[" + "{},".repeat(200_000) + "{}]").message()).contains("limit of 250,000 values");

        for (byte[] login : List.of(body.toByteArray(), new byte[65 << 10])) {
            HttpRequest.Builder chunked = penstock.request("/session/v1/login-request")
                    .POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(login)));
            assertThat(penstock.send(chunked).message()).contains("limit of 64 KiB");
        }
    }

    @Test
    void theSqlApiTakesTheSameBindings() throws IOException {
        assertThat(bound("INSERT INTO t VALUES (?, ?)", """
                "1": {"type": "FIXED", "value": ["1", "2"]}, "2": {"type": "TEXT", "value": ["'); --", null]}""").rows()).containsExactly("2");
        assertThat(bound("SELECT name, :2::VARCHAR FROM t WHERE id = :1", """
                "1": {"type": "FIXED", "value": "1"}, "2": {"type": "DATE", "value": "-86400000"}""").rows())
                .containsExactly("'); -- 1969-12-31");

        for (String unfit : List.of(
                "\"1\": {\"type\": \"FIXED\", \"value\": \"1 OR secret\"}",
                "\"1\": {\"type\": \"TIME\", \"value\": \"-1\"}",
                "\"1\": {\"type\": \"GEOGRAPHY\", \"value\": \"secret\"}",
                "\"1\": {\"type\": \"TEXT\", \"value\": []}",
                "\"2\": {\"type\": \"TEXT\", \"value\": \"secret\"}")) {
            Reply reply = bound("SELECT ?", unfit);
            assertThat(reply.status()).as(unfit).isEqualTo(400);
            assertThat(reply.body()).doesNotContain("secret");
        }
    }

    private Reply bound(String statement, String bindings) throws IOException {
        return penstock.post("{\"statement\": \"" + statement + "\", \"bindings\": {" + bindings + "}}");
    }

    private String sessionOf(String token) throws IOException {
        return post("", "/session/v1/login-request", "{\"data\": {\"TOKEN\": \"" + token + "\"}}")
                .json()
                .at("/data/token")
                .asText();
    }

    private JsonNode query(String session, String requestId, String sql) throws IOException {
        JsonNode reply = post(
                        session,
                        "/queries/v1/query-request?requestId=" + requestId,
                        "{\"sqlText\": " + new TextNode(sql) + "}")
                .json();
        while (reply.path("data").has("getResultUrl")) {
            reply = penstock.send(as(session, reply.at("/data/getResultUrl").asText()))
                    .json();
        }
        return reply;
    }

    private Reply post(String session, String path, String body) throws IOException {
        return penstock.send(as(session, path).POST(BodyPublishers.ofString(body)));
    }

    private Reply put(String url, String content) throws IOException {
        return penstock.send(penstock.request(url).PUT(BodyPublishers.ofString(content)));
    }

    private HttpRequest.Builder as(String session, String path) throws IOException {
        return penstock.request(path).header("Authorization", "Snowflake Token=\"" + session + "\"");
    }
}
