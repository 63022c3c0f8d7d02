package dev.penstock.service.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Command;
import dev.penstock.service.fixture.DaemonTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Goes on using a store that release be39906 wrote. */
class UpgradeTest extends DaemonTest {
    private static final Path STORE = Path.of("../../arrow-store/src/test/resources/released/be39906.zip");

    @BeforeEach
    void unpack() throws IOException {
        try (ZipFile zip = new ZipFile(STORE.toFile())) {
            for (ZipEntry entry :
                    zip.stream().filter(entry -> !entry.isDirectory()).toList()) {
                FileUtils.copyInputStreamToFile(
                        zip.getInputStream(entry),
                        penstock.path("data/" + entry.getName()).toFile());
            }
        }
    }

    @Test
    void itsRowsAndItsHistoryAreWhole() {
        assertThat(sql("SELECT id, name, kind FROM t ORDER BY id"))
                .containsExactly(
                        "2,bob,old", "3,cy,old", "4,dee,old", "5,eve,old", "6,fay,old", "7,gu,old", "8,hal,old");
        assertThat(sql("SELECT n, DATE_PART(epoch_second, at), v:a[0], d FROM typed"))
                .containsExactly("1,1704180600,2,12.50");
        assertThat(sql("COPY INTO t (id, name) FROM @s")).containsExactly("Copy executed with 0 files processed.");
        assertThat(sql("COPY INTO emptied FROM @s/b.csv"))
                .singleElement()
                .asString()
                .contains("LOADED,2,2");
    }

    @Test
    void itsFilesResumeWhenTheyGrow() throws IOException {
        penstock.write("a.csv", "1,ann\n2,bob\n3,cy\n9,ida\n");
        penstock.write("c.csv", "6,fay\nx,bad\n7,gus\n");
        sql("PUT 'file://" + penstock.path("*.csv")
                + "' @s AUTO_COMPRESS = FALSE OVERWRITE = TRUE; COPY INTO t (id, name) FROM @s");

        assertThat(sql("SELECT name FROM t ORDER BY id"))
                .containsExactly("bob", "cy", "dee", "eve", "fay", "gus", "hal", "ida");
        Command verify = Command.run(
                Map.of(), "", "verify", "--data-dir", penstock.path("data").toString());
        assertThat(verify.status()).as(verify.err()).isZero();
    }

    @Test
    void aBackupBeforeTheFirstStartSaysWhichReleaseToUse() {
        Command backup = Command.run(
                Map.of(),
                "",
                "backup",
                "--data-dir",
                penstock.path("data").toString(),
                "--to",
                penstock.path("copy").toString());
        assertThat(backup.err()).contains("Back it up with that release");
    }

    private List<String> sql(String statements) {
        Command run = Command.run(
                Map.of(),
                "",
                "sql",
                "--data-dir",
                penstock.path("data").toString(),
                "--format",
                "csv",
                "-q",
                statements);
        assertThat(run.status()).as(run.err()).isZero();
        return run.out().lines().skip(1).toList();
    }
}
