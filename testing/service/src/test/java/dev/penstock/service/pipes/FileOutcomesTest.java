package dev.penstock.service.pipes;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.DaemonTest;
import java.io.IOException;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileOutcomesTest extends DaemonTest {
    @Test
    void aBadFileIsRecordedHoldsUpNoOtherAndLoadsOnceCorrected() throws IOException {
        penstock.land("a.csv", "1,a");
        penstock.land("bad.csv", "2,b\nthree,c");
        penstock.land("c.csv", "4,d");
        startSweepingOften();

        penstock.awaitLoads("a.csv LOADED", "bad.csv LOAD_FAILED", "c.csv LOADED");
        assertThat(penstock.ids()).containsExactly(1, 4);
        assertThat(penstock.rows("SHOW LOADS", "error"))
                .anySatisfy(error -> assertThat(error).contains("Line 2", "\"T\"[\"ID\":1]", "'three'"));
        eventually(() -> assertThat(penstock.log())
                .contains("2 files LOADED, 1 file LOAD_FAILED; 2 rows", "bad.csv LOAD_FAILED. Line 2"));
        assertThat(penstock.metric("penstock_failed_files" + P)).isOne();

        penstock.land("bad.csv", "2,b\n3,c");

        penstock.awaitIds(1, 2, 3, 4);
        assertThat(penstock.metric("penstock_failed_files" + P)).isZero();
    }

    @ParameterizedTest(name = "{0}, then {1}")
    @CsvSource(delimiter = '|', textBlock = """
            hold    | 2,b     | LOADED   | HELD   | [1]
            append  | 2,b     | LOADED   | LOADED | [1, 2]
            replace | 2,b     | REPLACED | LOADED | [2]
            hold    | 1,a;2,b | LOADED   | LOADED | [1, 2]
            append  | 1,a;2,b | LOADED   | LOADED | [1, 2]
            """)
    void aChangedFileFollowsThePipesRuleUnlessItOnlyGrew(
            String rule, String content, String first, String second, String ids) throws IOException {
        penstock.land("a.csv", "1,a\n");
        startSweepingOften("on-file-change: " + rule);
        penstock.awaitIds(1);

        penstock.land("a.csv", content.replace(';', '\n'));

        penstock.awaitLoads("a.csv " + first, "a.csv " + second);
        assertThat(penstock.ids()).hasToString(ids);
    }

    @Test
    void aHeldFileLoadsOnceThePipeIsToldWhatToDo() throws IOException {
        penstock.land("a.csv", "1,a");
        startSweepingOften();
        penstock.awaitIds(1);
        penstock.land("a.csv", "2,b");
        penstock.awaitMetric("penstock_held_files" + P, 1);

        startSweepingOften("on-file-change: replace");

        penstock.awaitIds(2);
        assertThat(penstock.metric("penstock_held_files" + P)).isZero();
    }

    @Test
    void twoPipesAndACopyLoadEachFileOnce() throws IOException {
        for (int file = 0; file < 200; file++) {
            penstock.land(file + ".csv", file + ",x");
        }
        penstock.start(pipe(FOLDER, "backfill: true") + "  q: {copy: COPY INTO t FROM @s, backfill: true}");

        penstock.rows("COPY INTO t FROM @s");

        penstock.awaitLoads(
                IntStream.range(0, 200).mapToObj(file -> file + ".csv LOADED").toArray(String[]::new));
        assertThat(penstock.ids()).isEqualTo(IntStream.range(0, 200).boxed().toList());
        assertThat(penstock.log()).contains("shares its table and location");
    }

    @Test
    void metricsTellWhatHappened() throws IOException {
        penstock.land("good.csv", "1,a\n2,b\n");
        penstock.land("partly.csv", "3,c\nx,d\n");
        penstock.start(pipe(FOLDER, "backfill: true").replace("@s", "@s ON_ERROR = CONTINUE"));
        penstock.awaitIds(1, 2, 3);
        penstock.land("later.csv", "4,e\n");

        penstock.awaitMetric("penstock_batch_files_sum", 3);
        assertThat(Map.ofEntries(
                        Map.entry("penstock_files_total{pipe='MAIN.PUBLIC.P',status='LOADED'}", 2),
                        Map.entry("penstock_files_total{pipe='MAIN.PUBLIC.P',status='PARTIALLY_LOADED'}", 1),
                        Map.entry("penstock_files_total{pipe='MAIN.PUBLIC.P',status='LOAD_FAILED'}", 0),
                        Map.entry("penstock_events_total{listener='folders',outcome='queued'}", 1),
                        Map.entry("penstock_rows_loaded_total" + P, 4),
                        Map.entry("penstock_rows_rejected_total" + P, 1),
                        Map.entry("penstock_read_bytes_total" + P, 20),
                        Map.entry("penstock_pending_files" + P, 0),
                        Map.entry("penstock_oldest_pending_seconds" + P, 0),
                        Map.entry("penstock_failed_files" + P, 0),
                        Map.entry("penstock_held_files" + P, 0),
                        Map.entry("penstock_ingest_lag_seconds_count" + P, 3),
                        Map.entry("penstock_ingest_lag_seconds_bucket{pipe='MAIN.PUBLIC.P',le='60.0'}", 3),
                        Map.entry("penstock_sweep_found_files_total" + P, 2),
                        Map.entry("penstock_commit_seconds_count", 2),
                        Map.entry("penstock_segments{table='MAIN.PUBLIC.T'}", 2),
                        Map.entry("penstock_memory_reserved_bytes", 0)))
                .allSatisfy(penstock::awaitMetric);
    }

    private void startSweepingOften(String... settings) throws IOException {
        penstock.start(pipe(FOLDER, settings) + "    backfill: true\n    sweep-every: 100ms");
    }
}
