package dev.penstock.service.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.penstock.service.fixture.Bucket;
import dev.penstock.service.fixture.Envelope;
import dev.penstock.service.fixture.EventTopic;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OddMessagesTest extends ScenarioTest {
    private static final String TEST_EVENT = "{\"Service\": \"Amazon S3\", \"Event\": \"s3:TestEvent\"}";

    private final EventTopic topic = new EventTopic();

    @Test
    void messagesThatAnnounceNothingToLoadAreCountedAcknowledgedAndCauseNoRequest() throws IOException {
        start(pipeWith() + "listeners:\n" + queue.listener() + topic.listener());
        Bucket other = new Bucket();
        other.put("in/a.csv", "1,a");
        bucket.put("in/a.csv", "1,a");
        bucket.put("out/a.csv", "1,a");

        Stream.of(
                        TEST_EVENT,
                        "{\"Type\": \"Notification\", \"Message\": " + new TextNode(TEST_EVENT) + "}",
                        Envelope.deleting(bucket, "in/a.csv"),
                        Envelope.S3.announcing(bucket, "in/a.csv").replace("ObjectCreated", "ObjectTagging"),
                        Envelope.S3.announcing(other, "in/a.csv"),
                        Envelope.S3.announcing(bucket, "out/a.csv"))
                .forEach(this::sendByBoth);

        topic.awaitAllAcknowledged();
        awaitIdle();
        for (String listener : List.of("queue", "topic")) {
            List.of("test", "ignored", "unmatched").forEach(outcome -> awaitEvents(listener, outcome, 2));
        }
        assertThat(s3.requests).extracting(S3Relay.Request::key).containsOnly(S3Relay.LISTING);
        assertThat(penstock.rows("SHOW LOADS")).isEmpty();
    }

    @Test
    void oneMessageInTenThatIsNotJsonIsKeptAndBlocksNoOther() throws IOException {
        start(pipeWith() + "listeners:\n" + queue.listener() + topic.listener());

        for (int id = 0; id < 9; id++) {
            if (id == 4) {
                sendByBoth("<not JSON>");
            }
            bucket.put("in/sqs-" + id, id + ",a");
            queue.announce(bucket, "in/sqs-" + id);
            bucket.put("in/kafka-" + id, (9 + id) + ",a");
            topic.send(Envelope.MINIO.announcing(bucket, "in/kafka-" + id));
        }

        topic.awaitAllAcknowledged();
        awaitIdle();
        assertRows(18, "a");
        assertThat(penstock.rows("SHOW UNREADABLE MESSAGES", "listener", "body"))
                .containsExactlyInAnyOrder("queue <not JSON>", "topic <not JSON>");
    }

    /** So no timeout of the queue or the broker can run out, however long a load takes. */
    @Test
    void eventsAreAcknowledgedAndMoreAreTakenWhileALoadIsStuck() throws IOException {
        start(pipeWith() + "listeners:\n" + queue.listener() + topic.listener());
        S3Relay.Hold download = s3.holdNextDownload("in/1.csv");

        for (int id = 1; id <= 2; id++) {
            bucket.put("in/" + id + ".csv", id + ",a");
            sendByBoth(Envelope.S3.announcing(bucket, "in/" + id + ".csv"));
            download.awaitReached();
            queue.awaitAllAcknowledged();
            topic.awaitAllAcknowledged();
        }
        penstock.awaitLoads("1.csv LOADING", "2.csv LOADED");
        download.release();

        penstock.awaitLoads("1.csv LOADED", "2.csv LOADED");
        awaitEvents("queue", "queued", 2);
        awaitEvents("topic", "queued", 2);
    }

    private void sendByBoth(String message) {
        queue.send(message);
        topic.send(message);
    }
}
