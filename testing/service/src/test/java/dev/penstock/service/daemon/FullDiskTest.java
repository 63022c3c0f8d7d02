package dev.penstock.service.daemon;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Bucket;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.service.fixture.EventQueue;
import java.io.IOException;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A limit on the size of the daemon's files makes the kernel refuse its writes, SQLite's too, as a full disk does. */
@EnabledOnOs(OS.LINUX)
class FullDiskTest extends DaemonTest {
    private final Bucket bucket = new Bucket();
    private final EventQueue queue = new EventQueue();

    @Test
    void nothingAcknowledgedIsLostAndLoadingGoesOnOnceThereIsRoom() throws Exception {
        penstock.configure(pipe(bucket.stage(), "sweep-every: off") + "listeners:\n" + queue.listener());
        try (PenstockProcess daemon = PenstockProcess.serve(penstock)) {
            daemon.awaitListening();
            arrive(0, "0,a");
            penstock.awaitIds(0);

            // Room for the catalog's log, and none for this file's segment.
            limitFiles(daemon, "2000000");
            Random random = new Random(1);
            arrive(
                    1,
                    Stream.generate(() -> "1," + Long.toHexString(random.nextLong()) + "\n")
                            .limit(300_000)
                            .collect(Collectors.joining()));
            queue.awaitAllAcknowledged();
            eventually(() -> assertThat(penstock.rows("SHOW PIPE STATUS", "state", "waiting"))
                    .containsExactly("STALLED_EXECUTION_ERROR 1"));

            // Now none for the catalog either.
            limitFiles(daemon, "20000");
            arrive(2, "2,c");
            penstock.awaitMetric("penstock_listener_up{listener='queue'}", 0);
            assertThat(penstock.ids()).containsExactly(0);

            limitFiles(daemon, "unlimited");
            eventually(() -> assertThat(penstock.rows("SELECT id, COUNT(*) FROM t GROUP BY id ORDER BY id"))
                    .containsExactly("0 1", "1 300000", "2 1"));
            penstock.awaitLoads("0.csv LOADED", "1.csv LOADED", "2.csv LOADED");
            eventually(() -> assertThat(penstock.rows("SHOW PIPE STATUS", "state", "reason"))
                    .containsExactly("RUNNING null"));
        }
    }

    private void arrive(int number, String content) {
        bucket.put(number + ".csv", content);
        queue.announce(bucket, number + ".csv");
    }

    private static void limitFiles(PenstockProcess daemon, String bytes) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("prlimit", "--pid", String.valueOf(daemon.pid()), "--fsize=" + bytes + ":")
                        .start()
                        .waitFor())
                .isZero();
    }
}
