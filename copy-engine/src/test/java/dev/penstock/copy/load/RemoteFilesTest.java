package dev.penstock.copy.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.copy.input.ContentChecksum;
import dev.penstock.copy.parquet.DuckDb;
import dev.penstock.store.files.FileOutcome;
import dev.penstock.store.history.Checksum;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadStatus;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files from a store that is read ahead: each byte is fetched at most once, and a file is still known by its content. */
class RemoteFilesTest extends SiteTest {
    private static final String PARQUET = "MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE " + format("TYPE = PARQUET");
    private static final int ROWS = 20_000;

    private final AtomicLong bytesRead = new AtomicLong();

    @TempDir
    Path scratch;

    @BeforeEach
    void makeTheStoreRemote() {
        site.source = HookedStore.remote(site.source, bytesRead);
    }

    @Test
    void aTextFileGivesItsRowsInOrderAndTheChecksumOfAllItsBytes() throws IOException {
        String csv = numbered(200_000);

        Load load = site.load("", csv);

        assertThat(site.rows()).isEqualTo(rowsOf(csv));
        assertThat(bytesRead).hasValue(csv.length());
        assertThat(load.version().checksum()).isEqualTo(checksumOfAll(csv.getBytes(UTF_8)));
        assertThat(site.workers.budget().reservedBytes()).isZero();
    }

    @Test
    void aParquetFileIsReadOnceForItsRowsAndItsChecksum() throws Exception {
        byte[] file = parquet("i AS id, md5(i::VARCHAR) AS name");

        Load load = site.load(PARQUET, file);

        assertThat(site.rows()).hasSize(ROWS);
        assertThat(bytesRead.get()).isBetween((long) file.length, file.length + (32L << 10));
        assertThat(load.version().checksum()).isEqualTo(checksumOfAll(file));
    }

    @Test
    void parquetColumnsThatAreNotLoadedAreNotFetched() throws Exception {
        byte[] file = parquet("i AS id, repeat(md5(i::VARCHAR), 8) AS unwanted, 'n' || i AS name");

        site.load(PARQUET, file);

        assertThat(site.rows()).isEqualTo(rowsOf(numbered(ROWS)));
        assertThat(bytesRead.get()).isLessThan(file.length / 10);
    }

    @Test
    void aFileThatWasReadInPartIsKnownAgainUnlessALoadedByteChanges() throws Exception {
        byte[] file = parquet("i AS id, repeat(md5(i::VARCHAR), 8) AS unwanted, 'n' || i AS name");
        site.copy(PARQUET, site.write("a", file));

        assertThat(site.copy(PARQUET, site.write("a", file)))
                .singleElement()
                .isInstanceOf(FileOutcome.AlreadyLoaded.class);

        file[new String(file, ISO_8859_1).indexOf("n12345")] = 'm';
        assertThat(status(site.copy(PARQUET, site.write("a", file)).get(0))).isEqualTo(LoadStatus.LOADED);
        assertThat(site.rows()).hasSize(2 * ROWS).contains("12345|m12345");
    }

    private byte[] parquet(String columns) throws Exception {
        try (DuckDb writer = new DuckDb(scratch)) {
            return writer.write(
                    "SELECT " + columns + " FROM range(" + ROWS + ") AS r(i)",
                    "COMPRESSION uncompressed, ROW_GROUP_SIZE 4096");
        }
    }

    private static Checksum checksumOfAll(byte[] file) throws IOException {
        return new Checksum(new ContentChecksum(new ByteArrayInputStream(file)).finish(), List.of());
    }
}
