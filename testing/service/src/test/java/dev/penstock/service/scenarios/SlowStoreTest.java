package dev.penstock.service.scenarios;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Envelope;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;

/** A store that trickles holds up only its own files, and those load once it recovers. */
class SlowStoreTest extends ScenarioTest {
    private static final String LONG_NAME = "a name that is long enough";
    private static final String NEIGHBOURS = """
              CREATE TABLE near (id INT, name VARCHAR);
              CREATE STAGE f URL = 'file://landing/';
            """;

    @Test
    void manySmallObjectsThatTrickleStopNoOtherFilePipeOrCopyAndShowInTheStatus() throws IOException {
        for (int id = 0; id < 80; id++) {
            bucket.put("in/" + id + ".csv", id + ",a");
            s3.trickle("in/" + id + ".csv", 0);
        }
        penstock.start(setup(bucket.stage("in/", s3.endpoint())) + NEIGHBOURS + """
                pipes:
                  p: {copy: COPY INTO t FROM @s, backfill: true}
                  q: {copy: COPY INTO near FROM @f/piped}
                listeners:
                """ + queue.listener());
        penstock.awaitMetric("penstock_pipe_stalled" + P, 1);
        assertThat(penstock.rows("SHOW PIPE STATUS LIKE 'P'", "state", "reason").get(0))
                .startsWith("STALLED_STAGE_ERROR A read from s3://");

        arrive("in/healthy.csv", "80,a");
        penstock.land("piped.csv", "1,a");
        penstock.land("copied.csv", "2,a");
        assertThat(penstock.rows("COPY INTO near FROM @f/copied", "status")).containsExactly("LOADED");
        eventually(() -> assertThat(penstock.rows("SELECT COUNT(*) FROM near")).containsExactly("2"));
        penstock.awaitIds(80);

        s3.endTrickles();
        eventually(() -> assertRows(81, "a"));
        penstock.awaitMetric("penstock_pipe_stalled" + P, 0);
    }

    @Test
    void largeObjectsThatTrickleGiveTheirMemoryToOtherLoadsAndStillLoadOnce() throws IOException {
        int pipes = 7;
        int rows = 170_000;
        StringBuilder config = new StringBuilder(
                "memory: 512m\n" + setup(bucket.stage("in/", s3.endpoint())) + NEIGHBOURS + "pipes:\n");
        for (int pipe = 0; pipe < pipes; pipe++) {
            bucket.put("in/" + pipe + ".csv", rows(pipe * rows, (pipe + 1) * rows, LONG_NAME));
            // Some stop before their first slice is full, and some after it has been written.
            s3.trickle("in/" + pipe + ".csv", pipe % 2 == 0 ? 1000 : 5 << 20);
            config.append("  p%d: {copy: COPY INTO t FROM @s/%d, backfill: true}\n".formatted(pipe, pipe));
        }
        penstock.start(config.toString());
        eventually(() -> assertThat(s3.downloadsOf("in/0.csv").size()
                        + s3.downloadsOf("in/6.csv").size())
                .isPositive());

        penstock.land("long-row.csv", "1," + "x".repeat(20 << 20) + "\n2,b\n");
        assertThat(penstock.rows("COPY INTO near FROM @f TRUNCATECOLUMNS = TRUE", "rows_loaded"))
                .containsExactly("2");
        assertThat(penstock.rows("DELETE FROM near WHERE id = 2")).containsExactly("1");
        assertThat(penstock.rows("SELECT COUNT(*) FROM t")).containsExactly("0");

        s3.endTrickles();
        eventually(() -> assertRows(pipes * rows, LONG_NAME));
    }

    @Test
    void queriesOnAFileThatTricklesGiveWayToOthersAndStillSeeEachRowOnce() throws IOException {
        int rows = 170_000;
        bucket.put(KEY, rows(0, rows, LONG_NAME));
        s3.trickle(KEY, 5 << 20);
        penstock.start("memory: 512m\n" + setup(bucket.stage("in/", s3.endpoint())) + NEIGHBOURS);
        List<CompletableFuture<List<String>>> slow = IntStream.range(0, 4)
                .mapToObj(query -> CompletableFuture.supplyAsync(
                        () -> Uncheck.get(() -> penstock.rows("SELECT COUNT(*), SUM($1::INT) FROM @s")),
                        work -> new Thread(work).start()))
                .toList();
        // More downloads than queries show that one was evicted, and has started again.
        eventually(() -> assertThat(s3.downloadsOf(KEY))
                .contains("bytes=0-" + (rows(0, rows, LONG_NAME).length() - 1)));

        penstock.land("near.csv", "1,a");
        assertThat(penstock.rows("SELECT $2 FROM @f")).containsExactly("a");

        s3.endTrickles();
        assertThat(slow)
                .allSatisfy(
                        query -> assertThat(query.join()).containsExactly(rows + " " + (long) rows * (rows - 1) / 2));
    }

    @Test
    void aDroppedPipeAndAStoppedDaemonDoNotWaitForATricklingRead() throws IOException {
        bucket.put(KEY, "1,a");
        s3.trickle(KEY, 0);
        penstock.start(setup(bucket.stage("in/", s3.endpoint())));
        String create = "CREATE PIPE p AUTO_INGEST = TRUE BACKFILL = TRUE AS COPY INTO t FROM @s";
        penstock.rows(create);
        eventually(() -> assertThat(s3.downloadsOf(KEY)).hasSize(1));
        penstock.rows("DROP PIPE p");
        penstock.awaitMetric("penstock_memory_reserved_bytes", 0);
        assertThat(s3.downloadsOf(KEY))
                .as("requests, of which a read left alone makes five")
                .hasSizeLessThan(3);

        penstock.rows(create);
        penstock.awaitMetric("penstock_pipe_stalled" + P, 1);
        int before = s3.downloadsOf(KEY).size();
        penstock.stop();
        assertThat(s3.downloadsOf(KEY)).hasSizeLessThan(before + 2);

        s3.endTrickles();
        penstock.start();
        penstock.awaitIds(1);
    }

    @Test
    void listingsThatTrickleHoldUpNoOtherPipesListing() throws IOException {
        s3.trickle(S3Relay.LISTING, 0);
        StringBuilder config = new StringBuilder(setup(bucket.stage("in/", s3.endpoint())) + NEIGHBOURS + "pipes:\n");
        for (int pipe = 0; pipe < 6; pipe++) {
            config.append("  p%d: {copy: COPY INTO t FROM @s/%d}\n".formatted(pipe, pipe));
        }
        penstock.land("near.csv", "1,a");
        penstock.start(config.toString());
        awaitListings(4);

        penstock.rows("CREATE PIPE q AUTO_INGEST = TRUE BACKFILL = TRUE AS COPY INTO near FROM @f");
        eventually(() -> assertThat(penstock.rows("SELECT id FROM near")).containsExactly("1"));
        assertThat(penstock.rows("SHOW PIPE STATUS", "reason")).noneMatch(reason -> reason.contains("Cannot read"));
    }

    @Test
    void aFailedFileThatIsAnnouncedAgainIsNotFetchedAgain() throws IOException {
        startListening();
        arrive(KEY, "x,y");
        penstock.awaitLoads("a.csv LOAD_FAILED");
        String etag = penstock.rows("LIST @s", "md5").get(0);
        int requests = s3.requests.size();
        for (int repeat = 2; repeat <= 6; repeat++) {
            queue.send(Envelope.S3.announcing(bucket, KEY).replace("\"size\"", "\"eTag\": \"" + etag + "\", \"size\""));
            awaitEvents("queue", "queued", repeat);
            penstock.awaitMetric("penstock_pending_files" + P, 0);
        }
        assertThat(s3.requests.subList(requests, s3.requests.size())).isEmpty();
    }
}
