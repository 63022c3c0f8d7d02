package dev.penstock.service.scenarios;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BackPressureTest extends ScenarioTest {
    @Test
    void aLongQueueSlowsIntakeWithoutStoppingItAndTheStatusSaysSo() throws IOException {
        start("max-queued-files: 2\n" + pipeWith() + "listeners:\n" + queue.listener());
        S3Relay.Hold hold = s3.holdNextDownload("in/0.csv");
        arrive("in/0.csv", "0,a");
        hold.awaitReached();
        arrive("in/1.csv", "1,a");
        arrive("in/2.csv", "2,a");
        penstock.awaitMetric("penstock_pipe_slowed" + P, 1);
        assertThat(penstock.rows("SHOW PIPE STATUS", "state", "reason").get(0))
                .startsWith("RUNNING")
                .contains("max-queued-files");

        eventually(() -> {
            long before = System.nanoTime();
            queue.announce(bucket, "in/2.csv");
            queue.awaitAllAcknowledged();
            assertThat(Duration.ofNanos(System.nanoTime() - before)).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
        });

        hold.release();
        penstock.awaitIds(0, 1, 2);
        penstock.awaitMetric("penstock_pipe_slowed" + P, 0);
    }

    @Test
    void loadsThatWaitForMemorySaySoAndAllFinish() throws IOException {
        int pipes = 5;
        List<S3Relay.Hold> holds = new ArrayList<>();
        StringBuilder config =
                new StringBuilder("memory: 512m\n" + setup(bucket.stage("in/", s3.endpoint())) + "pipes:\n");
        for (int pipe = 0; pipe < pipes; pipe++) {
            String key = "in/" + pipe + ".csv";
            bucket.put(key, rows(pipe * MANY_ROWS, (pipe + 1) * MANY_ROWS, "a long enough name"));
            holds.add(s3.holdNextDownload(key));
            config.append("  p%d: {copy: COPY INTO t FROM @s/%d, backfill: true}\n".formatted(pipe, pipe));
        }
        penstock.start(config.toString());

        eventually(() -> assertThat(penstock.rows("SHOW PIPE STATUS", "state", "reason"))
                .allMatch(line -> line.startsWith("RUNNING Loads are waiting for memory")));

        holds.forEach(S3Relay.Hold::release);
        eventually(() -> assertRows(pipes * MANY_ROWS, "a long enough name"));
    }
}
