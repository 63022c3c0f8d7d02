package dev.penstock.service.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class SharedListingTest extends ScenarioTest {
    @Test
    void pipesUnderOneLocationShareItsListingAndTakeOnlyTheirOwnFiles() throws IOException {
        bucket.put("in/a/1.csv", "1,a");
        bucket.put("in/a/deep/2.csv", "2,a");
        bucket.put("in/b/3.csv", "3,b");
        start(setup(bucket.stage("in/", s3.endpoint())) + """
                pipes:
                  deep: {copy: COPY INTO t FROM @s/a/deep/, backfill: true}
                  top: {copy: COPY INTO t FROM @s/a/, backfill: true, pattern: '[^/]*'}
                  apart: {copy: COPY INTO t FROM @s/b/, backfill: true}
                """);

        penstock.awaitIds(1, 2, 3);

        assertThat(penstock.rows("SHOW LOADS", "pipe"))
                .containsExactlyInAnyOrder("MAIN.PUBLIC.DEEP", "MAIN.PUBLIC.TOP", "MAIN.PUBLIC.APART");
        assertThat(s3.downloadsOf(S3Relay.LISTING)).hasSize(2);
    }
}
