package dev.penstock.service.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.DaemonTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PeriodicJobTest extends DaemonTest {
    @Test
    void lastingTroubleIsLoggedOnceAndSoIsItsEnd(@TempDir Path folder) throws IOException {
        Path needed = folder.resolve("needed");
        PeriodicJob job = new PeriodicJob("reading", Duration.ZERO, () -> Files.readString(needed));
        penstock.start("");
        job.run();
        job.run();
        assertThat(job.isFailing()).isTrue();

        Files.createFile(needed);
        job.run();
        job.run();
        assertThat(job.isFailing()).isFalse();
        assertThat(penstock.log())
                .containsOnlyOnce("Upkeep of reading fails")
                .containsOnlyOnce("Upkeep of reading works again");
    }
}
