package dev.penstock.service.scenarios;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.testservers.FaultyProxy;
import dev.penstock.testservers.S3Server;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BackPressureTest extends ScenarioTest {
    /** A load that waits for its warehouse keeps its place, whereas one that waits for its stage gives way to others. */
    @AutoClose
    private final FaultyProxy warehouse = bucket.proxy();

    private String warehouseSetting() {
        return "warehouse: {url: 's3://%s/lake', region: %s, endpoint: '%s'}\n"
                .formatted(bucket.name, S3Server.REGION, warehouse.endpoint());
    }

    private void holdWarehouse() {
        warehouse.delayRequests(Duration.ofHours(1));
    }

    private void releaseWarehouse() {
        warehouse.delayRequests(Duration.ZERO);
        warehouse.refuseConnections();
        warehouse.acceptConnections();
    }

    @Test
    void aLongQueueSlowsIntakeWithoutStoppingItAndTheStatusSaysSo() throws IOException {
        start("max-queued-files: 2\n" + warehouseSetting() + pipeWith() + "listeners:\n" + queue.listener());
        holdWarehouse();
        arrive("in/0.csv", "0,a");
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

        releaseWarehouse();
        penstock.awaitIds(0, 1, 2);
        penstock.awaitMetric("penstock_pipe_slowed" + P, 0);
    }

    @Test
    void loadsThatWaitForMemorySaySoAndAllFinish() throws IOException {
        int pipes = 5;

        StringBuilder config = new StringBuilder("memory: 512m\n" + warehouseSetting() + setup(FOLDER) + "pipes:\n");
        for (int pipe = 0; pipe < pipes; pipe++) {
            penstock.land(pipe + ".csv", rows(pipe * MANY_ROWS, (pipe + 1) * MANY_ROWS, "a long enough name"));

            config.append("  p%d: {copy: COPY INTO t FROM @s/%d, backfill: true, start-paused: true}\n"
                    .formatted(pipe, pipe));
        }
        penstock.start(config.toString());
        holdWarehouse();
        for (int pipe = 0; pipe < pipes; pipe++) {
            penstock.rows("ALTER PIPE p" + pipe + " RESUME");
        }

        eventually(() -> assertThat(penstock.rows("SHOW PIPE STATUS", "state", "reason"))
                .allMatch(line -> line.startsWith("RUNNING Loads are waiting for memory")));

        releaseWarehouse();
        eventually(() -> assertRows(pipes * MANY_ROWS, "a long enough name"));
    }
}
