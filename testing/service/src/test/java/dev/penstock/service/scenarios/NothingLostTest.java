package dev.penstock.service.scenarios;

import static dev.penstock.service.fixture.Penstock.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.penstock.service.fixture.Envelope;
import dev.penstock.testservers.S3Server;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;

class NothingLostTest extends ScenarioTest {

    /** AWS dates such an object from the start of its upload. The test server does not, so the relay does. */
    @Test
    void aMultipartUploadThatBeganBeforeASweepAndEndsAfterItLoads() throws IOException {
        S3Client client = S3Server.shared().client();
        String upload = client.createMultipartUpload(
                        create -> create.bucket(bucket.name).key(KEY))
                .uploadId();
        String etag = client.uploadPart(
                        part -> part.bucket(bucket.name)
                                .key(KEY)
                                .uploadId(upload)
                                .partNumber(1),
                        RequestBody.fromString("1,a"))
                .eTag();
        s3.on("GET", S3Relay.LISTING, (request, server) -> {
            S3Relay.Answer listing = server.get();
            return listing.withBody(
                    new String(listing.body(), UTF_8).replaceAll("<LastModified>\\d{4}", "<LastModified>2020"));
        });
        start(pipeWith("sweep-every: 100ms"));

        client.completeMultipartUpload(complete -> complete.bucket(bucket.name)
                .key(KEY)
                .uploadId(upload)
                .multipartUpload(parts -> parts.parts(
                        CompletedPart.builder().partNumber(1).eTag(etag).build())));

        penstock.awaitIds(1);
    }

    @Test
    void bothFilesOfOneMessageLoadThoughTheSecondAnswers500ForAWhile() throws IOException {
        startListening();
        bucket.put(KEY, "1,a");
        bucket.put("in/b.csv", "2,b");
        s3.on("GET", "in/b.csv", (request, server) -> S3Relay.Answer.error(500, "InternalError"));
        JsonNode message = new ObjectMapper().readTree(Envelope.S3.announcing(bucket, KEY));
        ((ArrayNode) message.get("Records"))
                .add(new ObjectMapper()
                        .readTree(Envelope.S3.announcing(bucket, "in/b.csv"))
                        .at("/Records/0"));

        queue.send(message.toString());
        penstock.awaitIds(1);
        queue.awaitAllAcknowledged();
        eventually(() -> assertThat(penstock.sql("SHOW LOADS").body()).contains("is held up", "InternalError"));
        s3.recover("GET", "in/b.csv");

        penstock.awaitLoads("a.csv LOADED", "b.csv LOADED");
        assertThat(penstock.ids()).containsExactly(1, 2);
    }

    @Test
    void aFileDeletedInTheQueueIsMissingIsTriedOnceAndLoadsIfItComesBack() throws IOException {
        startListening();
        S3Relay.Hold ahead = s3.holdNextDownload(KEY);
        arrive(KEY, "1,a");
        ahead.awaitReached();
        arrive("in/b.csv", "2,b");
        penstock.awaitLoads("a.csv LOADING", "b.csv QUEUED");

        delete("in/b.csv");
        ahead.release();

        penstock.awaitLoads("a.csv LOADED", "b.csv MISSING");
        assertThat(s3.downloadsOf("in/b.csv")).hasSize(1);
        arrive("in/b.csv", "2,b");
        penstock.awaitIds(1, 2);
    }

    @Test
    void aTableDroppedDuringABatchStallsItsPipeUntilItIsBack() throws IOException {
        startListening();
        S3Relay.Hold download = s3.holdNextDownload(KEY);
        arrive(KEY, "1,a");
        download.awaitReached();

        penstock.rows("DROP TABLE t");
        download.release();
        arrive("in/b.csv", "2,b");
        queue.awaitAllAcknowledged();

        penstock.awaitMetric("penstock_pipe_stalled" + P, 1);
        assertThat(penstock.sql("SHOW LOADS").body()).contains("is held up", "MAIN.PUBLIC.T", "does not exist");
        assertThat(penstock.rows("SHOW LOADS", "status")).doesNotContain("LOADED");

        penstock.rows("CREATE TABLE t (id INT, name VARCHAR)");

        penstock.awaitLoads("a.csv LOADED", "b.csv LOADED");
        assertThat(penstock.ids()).containsExactly(1, 2);
        penstock.awaitMetric("penstock_pipe_stalled" + P, 0);
    }

    @Test
    void anArchivedObjectFailsWithThatReasonHoldsUpNoOtherAndLoadsOnceRestored() throws IOException {
        startListening();
        s3.on("GET", "in/b.csv", (request, server) -> S3Relay.Answer.error(403, "InvalidObjectState"));

        arrive(KEY, "1,a");
        arrive("in/b.csv", "2,b");
        arrive("in/c.csv", "3,c");

        penstock.awaitLoads("a.csv LOADED", "b.csv LOAD_FAILED", "c.csv LOADED");
        assertThat(penstock.ids()).containsExactly(1, 3);
        assertThat(penstock.rows("SHOW LOADS", "error"))
                .anyMatch(error -> error.contains("archived (InvalidObjectState)"));

        s3.recover("GET", "in/b.csv");
        queue.send(Envelope.S3.announcing(bucket, "in/b.csv").replace("ObjectCreated:Put", "ObjectRestore:Completed"));
        penstock.awaitIds(1, 2, 3);
    }
}
