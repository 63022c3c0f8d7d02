package dev.penstock.service.scenarios;

import static dev.penstock.service.fixture.Penstock.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Command;
import dev.penstock.service.fixture.DaemonTest;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class SlowWritersTest extends DaemonTest {
    private static final String PURGE = "COPY INTO t FROM @s PURGE = TRUE";
    private static final String ROWS = "SELECT * FROM t ORDER BY id";

    @Test
    void aPipeWaitsWithoutAlarmForAWriterThatPausesInsideARecord() throws IOException {
        penstock.start(pipe(FOLDER));
        try (OutputStream writer = Files.newOutputStream(penstock.path("landing/a.csv"))) {
            writer.write("1,a\n2,ha".getBytes(UTF_8));
            eventually(() -> assertThat(penstock.rows("SHOW LOADS", "status", "notes"))
                    .singleElement()
                    .asString()
                    .contains("QUEUED", "Still being written"));
            assertThat(penstock.ids()).isEmpty();
            assertThat(penstock.rows("SHOW PIPE STATUS", "state")).containsExactly("RUNNING");
            writer.write("lf".getBytes(UTF_8));
        }
        penstock.awaitLoads("a.csv LOADED");
        assertThat(penstock.rows(ROWS)).containsExactly("1 a", "2 half");
    }

    @Test
    void purgeLeavesAFileThatHasBeenOpenAndSilentForAYear() throws IOException {
        penstock.start(setup(FOLDER));
        penstock.land("a.csv", "1,a\n");
        penstock.land("b.csv", "2,b\n3,ha");
        penstock.land("c.csv", "4,closed");
        try (OutputStream a = Files.newOutputStream(penstock.path("landing/a.csv"), APPEND);
                OutputStream b = Files.newOutputStream(penstock.path("landing/b.csv"), APPEND)) {
            assertThat(penstock.cli("-q", PURGE).err())
                    .contains("a.csv was not purged", "Left for a later COPY: 1 file. Still being written");
            assertThat(penstock.ids()).containsExactly(1, 4);
            a.write("5,e\n".getBytes(UTF_8));
            b.write("lf\n".getBytes(UTF_8));
        }
        penstock.rows(PURGE + " WRITE_ONCE = TRUE");

        assertThat(penstock.rows(ROWS)).containsExactly("1 a", "2 b", "3 half", "4 closed", "5 e");
        assertThat(penstock.path("landing")).isEmptyDirectory();
    }

    @Test
    void purgeLeavesAFileWhoseWriterClosesItBetweenTwoParts() throws IOException {
        penstock.start(setup(FOLDER));
        Path file = penstock.write("landing/a.csv", "1,a\n2,ha");
        CompletableFuture<Command> copy = CompletableFuture.supplyAsync(() -> penstock.cli("-q", PURGE));
        penstock.awaitIds(1, 2);
        Files.writeString(file, "lf\n", APPEND);

        assertThat(copy.join().err()).contains("a.csv was not purged: it has changed");
        penstock.rows("COPY INTO t FROM @s");
        assertThat(penstock.rows(ROWS)).containsExactly("1 a", "2 half");
    }
}
