package dev.penstock.service.control;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.penstock.service.fixture.Bucket;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.service.fixture.EventQueue;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PipeStatusTest extends DaemonTest {
    private final Bucket bucket = new Bucket();
    private final EventQueue queue = new EventQueue();

    @Test
    void theStatusFunctionGivesSnowflakesFieldsAndOurs() throws IOException {
        start("");
        arrive("a.csv", "1,a");
        arrive("bad.csv", "x,a");
        penstock.awaitLoads("a.csv LOADED", "bad.csv LOAD_FAILED");
        penstock.rows("ALTER PIPE p PAUSE");
        arrive("b.csv", "2,b");
        queue.awaitAllAcknowledged();

        JsonNode status = new ObjectMapper()
                .readTree(penstock.rows("SELECT SYSTEM$PIPE_STATUS('p')").get(0));

        assertThat(Map.of(
                        "executionState",
                        "PAUSED",
                        "pendingFileCount",
                        "1",
                        "failedFileCount",
                        "1",
                        "notificationChannelName",
                        "queue",
                        "oldestPendingFilePath",
                        url("b.csv"),
                        "lastForwardedFilePath",
                        url("b.csv"),
                        "lastIngestedFilePath",
                        url("a.csv")))
                .allSatisfy((field, value) ->
                        assertThat(status.path(field).asText()).isEqualTo(value));
        assertThat(status.has("error")).isFalse();
        assertThat(penstock.rows("SELECT PARSE_JSON(SYSTEM$PIPE_STATUS('main.public.p')):pendingFileCount::INT + 1"))
                .containsExactly("2");
        assertThat(penstock.sql("SELECT SYSTEM$PIPE_STATUS('q')").message()).contains("does not exist");
    }

    @ParameterizedTest
    @CsvSource({"TABLE t, STOPPED_MISSING_TABLE", "STAGE s, STOPPED_STAGE_DROPPED"})
    void aPipeThatLacksAnObjectSaysWhichAndKeepsItsEvents(String object, String state) throws IOException {
        start("");
        penstock.rows("DROP " + object);
        arrive("a.csv", "1,a");

        eventually(() -> assertThat(penstock.rows("SHOW PIPE STATUS LIKE 'p'", "state", "waiting"))
                .containsExactly(state + " 1"));
        assertThat(penstock.metric("penstock_pipe_stalled" + P)).isOne();
    }

    @Test
    void whileTheDiskIsShortNothingIsAcknowledgedOrLoaded() throws IOException {
        start("min-free-disk: 999999g\n");
        arrive("a.csv", "1,a");

        penstock.awaitMetric("penstock_listener_up{listener='queue'}", 0);
        assertThat(penstock.rows("SHOW PIPE STATUS", "state", "waiting", "reason"))
                .singleElement()
                .asString()
                .startsWith("STALLED_DISK_SHORT 0")
                .contains("min-free-disk");
        penstock.rows("ALTER PIPE p REFRESH");
        penstock.awaitLoads("a.csv QUEUED");

        start("");
        penstock.awaitIds(1);
        queue.awaitAllAcknowledged();
    }

    private void start(String settings) throws IOException {
        penstock.start(settings + pipe(bucket.stage(), "sweep-every: off") + "listeners:\n" + queue.listener());
    }

    private void arrive(String key, String content) {
        bucket.put(key, content);
        queue.announce(bucket, key);
    }

    private String url(String key) {
        return "s3://" + bucket.name + "/" + key;
    }
}
