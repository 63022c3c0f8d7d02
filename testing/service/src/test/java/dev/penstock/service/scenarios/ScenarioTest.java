package dev.penstock.service.scenarios;

import static dev.penstock.service.fixture.Penstock.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Bucket;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.service.fixture.EventQueue;
import dev.penstock.testservers.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A daemon whose pipe P reads a bucket through a relay, and hears of files from an SQS queue. */
abstract class ScenarioTest extends DaemonTest {
    static final String KEY = "in/a.csv";

    /** Enough that a file is streamed, and has segments of its own. */
    static final int MANY_ROWS = 150_000;

    final Bucket bucket = new Bucket();
    final EventQueue queue = new EventQueue();
    S3Relay s3;

    @BeforeEach
    void startRelay() throws IOException {
        s3 = new S3Relay();
    }

    /** A listener that stops waits for its long poll to end, which a message brings about sooner. */
    @AfterEach
    void stop() throws IOException {
        s3.close();
        CompletableFuture<Void> stopped = CompletableFuture.runAsync(penstock::stop);
        eventually(() -> {
            queue.send("{}");
            assertThat(stopped).isCompleted();
        });
    }

    String pipeWith(String... settings) {
        return pipe(bucket.stage("in/", s3.endpoint()), settings);
    }

    /** Returns after the first listing, so that only an event or a later sweep can find what comes next. */
    void start(String yaml) throws IOException {
        penstock.start(yaml);
        awaitListings(1);
    }

    void startListening(String... settings) throws IOException {
        start(pipeWith(settings) + "listeners:\n" + queue.listener());
    }

    void awaitListings(int count) {
        eventually(() -> assertThat(s3.downloadsOf(S3Relay.LISTING)).hasSizeGreaterThanOrEqualTo(count));
    }

    void arrive(String key, String content) {
        arrive(key, content.getBytes(UTF_8));
    }

    void arrive(String key, byte[] content) {
        bucket.put(key, content);
        queue.announce(bucket, key);
    }

    void delete(String key) {
        S3Server.shared()
                .client()
                .deleteObject(delete -> delete.bucket(bucket.name).key(key));
    }

    void awaitEvents(String listener, String outcome, int count) {
        penstock.awaitMetric("penstock_events_total{listener='%s',outcome='%s'}".formatted(listener, outcome), count);
    }

    void awaitIdle() {
        queue.awaitAllAcknowledged();
        penstock.awaitMetric("penstock_pending_files" + P, 0);
    }

    /** Rows with the ids from the first up to the end, all with one name. */
    static String rows(int first, int end, String name) {
        return IntStream.range(first, end)
                .mapToObj(id -> id + "," + name + "\n")
                .collect(Collectors.joining());
    }

    /** The table holds the ids below the count, once each, and all with one name. */
    void assertRows(int count, String name) throws IOException {
        assertThat(penstock.rows("SELECT name, COUNT(*), COUNT(DISTINCT id), MIN(id), MAX(id) FROM t GROUP BY name"))
                .containsExactly("%s %d %d 0 %d".formatted(name, count, count, count - 1));
    }

    List<Path> segmentFiles() throws IOException {
        try (Stream<Path> all = Files.walk(penstock.path("data"))) {
            return all.filter(path -> path.toString().endsWith(".arrow")).toList();
        }
    }
}
