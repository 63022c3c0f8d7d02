package dev.penstock.copy.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.copy.scan.ChecksummedFile;
import dev.penstock.copy.scan.FileScan;
import dev.penstock.copy.workers.Workers;
import dev.penstock.objectstore.access.ObjectInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileScanTest {
    @Test
    void aSliceIsDecodedOnlyAsFarAsItIsPulledAndItsErrorsKeepTheirPlace(@TempDir Path root) throws IOException {
        byte[] file = ("1\n".repeat(300_000) + "x\n").getBytes(UTF_8);
        try (Site site = new Site(root);
                Workers workers = new Workers(1, 256 << 20, 1 << 20)) {
            site.table("n INT");
            CopyPlan plan = site.compile("COPY INTO t FROM @s ON_ERROR = CONTINUE");
            ChecksummedFile stored = ChecksummedFile.of(new ObjectInfo("a.csv", file.length, "", Instant.EPOCH), file);
            try (FileScan scan = new FileScan(
                    plan,
                    plan.format().reader(),
                    stored,
                    workers.slices().forScan(workers.budget().open(this, site.source)))) {
                assertThat(scan.next()).isNotNull();
                assertThat(scan.counts().counts().parsed()).isLessThan(300_000);
                assertThat(workers.budget().reservedBytes()).isPositive();
                while (scan.next() != null) {
                    assertThat(scan.allFit()).isTrue();
                }
                assertThat(scan.counts().rejectedRows()).singleElement().satisfies(row -> {
                    assertThat(row.rowNumber()).isEqualTo(300_001);
                    assertThat(row.error().line()).isEqualTo(300_001);
                });
            }
        }
    }
}
