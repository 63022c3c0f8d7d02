package dev.penstock.service.api.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.service.fixture.Reply;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;

class HttpTest extends DaemonTest {
    private static final String STATEMENTS = "/api/v2/statements";

    @Test
    void onlyProbesAndMetricsAreOpenWithoutALogin() throws IOException {
        penstock.start("");

        for (String path : List.of("/health/liveness", "/health/readiness")) {
            assertThat(penstock.send(penstock.request(path))).isEqualTo(new Reply(200, "{\"status\":\"UP\"}"));
        }
        assertThat(penstock.send(penstock.request("/metrics")).body()).contains("jvm_memory_used_bytes");
        for (String path : List.of(STATEMENTS, "/unknown", "/metrics/more")) {
            Reply reply = penstock.send(
                    penstock.request(path).POST(BodyPublishers.ofString("{\"statement\": \"SELECT 1\"}")));
            assertThat(reply.status()).as(path).isEqualTo(401);
            assertThat(reply.message()).startsWith("A login is needed.");
        }
    }

    @Test
    void handlesCarryASessionFromOneRequestToTheNext() throws IOException {
        penstock.start("");
        String handle = penstock.sql("SELECT 1").json().path("statementHandle").asText();
        String request = "{\"statement\": \"SELECT LAST_QUERY_ID()\", \"previousStatementHandles\": %s}";

        assertThat(penstock.post(request.formatted("[\"older\", \"" + handle + "\"]"))
                        .rows())
                .containsExactly(handle);
        assertThat(penstock.post(request.formatted("[1]")).status()).isEqualTo(400);
        assertThat(penstock.cli(
                                "--format",
                                "csv",
                                "-q",
                                "LIST @~; SELECT COUNT(*) AS n FROM TABLE(RESULT_SCAN(LAST_QUERY_ID()))")
                        .out())
                .endsWith("N\n0\n");
    }

    @Test
    void theTokenIsKeptPrivateAndOutlivesARestart() throws IOException {
        penstock.start("");
        String token = penstock.token();

        penstock.start();

        assertThat(selectWith(token).rows()).containsExactly("1");
        assertThat(selectWith(token + "0").message()).startsWith("The token is wrong.");
        for (String file : List.of("data/admin.token", "data/secret.key")) {
            assertThat(Files.getPosixFilePermissions(penstock.path(file)))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
    }

    @Test
    void aTokenFromTheEnvironmentIsTheOnlyOne() throws IOException {
        penstock.start("");
        String kept = penstock.token();
        penstock.environment.put("PENSTOCK_TOKEN", "stated");

        penstock.start();

        assertThat(selectWith("stated").status()).isEqualTo(200);
        assertThat(selectWith(kept).status()).isEqualTo(401);
    }

    @Test
    void everyRefusedRequestGetsTheSameFormOfError() throws IOException {
        penstock.start("");
        byte[] huge = new byte[9 << 20];

        assertRefused(penstock.post(""), 400, "needs a \"statement\"");
        assertRefused(
                penstock.send(penstock.loggedIn(STATEMENTS).POST(BodyPublishers.noBody())),
                400,
                "needs a \"statement\"");
        assertRefused(penstock.post("SELECT 1"), 400, "not one JSON object");
        assertRefused(
                penstock.post("{\"statement\": \"SELECT 1\"} {\"statement\": \"SELECT 2\"}"),
                400,
                "not one JSON object");
        assertRefused(
                penstock.post("{\"statement\": \"SELECT ?\", \"bindings\": {\"1\": 1}}"),
                400,
                "each has a type and a value");
        assertRefused(penstock.send(penstock.loggedIn("/unknown")), 404, "SQL goes to POST");
        assertRefused(penstock.send(penstock.loggedIn(STATEMENTS)), 405, "SQL goes to POST");
        assertRefused(penstock.sql("SELECT '" + "x".repeat(1 << 20) + "'"), 422, "limit of 1 MiB");
        assertRefused(
                penstock.send(penstock.loggedIn(STATEMENTS).POST(BodyPublishers.ofByteArray(huge))),
                413,
                "limit of 8 MiB");
        assertRefused(
                penstock.send(penstock.loggedIn(STATEMENTS)
                        .POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(huge)))),
                413,
                "limit of 8 MiB");
    }

    @Test
    void aBodyIsReadAsJsonEvenUnderCurlsDefaultContentType() throws IOException {
        penstock.start("");

        Reply reply = penstock.send(penstock.loggedIn(STATEMENTS)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(BodyPublishers.ofString("{\"statement\": \"SELECT 'a+b=100%&c'\"}")));

        assertThat(reply.rows()).containsExactly("a+b=100%&c");
    }

    @Test
    void everyTypeHasSnowflakesFormOnTheWire() throws IOException {
        penstock.land("a.csv", """
                -7,12.50,1.5,true,é,CAFE,2024-01-31,01:02:03.5,1969-12-31 23:59:59.25,2024-01-31T01:00:00+01:00,"{""a"":1}",[1]
                \\N,\\N,\\N,\\N,\\N,\\N,\\N,\\N,\\N,\\N,\\N,\\N
                """);
        penstock.start(
                setup(FOLDER)
                        .replace(
                                "id INT, name VARCHAR",
                                "a INT, b NUMBER(20,2), c FLOAT, d BOOLEAN, e VARCHAR, f BINARY, g DATE, h TIME, i TIMESTAMP, j TIMESTAMP_TZ, k OBJECT, l VARIANT"));
        penstock.rows("COPY INTO t FROM @s");

        Reply reply = penstock.sql("SELECT * FROM t ORDER BY a");

        assertThat(reply.json().at("/resultSetMetaData/rowType").findValuesAsText("type"))
                .containsExactly(
                        "fixed",
                        "fixed",
                        "real",
                        "boolean",
                        "text",
                        "binary",
                        "date",
                        "time",
                        "timestamp_ntz",
                        "timestamp_tz",
                        "object",
                        "variant");
        assertThat(reply.json().at("/data/0").valueStream().map(JsonNode::textValue))
                .containsExactly(
                        "-7",
                        "12.50",
                        "1.5",
                        "true",
                        "é",
                        "CAFE",
                        "19753",
                        "3723.500000000",
                        "-0.750000000",
                        "1706659200.000000000 1500",
                        "{\"a\":1}",
                        "[1]");
        assertThat(reply.json().at("/data/1")).hasSize(12).allMatch(JsonNode::isNull);
    }

    private Reply selectWith(String token) throws IOException {
        return penstock.send(penstock.request(STATEMENTS)
                .header("Authorization", "Bearer " + token)
                .POST(BodyPublishers.ofString("{\"statement\": \"SELECT 1\"}")));
    }

    private static void assertRefused(Reply reply, int status, String message) throws IOException {
        assertThat(reply.status()).as(reply.body()).isEqualTo(status);
        assertThat(reply.json().fieldNames()).toIterable().contains("code", "sqlState", "statementHandle");
        assertThat(reply.message()).contains(message);
    }
}
