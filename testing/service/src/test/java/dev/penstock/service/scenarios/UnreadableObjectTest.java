package dev.penstock.service.scenarios;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UnreadableObjectTest extends ScenarioTest {
    @Test
    void anArchivedObjectFailsOnceHoweverOftenItIsListedAndASkipEndsItsAlert() throws IOException {
        bucket.put(KEY, "1,a");
        s3.on("GET", KEY, (request, server) -> S3Relay.Answer.error(403, "InvalidObjectState"));
        start(pipeWith("backfill: true", "sweep-every: 100ms"));
        penstock.awaitMetric("penstock_failed_files" + P, 1);
        assertThat(penstock.rows("ALTER PIPE p REFRESH")).isEmpty();

        penstock.rows("ALTER PIPE p SKIP");

        assertThat(penstock.rows("ALTER PIPE p REFRESH")).isEmpty();
        assertThat(penstock.metric("penstock_failed_files" + P)).isZero();
    }

    @Test
    void aDeniedObjectCanBeSkippedByName() throws IOException {
        bucket.put(KEY, "1,a");
        Stream.of("GET", "HEAD")
                .forEach(method -> s3.on(method, KEY, (request, server) -> S3Relay.Answer.error(403, "AccessDenied")));
        start(pipeWith("backfill: true"));
        eventually(() -> assertThat(penstock.rows("SHOW PIPE STATUS", "state")).containsExactly("STALLED_STAGE_ERROR"));

        assertThat(penstock.rows("ALTER PIPE p SKIP FILES = ('a.csv')")).containsExactly("a.csv SKIPPED");

        assertThat(penstock.rows("SHOW PIPE STATUS", "state", "waiting")).containsExactly("RUNNING 0");
    }
}
