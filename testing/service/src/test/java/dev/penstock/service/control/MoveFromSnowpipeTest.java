package dev.penstock.service.control;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Bucket;
import dev.penstock.service.fixture.Command;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.service.fixture.EventQueue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Follows docs/how-to/move-from-snowpipe.md, running its SQL as it stands there, while files keep arriving. */
class MoveFromSnowpipeTest extends DaemonTest {
    private static final Pattern PENSTOCK_STEPS = Pattern.compile("(?s)```sql\n(-- In Penstock.*?)```");

    private final Bucket bucket = new Bucket();
    private final EventQueue queue = new EventQueue();

    @Test
    void everyFileEndsInExactlyOneOfTheTwoSystems() throws IOException {
        StringBuilder history = new StringBuilder("URL\n");
        arrive(0, "before the history begins");
        bucket.letFilesAge();
        Instant historyBegins = Instant.now();
        bucket.letFilesAge();
        IntStream.range(1, 150).forEach(id -> history.append(arrive(id, "loaded, by \"Snowpipe\"")));
        arrive(150, "missed by Snowpipe");
        bucket.letFilesAge();
        penstock.start(setup(bucket.stage()) + """
                pipes:
                  trips: {copy: COPY INTO t FROM @s/trips/, start-paused: true}
                listeners:
                """ + queue.listener());
        history.append(arrive(151, "heard of by both"));
        arrive(152, "after Snowpipe was paused");
        queue.awaitAllAcknowledged();

        String steps = PENSTOCK_STEPS
                .matcher(Files.readString(Path.of("../../docs/how-to/move-from-snowpipe.md")))
                .results()
                .map(block -> block.group(1))
                .collect(Collectors.joining())
                .replace(
                        "/tmp/loaded.csv",
                        penstock.write("loaded.csv", history.toString()).toString())
                .replace("2025-06-01T00:00:00Z", historyBegins.toString());
        Command run = penstock.cli("-f", penstock.write("steps.sql", steps).toString());
        arrive(153, "afterwards");

        assertThat(run.status()).as(run.err()).isZero();
        penstock.awaitIds(150, 152, 153);
        queue.awaitAllAcknowledged();
        eventually(() -> assertThat(penstock.rows("SHOW PIPE STATUS", "state", "waiting", "older"))
                .containsExactly("RUNNING 0 0"));
        assertThat(penstock.ids()).containsExactly(150, 152, 153);
        assertThat(penstock.rows("SHOW LOADS", "status"))
                .filteredOn("SKIPPED"::equals)
                .hasSize(151);
    }

    /** Gives the file's line in an export of the history. */
    private String arrive(int id, String name) {
        String key = "trips/" + id + " " + name + ".csv";
        bucket.put(key, id + ",x");
        if (id > 150) {
            queue.announce(bucket, key);
        }
        return "\"s3://" + bucket.name + "/" + key.replace("\"", "\"\"") + "\"\n";
    }
}
