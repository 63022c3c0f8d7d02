package dev.penstock.service.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.DaemonTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChoreTest extends DaemonTest {
    @Test
    void lastingTroubleIsLoggedOnceAndSoIsItsEnd(@TempDir Path folder) throws IOException {
        Path needed = folder.resolve("needed");
        Chore chore = new Chore("reading", Duration.ZERO, () -> Files.readString(needed));
        penstock.start("");
        chore.run();
        chore.run();
        assertThat(chore.isFailing()).isTrue();

        Files.createFile(needed);
        chore.run();
        chore.run();
        assertThat(chore.isFailing()).isFalse();
        assertThat(penstock.log())
                .containsOnlyOnce("Upkeep of reading fails")
                .containsOnlyOnce("Upkeep of reading works again");
    }
}
