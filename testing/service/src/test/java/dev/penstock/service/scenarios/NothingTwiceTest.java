package dev.penstock.service.scenarios;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Command;
import dev.penstock.service.fixture.Envelope;
import dev.penstock.service.fixture.EventTopic;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NothingTwiceTest extends ScenarioTest {
    @Test
    void anEventThatComesFiveTimesBySqsAndKafkaGivesOneLoad() throws IOException {
        EventTopic topic = new EventTopic();
        start(pipeWith() + "listeners:\n" + queue.listener() + topic.listener());
        bucket.put(KEY, "1,a");
        S3Relay.Hold download = s3.holdNextDownload(KEY);
        Runnable announceByBoth = () -> {
            topic.send(Envelope.MINIO.announcing(bucket, KEY));
            queue.announce(bucket, KEY);
        };

        announceByBoth.run();
        download.awaitReached();
        announceByBoth.run();
        awaitEvents("topic", "queued", 2);
        awaitEvents("queue", "queued", 2);
        download.release();
        penstock.awaitIds(1);
        queue.announce(bucket, KEY);

        awaitIdle();
        penstock.awaitLoads("a.csv LOADED");
        assertThat(penstock.ids()).containsExactly(1);
    }

    @Test
    void aFileOfSeveralBatchesWithABadLastRowLeavesNoRowThenOrAfterARetry() throws IOException {
        startListening();

        arrive(KEY, rows(0, MANY_ROWS, "a name that is long enough to make the file three slices long") + "last,row");
        penstock.awaitLoads("a.csv LOAD_FAILED");
        assertThat(penstock.rows("SHOW LOADS", "error"))
                .singleElement()
                .asString()
                .contains("Line " + (MANY_ROWS + 1));
        assertThat(penstock.ids()).isEmpty();

        penstock.rows("ALTER PIPE p RETRY");
        penstock.awaitLoads("a.csv LOAD_FAILED", "a.csv LOAD_FAILED");

        assertThat(penstock.ids()).isEmpty();
        assertThat(segmentFiles()).isEmpty();
    }

    @Test
    void pipesAndCopiesThatReadOneFileAtOnceLoadItOnceIntoEachTable() throws IOException {
        start(setup(bucket.stage("in/", s3.endpoint())) + """
                  CREATE TABLE u (id INT, name VARCHAR);
                pipes:
                  p: {copy: COPY INTO t FROM @s}
                  q: {copy: COPY INTO t FROM @s/a}
                  r: {copy: COPY INTO u FROM @s}
                listeners:
                """ + queue.listener());
        Phaser readers = new Phaser(5);
        s3.on("GET", KEY, (request, server) -> {
            readers.arriveAndAwaitAdvance();
            readers.forceTermination();
            return server.get();
        });

        arrive(KEY, "1,a");
        List<CompletableFuture<List<String>>> copies = Stream.of("t", "u")
                .map(table -> CompletableFuture.supplyAsync(
                        () -> Uncheck.get(() -> penstock.rows("COPY INTO " + table + " FROM @s")),
                        task -> new Thread(task).start()))
                .toList();
        copies.forEach(CompletableFuture::join);

        eventually(() -> assertThat(penstock.rows("SHOW LOADS", "table", "status"))
                .containsExactlyInAnyOrder("MAIN.PUBLIC.T LOADED", "MAIN.PUBLIC.U LOADED"));
        assertThat(penstock.rows("SELECT id FROM t UNION ALL SELECT -id FROM u"))
                .containsExactlyInAnyOrder("1", "-1");
        assertThat(segmentFiles()).hasSize(2);
    }

    @Test
    void aNewVersionThatCommitsWhileTheOldIsBeingReadIsAllThatLoads() throws IOException {
        startListening("on-file-change: replace");
        S3Relay.Hold old = s3.holdNextDownload(KEY);
        arrive(KEY, "1,old");
        old.awaitReached();

        bucket.put(KEY, "2,new");
        penstock.rows("COPY INTO t FROM @s");
        old.release();

        penstock.awaitLoads("a.csv LOADED");
        assertThat(penstock.ids()).containsExactly(2);
    }

    @Test
    void contentThatChangesBackWhileItsReplacementIsBeingReadEndsAsItBegan() throws IOException {
        startListening("on-file-change: replace");
        arrive(KEY, "1,first");
        penstock.awaitLoads("a.csv LOADED");
        S3Relay.Hold second = s3.holdNextDownload(KEY);
        arrive(KEY, "2,b");
        second.awaitReached();

        arrive(KEY, "1,first");
        queue.awaitAllAcknowledged();
        second.release();

        penstock.awaitLoads("a.csv REPLACED", "a.csv REPLACED", "a.csv LOADED");
        assertThat(penstock.ids()).containsExactly(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"TRUNCATE TABLE t", "DROP TABLE t; CREATE TABLE t (id INT, name VARCHAR)"})
    void anEmptiedTableGetsNoOldFileBackFromASweep(String statements) throws IOException {
        penstock.land("a.csv", "1,a");
        penstock.land("b.csv", "2,b");
        penstock.start(pipe(FOLDER, "backfill: true"));
        penstock.awaitIds(1, 2);

        assertThat(penstock.cli("-q", statements).status()).isZero();
        penstock.stop();
        penstock.land("b.csv", "2,b");
        penstock.land("proof-of-the-sweep.csv", "3,c");
        penstock.start();

        penstock.awaitLoads("a.csv LOADED", "b.csv LOADED", "proof-of-the-sweep.csv LOADED");
        assertThat(penstock.ids()).containsExactly(3);
    }

    @Test
    void aFileThatIsWrittenAgainJustBeforeItsPurgeStaysAndLoads() throws IOException {
        penstock.start(setup(bucket.stage("in/", s3.endpoint())));
        bucket.put(KEY, "1,a");
        s3.once("DELETE", KEY, (request, server) -> {
            bucket.put(KEY, "2,b");
            return server.get();
        });

        assertThat(penstock.cli("-q", "COPY INTO t FROM @s PURGE = TRUE").err())
                .contains("a.csv was not purged: it has changed");
        penstock.rows("COPY INTO t FROM @s PURGE = TRUE");

        assertThat(penstock.ids()).containsExactly(1, 2);
        assertThat(penstock.rows("LIST @s")).isEmpty();
    }

    @Test
    void onAServerThatIgnoresConditionsPurgeDeletesOnlyFilesThatAreWrittenOnce() throws IOException {
        penstock.start(setup(bucket.stage("in/", s3.endpoint())));
        s3.on("DELETE", S3Relay.ANY_KEY, (request, server) -> {
            delete(request.key());
            return S3Relay.Answer.error(204, "").withBody("");
        });
        bucket.put(KEY, "1,a");
        assertThat(penstock.cli("-q", "COPY INTO t FROM @s PURGE = TRUE").err())
                .contains("no conditional delete", "WRITE_ONCE = TRUE");
        bucket.put("in/b.csv", "2,b");
        penstock.rows("COPY INTO t FROM @s PURGE = TRUE WRITE_ONCE = TRUE");

        assertThat(penstock.rows("LIST @s", "name")).singleElement().asString().endsWith(KEY);
    }

    @Test
    void aDeniedPurgeIsShownAndItsFileStaysLoadedOnce() throws IOException {
        penstock.start(setup(bucket.stage("in/", s3.endpoint())));
        bucket.put(KEY, "1,a");
        bucket.put("in/b.csv", "2,b");
        s3.on("DELETE", KEY, (request, server) -> S3Relay.Answer.error(403, "AccessDenied"));

        Command copy = penstock.cli("-q", "COPY INTO t FROM @s PURGE = TRUE");
        penstock.rows("COPY INTO t FROM @s PURGE = TRUE");

        assertThat(copy.status()).isZero();
        assertThat(copy.err()).contains("a.csv was not purged", "AccessDenied", "s3:DeleteObject");
        assertThat(penstock.rows("LIST @s", "name")).singleElement().asString().endsWith(KEY);
        penstock.awaitLoads("a.csv LOADED", "b.csv LOADED");
        assertThat(penstock.ids()).containsExactly(1, 2);
    }
}
