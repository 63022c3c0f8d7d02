package dev.penstock.service.pipes;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Bucket;
import dev.penstock.service.fixture.DaemonTest;
import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SweepTest extends DaemonTest {
    @Test
    void olderFilesWaitUntilBackfillIsSet() throws IOException {
        penstock.land("old.csv", "1,a");
        startAndLeaveOneFile(pipe(FOLDER));
        penstock.stop();
        penstock.land("new.csv", "2,b");
        penstock.start();
        penstock.awaitLoads("new.csv LOADED");

        penstock.start(pipe(FOLDER, "backfill: true"));

        penstock.awaitLoads("old.csv LOADED", "new.csv LOADED");
    }

    @Test
    void filesThatCameWhileTheDaemonWasDownLoadWhateverTheirDate() throws IOException {
        penstock.land("old.csv", "1,a");
        startAndLeaveOneFile(pipe(FOLDER, "sweep-every: off"));
        penstock.stop();
        penstock.land("last-year.csv", "2,b");
        penstock.write("landing/today.csv", "3,c");
        penstock.write("landing/unfinished.tmp", "4,d");

        penstock.start();

        penstock.awaitLoads("last-year.csv LOADED", "today.csv LOADED");
    }

    @Test
    void anEditLoadsNothingAgainAndLeavesNoGap() throws IOException {
        penstock.land("a.csv", "1,a");
        penstock.land("newly-covered.txt", "9,z");
        penstock.start(pipe(FOLDER, "pattern: '.*csv'", "backfill: true"));
        penstock.awaitIds(1);
        penstock.stop();
        penstock.land("between.csv", "2,b");

        startAndLeaveOneFile(pipe(FOLDER, "pattern: '.*(csv|txt)'"));

        penstock.awaitLoads("a.csv LOADED", "between.csv LOADED");
        assertThat(penstock.ids()).containsExactly(1, 2);
    }

    @Test
    void aFileWithNoEventIsFoundByALaterSweep() throws IOException {
        Bucket bucket = new Bucket();
        bucket.put("a.csv", "1,a");
        penstock.start(pipe(bucket.stage(), "backfill: true", "sweep-every: 100ms"));
        penstock.awaitIds(1);

        bucket.put("b.csv", "2,b");

        penstock.awaitLoads("a.csv LOADED", "b.csv LOADED");
        assertThat(penstock.metric("penstock_sweep_found_files_total" + P)).isGreaterThanOrEqualTo(2);
    }

    @Test
    void aReplacedTableStaysEmptyUntilACopy() throws IOException {
        penstock.land("a.csv", "1,a");
        penstock.start(pipe(FOLDER, "backfill: true"));
        penstock.awaitIds(1);
        penstock.rows("CREATE OR REPLACE TABLE t (id INT, name VARCHAR)");
        penstock.stop();
        penstock.land("a.csv", "1,a");
        penstock.land("b.csv", "2,b");

        penstock.start();

        penstock.awaitLoads("a.csv LOADED", "b.csv LOADED");
        assertThat(penstock.ids()).containsExactly(2);
        penstock.rows("COPY INTO t FROM @s");
        assertThat(penstock.ids()).containsExactly(1, 2);
    }

    @Test
    void manyFilesShareFewSegments() throws IOException {
        for (int file = 0; file < 1200; file++) {
            penstock.land(file + ".csv", file + ",x");
        }

        penstock.start(pipe(FOLDER, "backfill: true"));

        penstock.awaitIds(IntStream.range(0, 1200).boxed().toArray(Integer[]::new));
        assertThat(penstock.rows("SHOW SEGMENTS IN TABLE t")).hasSizeBetween(2, 4);
    }

    @Test
    void aPipeThatNoLongerCompilesSaysWhyAndCatchesUpOnceItDoes() throws IOException {
        penstock.land("old.csv", "1,a");
        startAndLeaveOneFile(pipe(FOLDER).replace("INTO t", "INTO t (id, name)"));
        penstock.rows("CREATE OR REPLACE TABLE t (id INT)");
        penstock.land("new.csv", "2,b");
        penstock.awaitMetric("penstock_pipe_stalled" + P, 1);
        assertThat(penstock.sql("SHOW LOADS").body()).contains("is held up", "NAME");

        penstock.rows("CREATE OR REPLACE TABLE t (id INT, name VARCHAR)");

        penstock.awaitIds(2);
        penstock.awaitMetric("penstock_pipe_stalled" + P, 0);
    }

    private void startAndLeaveOneFile(String yaml) throws IOException {
        penstock.start(yaml);
        eventually(() -> assertThat(penstock.log()).contains("leaves 1 file that it found already there"));
    }
}
