package dev.penstock.service.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.Command;
import dev.penstock.service.fixture.DaemonTest;
import dev.penstock.service.fixture.Penstock;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Damages copies of one store, in which rows have been loaded, replaced, inserted, deleted and truncated. */
class VerifyTest extends DaemonTest {
    private static final int LONG_HISTORY = Integer.getInteger("penstock.history", 150_000);
    private static final String LOAD_OF_A =
            "(SELECT id FROM loads WHERE location LIKE '%/a.csv' AND table_name LIKE '%.T')";
    private static final String SEGMENT_OF_A =
            "(SELECT id FROM table_segments JOIN load_ranges USING (generation) WHERE retired_revision IS NULL"
                    + " AND first_row_id BETWEEN min_row_id AND max_row_id AND load_id = " + LOAD_OF_A + ")";

    private static Path sound;

    @BeforeAll
    static void fillAStore(@TempDir Path folder) throws IOException {
        try (Penstock original = new Penstock(folder.toRealPath())) {
            original.land("a.csv", "1,a\n2,a\n3,a");
            original.land("b.csv", "4,b\n5,b");
            original.land("empty.csv", "");
            original.land("bad.csv", "x,x");
            original.start(pipe(FOLDER, "backfill: true", "on-file-change: replace"));
            original.awaitIds(1, 2, 3, 4, 5);
            original.land("b.csv", "6,b");
            original.awaitIds(1, 2, 3, 6);
            Command rest = original.cli("-q", """
                    INSERT INTO t VALUES (7, 'i'), (8, 'i');
                    DELETE FROM t WHERE id IN (2, 8);
                    CREATE TABLE emptied LIKE t;
                    COPY INTO emptied FROM @s ON_ERROR = CONTINUE;
                    TRUNCATE TABLE emptied;
                    COPY INTO emptied FROM @s/b.csv;
                    COPY INTO emptied FROM @s/b.csv FORCE = TRUE;
                    CREATE TABLE replaced LIKE t;
                    COPY INTO replaced FROM @s/a.csv;
                    CREATE OR REPLACE TABLE replaced AS SELECT * FROM t""");
            assertThat(rest.status()).as(rest.err()).isZero();
            sound = original.path("data");
        }
    }

    @BeforeEach
    void copyTheStore() throws IOException {
        PathUtils.copyDirectory(sound, penstock.path("data"));
    }

    @Test
    void aSoundStoreHasNoFaultAndIsLeftAsItWas() {
        Command verify = verify();

        assertThat(verify.out()).matches("Checked [1-9] segments \\(.* kB\\) and [0-9]+ loads: 0 faults.\n");
        assertThat(verify.status()).isZero();
        assertThat(penstock.path("data").toFile().list())
                .containsExactlyInAnyOrder(sound.toFile().list());
        assertThat(penstock.path("data/catalog.db")).hasSameBinaryContentAs(sound.resolve("catalog.db"));
    }

    @Test
    void eachDamagedSegmentIsNamedWithWhatToDo() throws IOException {
        List<Path> segments = catalog()
                .withHandle(handle -> handle.select("SELECT path FROM table_segments WHERE retired_revision IS NULL")
                        .mapTo(String.class)
                        .map(penstock.path("data/tables")::resolve)
                        .list());
        Files.delete(segments.get(0));
        Files.write(segments.get(1), new byte[10]);
        byte[] bytes = Files.readAllBytes(segments.get(2));
        bytes[bytes.length / 2] ^= 1;
        Files.write(segments.get(2), bytes);

        Command verify = verify();
        assertThat(verify.status()).isOne();
        assertThat(verify.err())
                .hasLineCount(3)
                .contains(
                        segments.get(0) + " is missing. Copy that file from a backup",
                        segments.get(1) + " has 10 bytes instead of",
                        segments.get(2) + " does not match its checksum");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            UPDATE table_segments SET row_count = 99 WHERE id = {segment}       | where the catalog says 99
            UPDATE table_segments SET run_count = 2 WHERE id = {segment}        | lacks the row ids of segment
            UPDATE table_segments SET deletion_vector = NULL                    | a.csv number 3, where the history says 2
            UPDATE table_segments SET retired_revision = 1 WHERE id = {segment} | a.csv number 0, where the history says 2
            DELETE FROM table_segments WHERE table_name LIKE '%.REPLACED'       | have 0 rows, where its commits add up to 4
            DELETE FROM load_ranges WHERE load_id = {load}                      | a.csv number 0, where the history says 2
            UPDATE loads SET rows_loaded = 4 WHERE id = {load}                  | a.csv number 2, where the history says 3
            DELETE FROM table_changes WHERE version = 1                         | changes that are kept
            DELETE FROM removed_rows                                            | which rows were last removed
            DELETE FROM deleted_rows                                            | a.csv number 2, where the history says 3
            DELETE FROM replaced_loads                                          | b.csv number 0, where the history says 2
            INSERT INTO replaced_loads VALUES ({load}, 1)                       | a.csv number 2, where the history says 0
            UPDATE load_ranges SET load_id = 99 WHERE load_id = {load}          | the history does not say where 3 of the rows
            DELETE FROM loads WHERE id = {load}                                 | a.csv counts as loaded, but the history lacks its load
            DELETE FROM loaded_files WHERE load_id = {load}                     | a.csv was loaded but does not count as such
            DELETE FROM definitions WHERE name LIKE '%.REPLACED'                | belong to no table
            """)
    void aCatalogThatContradictsItselfIsCaught(String damage, String fault) {
        catalog()
                .useHandle(handle ->
                        handle.execute(damage.replace("{segment}", SEGMENT_OF_A).replace("{load}", LOAD_OF_A)));

        Command verify = verify();
        assertThat(verify.status()).isOne();
        assertThat(verify.err()).contains(fault, "from a backup.");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT 0",
                "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE name = 'loaded_files'"
            })
    void aCatalogWithARuinedPageIsCaught(String findPage) throws IOException {
        long offset = catalog()
                .withHandle(handle -> handle.select(findPage).mapTo(long.class).one());
        try (RandomAccessFile file =
                new RandomAccessFile(penstock.path("data/catalog.db").toFile(), "rw")) {
            file.seek(offset);
            file.write(new byte[100]);
        }

        Command verify = verify();
        assertThat(verify.status()).isOne();
        assertThat(verify.err()).contains("The catalog is damaged", "from a backup.");
    }

    @Test
    void aLongHistoryIsCheckedInASmallHeap() throws Exception {
        catalog().useHandle(handle -> handle.execute("""
                WITH RECURSIVE numbers (n) AS (SELECT 1000 UNION ALL SELECT n + 1 FROM numbers LIMIT ?)
                INSERT INTO loads (id, table_name, location, status, size, checksum, etag, rows_parsed, rows_loaded,
                    rows_rejected, error_line, error_character, notes, arrived_at, finished_at)
                SELECT id + n, table_name, location, status, 0, 0, '', 0, 0, 0, 0, 0, '', 0, 0 FROM numbers, loads WHERE id =\s""" + LOAD_OF_A, LONG_HISTORY));

        try (PenstockProcess verify = new PenstockProcess(
                penstock, "32m", "verify", "--data-dir", penstock.path("data").toString())) {
            assertThat(verify.awaitEnd()).as(verify.output()).isZero();
            assertThat(verify.output()).contains(String.format(Locale.ROOT, " and %,d,", LONG_HISTORY / 1000));
        }
    }

    private Jdbi catalog() {
        return Jdbi.create("jdbc:sqlite:" + penstock.path("data/catalog.db"));
    }

    private Command verify() {
        return Command.run(
                Map.of(), "", "verify", "--data-dir", penstock.path("data").toString());
    }
}
