package dev.penstock.service.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.service.fixture.Penstock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MaintenanceTest extends DaemonTest {

    /** One fewer than compaction merges. */
    @BeforeEach
    void loadNineSegments() throws IOException {
        penstock.start(setup(FOLDER));
        for (int id = 1; id < 10; id++) {
            penstock.land(id + ".csv", id + ",loaded\n");
            penstock.rows("COPY INTO t FROM @s");
        }
    }

    @Test
    void segmentsAreMergedInTheBackgroundAndRowsKeepTheirOrderAndFiles() throws IOException {
        List<String> rows = new ArrayList<>(penstock.rows("SELECT *, METADATA$FILENAME FROM t"));
        rows.add("10 inserted null");

        insertAndRestart();

        Penstock.eventually(() ->
                assertThat(penstock.rows("SHOW SEGMENTS IN TABLE t", "rows")).containsExactly("10"));
        assertThat(penstock.rows("SELECT *, METADATA$FILENAME FROM t")).isEqualTo(rows);

        penstock.awaitMetric("penstock_memory_reserved_bytes", 0);
    }

    @Test
    void aMergeThatFailsIsShownAndLoadsGoOn() throws IOException {
        String lost = penstock.rows("SHOW SEGMENTS IN TABLE t", "path").get(3);
        Files.delete(Path.of(lost));

        insertAndRestart();

        penstock.awaitMetric("penstock_upkeep_failing{task='compaction'}", 1);
        assertThat(penstock.log())
                .containsOnlyOnce("Upkeep of compaction fails")
                .contains(lost);
        assertThat(penstock.rows("INSERT INTO t VALUES (11, 'more')")).containsExactly("1");
    }

    @Test
    void whatACrashLeftIsRemovedAfterTheNextStartAndOtherFilesStay() throws IOException {
        Path segment = Path.of(penstock.rows("SHOW SEGMENTS IN TABLE t", "path").get(0));
        penstock.stop();
        Path orphan = Files.copy(segment, segment.resolveSibling("1-5.arrow"));
        Path unfinished = penstock.write("data/.123.tmp", "");
        Path foreign = penstock.write("data/.mine.tmp", "");

        penstock.start();

        penstock.awaitMetric("penstock_orphans_removed_total", 1);
        assertThat(List.of(orphan, unfinished)).noneMatch(Files::exists);
        assertThat(foreign).exists();
    }

    /** A start brings the next round forward. */
    private void insertAndRestart() throws IOException {
        penstock.rows("INSERT INTO t VALUES (10, 'inserted')");
        penstock.start();
    }
}
