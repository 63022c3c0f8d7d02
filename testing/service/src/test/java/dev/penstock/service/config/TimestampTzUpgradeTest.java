package dev.penstock.service.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.service.fixture.Penstock;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Release be39906 stored a TIMESTAMP_TZ as a TIMESTAMP_LTZ, so a config's column can differ from the stored one. */
class TimestampTzUpgradeTest extends DaemonTest {
    private static final String INSERT = "INSERT INTO t (id, at) VALUES (%d, '2024-01-01 23:30:00 -08:00')";
    private static final String ROWS =
            "SELECT at::VARCHAR, added::VARCHAR FROM t WHERE at = '2024-01-02 07:30Z' AND added = '2020-01-01 00:00Z' ORDER BY id";

    @Test
    void theColumnChangesInPlaceAndKeepsOffsetsThroughACompactionAndARestart() throws IOException {
        penstock.start("setup: CREATE TABLE t (id INT, at TIMESTAMP_LTZ)\n");
        penstock.rows(INSERT.formatted(0));
        penstock.start(config("TIMESTAMP_LTZ"));

        penstock.start(config("TIMESTAMP_TZ"));

        assertThat(penstock.rows("DESC TABLE t", "type")).endsWith("TIMESTAMP_TZ(6)", "TIMESTAMP_TZ(6)");
        assertThat(penstock.rows(ROWS)).containsExactly("2024-01-02 07:30:00.000 +0000 2020-01-01 00:00:00.000 +0000");
        for (int id = 1; id < 10; id++) {
            penstock.rows(INSERT.formatted(id));
        }
        List<String> rows = penstock.rows(ROWS);
        assertThat(rows.subList(1, 10)).containsOnly("2024-01-01 23:30:00.000 -0800 2020-01-01 09:00:00.000 +0900");

        penstock.start();

        Penstock.eventually(() ->
                assertThat(penstock.rows("SHOW SEGMENTS IN TABLE t", "rows")).containsExactly("10"));
        assertThat(penstock.rows(ROWS)).isEqualTo(rows);
        assertThatThrownBy(() -> penstock.start(config("TIMESTAMP_LTZ")))
                .hasMessageContaining("AT would go from TIMESTAMP_TZ(6) to TIMESTAMP_LTZ(6)");
    }

    private static String config(String type) {
        return "setup: CREATE TABLE t (id INT, at " + type + ", added " + type + " DEFAULT '2020-01-01 09:00+09:00')\n";
    }
}
