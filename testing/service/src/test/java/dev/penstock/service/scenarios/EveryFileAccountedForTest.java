package dev.penstock.service.scenarios;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Envelope;
import dev.penstock.testservers.S3Server;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Files that are easy to lose sight of: each must end loaded, or with a line that says why not. */
class EveryFileAccountedForTest extends ScenarioTest {
    @Test
    void anObjectThatAloneIsDeniedFailsVisiblyAndLoadsOnceItIsAllowed() throws IOException {
        startListening();
        s3.on("GET", KEY, (request, server) -> S3Relay.Answer.error(403, "AccessDenied"));
        arrive(KEY, "0,a");
        penstock.awaitMetric("penstock_pipe_stalled" + P, 1);

        AtomicInteger others = new AtomicInteger();
        eventually(() -> {
            arrive("in/other-" + others.incrementAndGet(), "1,a");
            // Each event makes it due at once, which spares the test the back-off.
            queue.announce(bucket, KEY);
            assertThat(penstock.rows("SHOW LOADS", "status", "error"))
                    .anyMatch(line -> line.startsWith("LOAD_FAILED") && line.contains("AccessDenied"));
        });

        s3.recover("GET", KEY);
        queue.announce(bucket, KEY);
        awaitIdle();
        assertThat(penstock.ids()).hasSize(others.get() + 1);
    }

    @Test
    void aVersionOverwrittenBeforeItsTurnIsMissingAndSaysSo() throws IOException {
        startListening();
        pause(true);
        arriveWithEtag("1,a");
        arriveWithEtag("2,b");
        pause(false);

        penstock.awaitLoads("a.csv MISSING", "a.csv LOADED");
        assertThat(penstock.rows("SHOW LOADS", "error")).anyMatch(error -> error.contains("overwritten"));
        assertThat(penstock.ids()).containsExactly(2);
    }

    @Test
    void aNewVersionOfTheSameSizeThatIsDeletedBeforeItsTurnIsMissing() throws IOException {
        startListening();
        arriveWithEtag("1,a");
        penstock.awaitLoads("a.csv LOADED");
        pause(true);
        arriveWithEtag("2,b");
        delete(KEY);
        pause(false);

        penstock.awaitLoads("a.csv LOADED", "a.csv MISSING");
        assertThat(penstock.rows("SHOW LOADS", "error")).anyMatch(error -> error.contains("deleted"));
    }

    /** No sweep would make up for this event. */
    @Test
    void anEventForAnOlderFileIsKeptWhileItsTableIsGone() throws IOException {
        bucket.put(KEY, "1,a");
        bucket.letFilesAge();
        startListening();
        eventually(() -> assertThat(penstock.log()).contains("leaves 1 file"));
        penstock.rows("DROP TABLE t");
        penstock.awaitMetric("penstock_pipe_stalled" + P, 1);

        queue.announce(bucket, KEY);
        queue.awaitAllAcknowledged();
        penstock.rows("CREATE TABLE t (id INT, name VARCHAR)");

        penstock.awaitIds(1);
    }

    @Test
    void aFileThatFailedForOneTableLoadsWhenItsPipeIsPointedAtAnother() throws IOException {
        penstock.land("a.csv", "one,a");
        penstock.start(pipe(FOLDER, "backfill: true"));
        penstock.awaitLoads("a.csv LOAD_FAILED");

        penstock.start(pipe(FOLDER, "backfill: true")
                .replace("t (id INT", "u (id VARCHAR")
                .replace("INTO t", "INTO u"));

        eventually(() -> assertThat(penstock.rows("SELECT id FROM u")).containsExactly("one"));
    }

    private void pause(boolean paused) throws IOException {
        penstock.rows("ALTER PIPE p SET PIPE_EXECUTION_PAUSED = " + paused);
    }

    private void arriveWithEtag(String content) {
        bucket.put(KEY, content);
        String etag = S3Server.shared()
                .client()
                .headObject(head -> head.bucket(bucket.name).key(KEY))
                .eTag();
        queue.send(Envelope.S3
                .announcing(bucket, KEY)
                .replace("\"size\": 20", "\"size\": " + content.length() + ", \"eTag\": " + etag));
        queue.awaitAllAcknowledged();
    }
}
