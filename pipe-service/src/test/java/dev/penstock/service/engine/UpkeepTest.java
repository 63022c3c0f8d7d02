package dev.penstock.service.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.service.fixture.Penstock;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UpkeepTest extends DaemonTest {

    @BeforeEach
    void loadTenSegments() throws IOException {
        penstock.start(setup(FOLDER));
        penstock.rows("INSERT INTO t VALUES (0, 'inserted')");
        for (int id = 1; id < 10; id++) {
            penstock.land(id + ".csv", id + ",loaded\n");
            penstock.rows("COPY INTO t FROM @s");
        }
    }

    @Test
    void segmentsAreMergedInTheBackgroundAndRowsKeepTheirOrderAndFiles() throws IOException {
        List<String> rows = penstock.rows("SELECT *, METADATA$FILENAME FROM t");

        penstock.start();

        Penstock.eventually(() ->
                assertThat(penstock.rows("SHOW SEGMENTS IN TABLE t", "rows")).containsExactly("10"));
        assertThat(penstock.rows("SELECT *, METADATA$FILENAME FROM t")).isEqualTo(rows);
        penstock.awaitMetric("penstock_memory_reserved_bytes", 0);
    }
}
