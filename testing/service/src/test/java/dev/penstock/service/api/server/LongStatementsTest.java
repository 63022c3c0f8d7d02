package dev.penstock.service.api.server;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.service.fixture.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.MessageMetadataResult;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.junit.jupiter.api.Test;

class LongStatementsTest extends DaemonTest {
    private static final String STATEMENTS = "/api/v2/statements";
    private static final String ENDLESS = "SELECT MAX(a.id * b.id + c.id * d.id) FROM t a, t b, t c, t d";

    @Test
    void aLargeResultComesInPartitionsThatAddUpAndTheCommandLineJoinsThem() throws IOException {
        fill(90_000);

        Reply first = penstock.sql("SELECT * FROM t ORDER BY id");

        JsonNode partitions = first.json().at("/resultSetMetaData/partitionInfo");
        List<Integer> ids = new ArrayList<>();
        for (int partition = 0; partition < partitions.size(); partition++) {
            JsonNode rows = (partition == 0 ? first : get(first, "?partition=" + partition))
                    .json()
                    .path("data");
            assertThat(rows).hasSize(partitions.get(partition).path("rowCount").asInt());
            rows.forEach(row -> ids.add(row.get(0).asInt()));
        }
        assertThat(partitions).hasSize(3);
        assertThat(ids).isEqualTo(IntStream.range(0, 90_000).boxed().toList());
        assertThat(get(first, "?partition=3").message()).contains("from 0 to 2");
        assertThat(penstock.cli("--format", "csv", "-q", "SELECT * FROM t").out())
                .hasLineCount(90_001);

        penstock.rows("VACUUM");
        assertThat(get(first, "?partition=1").message()).contains("no longer kept");
        assertThat(penstock.path("data/scratch")).isDirectoryNotContaining("glob:**/result*");
    }

    @Test
    void anAsynchronousStatementIsPolledAndARunningOneCanBeCancelled() throws IOException {
        fill(2000);
        Reply quick = post("?async=true", "SELECT COUNT(*) FROM t", "");
        Reply endless = post("?async=true", "INSERT INTO t (id) " + ENDLESS, "");

        assertThat(quick.status()).isEqualTo(202);
        assertThat(get(quick, "?wait=30000").rows()).containsExactly("2000");
        assertThat(get(endless, "?wait=200").json().path("code").asText()).isEqualTo("333334");
        Reply cancelled = penstock.send(
                penstock.loggedIn(endless.json().path("statementStatusUrl").asText() + "/cancel")
                        .POST(BodyPublishers.noBody()));

        assertThat(cancelled.json().path("code").asText()).isEqualTo("000604");
        assertThat(get(endless, "").status()).isEqualTo(422);
        assertThat(penstock.ids()).hasSize(2000);
    }

    @Test
    void aStatementEndsAtTheTimeoutOfItsRequest() throws IOException {
        fill(2000);

        Reply reply = post("", ENDLESS, ", \"timeout\": 1");

        assertThat(reply.status()).isEqualTo(408);
        assertThat(reply.message()).contains("timeout of 1 s");
    }

    @Test
    void anAnswerThatWasNotFetchedOutlastsOthersAndItsRequestDoesNotRunAgain() throws IOException {
        penstock.start(setup(FOLDER));
        String insert = "INSERT INTO t VALUES (1, 'a')";
        post("?requestId=one&async=true", insert, "");
        Reply unread = post("?async=true", "SELECT nothing FROM t", "");
        for (int other = 0; other < 120; other++) {
            post("?requestId=other" + other, "SHOW STAGES", "");
        }

        assertThat(get(unread, "").message()).contains("NOTHING");
        assertThat(post("?requestId=one&retry=true", insert, "").rows()).containsExactly("1");

        assertThat(penstock.ids()).containsExactly(1);
        post("?requestId=two", insert, "");
        assertThat(penstock.ids()).containsExactly(1, 1);
    }

    @Test
    void resultsThatNobodyFetchesGoToTheDiskAndAreRefusedWhenThatIsShort() throws IOException {
        penstock.start("");
        for (int unread = 0; unread < 200; unread++) {
            post("?async=true", "SELECT REPEAT('x', 60000)", "");
        }
        eventually(() -> {
            post("?async=true", "SELECT REPEAT('x', 60000)", "");
            assertThat(penstock.path("data/scratch")).isDirectoryContaining("glob:**/result*");
        });

        penstock.start("min-free-disk: 999999g");
        assertThat(penstock.rows("SELECT 1")).containsExactly("1");
        assertThat(penstock.sql("SELECT REPEAT('x', 100000)").message()).contains("does not fit on the disk");
    }

    @Test
    void aResultComesAsOneArrowStreamWhenThatIsAskedFor() throws Exception {
        fill(90_000);

        InputStream body = HttpClient.newHttpClient()
                .send(
                        penstock.loggedIn(STATEMENTS)
                                .header("Accept", "application/vnd.apache.arrow.stream")
                                .POST(BodyPublishers.ofString("{\"statement\": \"SELECT * FROM t\"}"))
                                .build(),
                        BodyHandlers.ofInputStream())
                .body();

        ReadChannel stream = new ReadChannel(Channels.newChannel(body));
        assertThat(MessageSerializer.deserializeSchema(stream).getFields())
                .map(Object::toString)
                .containsExactly("ID: Int(64, true)", "NAME: Utf8");
        long rows = 0;
        for (MessageMetadataResult message = MessageSerializer.readMessage(stream);
                message != null;
                message = MessageSerializer.readMessage(stream)) {
            rows += ((RecordBatch) message.getMessage().header(new RecordBatch())).length();
            stream.readFully(ByteBuffer.allocate((int) message.getMessageBodyLength()));
        }
        assertThat(rows).isEqualTo(90_000);
    }

    private void fill(int rows) throws IOException {
        penstock.land(
                "a.csv",
                IntStream.range(0, rows)
                        .mapToObj(id -> id + "," + "x".repeat(100) + "\n")
                        .collect(Collectors.joining()));
        penstock.start(setup(FOLDER));
        penstock.rows("COPY INTO t FROM @s");
    }

    private Reply post(String query, String statement, String fields) throws IOException {
        return penstock.send(penstock.loggedIn(STATEMENTS + query)
                .POST(BodyPublishers.ofString("{\"statement\": \"" + statement + "\"" + fields + "}")));
    }

    private Reply get(Reply earlier, String query) throws IOException {
        return penstock.send(
                penstock.loggedIn(earlier.json().path("statementStatusUrl").asText() + query));
    }
}
