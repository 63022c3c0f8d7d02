package dev.penstock.service.pipes;

import static dev.penstock.service.fixture.Penstock.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Bucket;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.service.fixture.Envelope;
import dev.penstock.service.fixture.EventQueue;
import dev.penstock.testservers.FaultyProxy;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.utils.BinaryUtils;
import software.amazon.awssdk.utils.Md5Utils;

class EventsTest extends DaemonTest {
    private final Bucket bucket = new Bucket();
    private final EventQueue queue = new EventQueue();

    @Test
    void eachFileGoesToThePipesWhoseLocationAndPatternItHas() throws IOException {
        start(setup(bucket.stage()) + """
                  CREATE TABLE u (id INT, name VARCHAR);
                pipes:
                  p: {copy: COPY INTO t FROM @s/in/, pattern: '.*[.]csv'}
                  q: {copy: COPY INTO u FROM @s/in/both/}
                """);
        List<String> keys = List.of(
                "in/a.csv",
                "in/both/b.csv",
                "in/both/c.txt",
                "in/d.txt",
                "out/e.csv",
                "in/both/_SUCCESS",
                "in/.f.csv",
                "in/_temporary/g.csv",
                "in/processing-failed/h.csv");
        keys.forEach(key -> arrive(key, keys.indexOf(key) + ",x"));
        queue.announce(new Bucket(), "in/a.csv");

        awaitEvents("unmatched", 7);
        penstock.awaitLoads("a.csv LOADED", "b.csv LOADED", "b.csv LOADED", "c.txt LOADED");
        assertThat(penstock.ids()).containsExactly(0, 1);
        assertThat(penstock.rows("SELECT id FROM u ORDER BY id")).containsExactly("1", "2");
        assertThat(penstock.log()).containsOnlyOnce("no pipe takes");
        queue.awaitAllAcknowledged();
    }

    @Test
    void oddKeysInEveryEnvelopeAndGzipUnderAnyNameLoad() throws IOException {
        Map<String, Envelope> keys = new LinkedHashMap<>();
        for (Envelope envelope : Envelope.values()) {
            Stream.of("dt=1/a b+c.csv", "100%.csv", "é.csv.gz")
                    .forEach(name -> keys.put(envelope + "/" + name, envelope));
        }
        for (String key : keys.keySet()) {
            bucket.put(key, gzip("1," + key));
        }
        // Older than the pipe, so that only its event can load each.
        bucket.letFilesAge();
        start(pipe(bucket.stage()));

        keys.forEach((key, envelope) -> queue.send(envelope.announcing(bucket, key)));

        awaitEvents("queued", keys.size());
        penstock.awaitMetric("penstock_pending_files" + P, 0);
        assertThat(penstock.rows("SELECT name FROM t")).containsExactlyInAnyOrderElementsOf(keys.keySet());
        assertThat(penstock.rows("SHOW LOADS", "status")).containsOnly("LOADED");
    }

    @Test
    void eventBridgeKeysLoadEncodedOrNotAndNeverAsAnotherObject() throws IOException {
        List<String> keys = List.of("a b", "a+b", "c d", "c+d", "e%25", "e%", "f g", "f+g");
        keys.forEach(key -> bucket.put(key, keys.indexOf(key) + ",x"));
        bucket.letFilesAge();
        start(pipe(bucket.stage()));

        queue.send(fromEventBridge("a+b", "0,x"));
        penstock.awaitIds(0);
        queue.send(fromEventBridge("c+d", "3,x"));
        queue.send(fromEventBridge("e%2525", "4,x"));
        queue.send(fromEventBridge("f+g", "a version that is gone"));

        awaitEvents("ignored", 1);
        penstock.awaitLoads("a b LOADED", "c+d LOADED", "e%25 LOADED");
    }

    private String fromEventBridge(String writtenKey, String content) {
        return Envelope.EVENT_BRIDGE
                .announcing(bucket, writtenKey)
                .replace(
                        "\"size\"",
                        "\"etag\": \"" + BinaryUtils.toHex(Md5Utils.computeMD5Hash(content.getBytes(UTF_8)))
                                + "\", \"size\"");
    }

    @Test
    void messagesThatAnnounceNoFileAreCountedAndBlockNothing() throws IOException {
        start(pipe(bucket.stage()));
        queue.send("{\"Event\": \"s3:TestEvent\"}");
        queue.send(Envelope.deleting(bucket, "a.csv"));
        queue.send("not JSON");
        arrive("b.csv", "1,b");

        penstock.awaitLoads("b.csv LOADED");
        queue.awaitAllAcknowledged();
        List.of("test", "ignored", "unreadable", "queued").forEach(outcome -> awaitEvents(outcome, 1));
        assertThat(penstock.rows("SHOW UNREADABLE MESSAGES", "listener", "reason", "body"))
                .containsExactly("queue The message is not JSON. not JSON");
    }

    @Test
    void aFileOlderThanThePipeLoadsOnAnEvent() throws IOException {
        bucket.put("a.csv", "1,a");
        bucket.put("b.csv", "2,b");
        bucket.letFilesAge();
        start(pipe(bucket.stage()));
        eventually(() -> assertThat(penstock.log()).contains("leaves 2 files"));

        queue.announce(bucket, "b.csv");

        penstock.awaitLoads("b.csv LOADED");
    }

    @Test
    void aFileThatIsGoneIsMissingAndLoadsIfItComesBack() throws IOException {
        start(pipe(bucket.stage()));
        queue.announce(bucket, "a.csv");
        penstock.awaitLoads("a.csv MISSING");

        arrive("a.csv", "1,a");

        penstock.awaitLoads("a.csv MISSING", "a.csv LOADED");
    }

    @Test
    void whileS3IsDownThePipeShowsAsStalledAndThenRecovers() throws IOException {
        try (FaultyProxy s3 = bucket.proxy()) {
            start(pipe(bucket.stage("", s3.endpoint())));
            arrive("a.csv", "1,a");
            penstock.awaitIds(1);
            s3.refuseConnections();
            arrive("b.csv", "2,b");

            penstock.awaitMetric("penstock_pipe_stalled" + P, 1);
            // The first file is queued again if the listing at start loaded it before its event came.
            assertThat(penstock.metric("penstock_pending_files" + P)).isBetween(1.0, 2.0);
            assertThat(penstock.metric("penstock_oldest_pending_seconds" + P)).isStrictlyBetween(0.0, 60.0);
            assertThat(penstock.sql("SHOW LOADS").body()).contains("Pipe MAIN.PUBLIC.P is held up");
            s3.acceptConnections();

            penstock.awaitLoads("a.csv LOADED", "b.csv LOADED");
            penstock.awaitMetric("penstock_pipe_stalled" + P, 0);
            eventually(
                    () -> assertThat(penstock.log()).contains("is held up, and will keep trying", "is reading again."));
        }
    }

    @Test
    void aFileQueuedBeforeItsPipeMovedIsNotReadFromTheNewBucket() throws IOException {
        Bucket next = new Bucket();
        next.put("a.csv", "2,new");
        try (FaultyProxy s3 = bucket.proxy()) {
            s3.refuseConnections();
            start(pipe(bucket.stage("", s3.endpoint())));
            arrive("a.csv", "1,old");
            awaitEvents("queued", 1);

            penstock.start(pipe(next.stage(), "backfill: true"));
        }

        penstock.awaitLoads("a.csv SKIPPED", "a.csv LOADED");
        assertThat(penstock.ids()).containsExactly(2);
        assertThat(penstock.sql("SHOW LOADS").body()).contains("no longer covers it");
    }

    private void start(String yaml) throws IOException {
        penstock.start(yaml + "listeners:\n" + queue.listener());
    }

    private void arrive(String key, String content) {
        bucket.put(key, content);
        queue.announce(bucket, key);
    }

    private void awaitEvents(String outcome, int count) {
        penstock.awaitMetric("penstock_events_total{listener='queue',outcome='" + outcome + "'}", count);
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(text.getBytes(UTF_8));
        }
        return packed.toByteArray();
    }
}
