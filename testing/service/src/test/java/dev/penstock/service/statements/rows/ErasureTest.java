package dev.penstock.service.statements.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.DaemonTest;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ErasureTest extends DaemonTest {
    /** Sorts last, so that it is a bound of its column, and has no repeats that compression would hide. */
    private static final String SECRET = "zQ7xK2wPvN9mJ4hR";

    @Test
    void afterDeleteAndVacuumNoFileOfTheDataFolderHoldsTheValue() throws IOException {
        penstock.land("good.csv", "1,ann\n2," + SECRET + "\n");
        penstock.land("partly.csv", "3,cy\n" + SECRET + ",bad\n");
        penstock.land("failed.csv", SECRET + ",bad\n");
        penstock.start(setup(FOLDER));
        penstock.rows("INSERT INTO t VALUES (0, '" + SECRET + "')");
        penstock.rows("TRUNCATE t");
        penstock.rows("COPY INTO t FROM @s ON_ERROR = CONTINUE");
        String earlier = penstock.sql("SELECT name FROM t")
                .json()
                .path("statementHandle")
                .asText();
        String resultScan = "SELECT * FROM TABLE(RESULT_SCAN('" + earlier + "'))";

        assertThat(penstock.rows("DELETE FROM t WHERE name = '" + SECRET + "'")).containsExactly("1");
        assertThat(filesWithTraces())
                .anyMatch(name -> name.endsWith(".arrow"))
                .anyMatch(name -> name.startsWith("catalog.db"));
        assertThat(penstock.rows(resultScan)).contains(SECRET);

        assertThat(penstock.rows("VACUUM t", "rejected_rows_removed", "errors_erased"))
                .containsExactly("2 2");

        assertThat(filesWithTraces()).isEmpty();
        assertThat(penstock.sql(resultScan).message()).contains("is not kept");
        assertThat(penstock.ids()).containsExactly(1, 3);
        assertThat(penstock.rows("SHOW LOADS", "status", "error"))
                .anyMatch(line -> line.matches("PARTIALLY_LOADED Line 2, column .*erased by VACUUM."));
    }

    @Test
    void vacuumErasesADroppedColumnAndADroppedTable() throws IOException {
        penstock.start("");
        penstock.rows("CREATE TABLE t AS SELECT 1 AS id, '" + SECRET + "' AS name");
        penstock.rows("CREATE TABLE gone CLONE t");
        penstock.rows("ALTER TABLE gone RENAME TO renamed");
        penstock.rows("DROP TABLE renamed");
        penstock.rows("ALTER TABLE t DROP COLUMN name");

        penstock.rows("VACUUM t");
        assertThat(filesWithTraces())
                .filteredOn(name -> name.endsWith(".arrow"))
                .hasSize(1);
        penstock.rows("VACUUM renamed");

        assertThat(filesWithTraces()).isEmpty();
        assertThat(penstock.ids()).containsExactly(1);
    }

    @Test
    void aPipeDoesNotLoadADeletedFileAgain() throws IOException {
        penstock.land("right.csv", "1,a\n");
        penstock.land("wrong.csv", "2,b\n3,c\n");
        penstock.start(pipe(FOLDER, "backfill: true"));
        penstock.awaitIds(1, 2, 3);
        String name =
                penstock.rows("SELECT METADATA$FILENAME FROM t WHERE id = 2").get(0);

        assertThat(penstock.rows("DELETE FROM t WHERE METADATA$FILENAME = '" + name + "'"))
                .containsExactly("2");

        penstock.stop();
        penstock.land("wrong.csv", "2,b\n3,c\n");
        penstock.land("later.csv", "4,d\n");
        penstock.start();
        penstock.awaitIds(1, 4);
        penstock.awaitLoads("right.csv LOADED", "wrong.csv LOADED", "later.csv LOADED");
    }

    /** A segment's bounds hold the first eight bytes of a text, with the top bit flipped. */
    private List<String> filesWithTraces() throws IOException {
        String tail = SECRET.substring(1, 8);
        List<String> found = new ArrayList<>();
        try (Stream<Path> files = Files.walk(penstock.path("data"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (Files.readString(file, StandardCharsets.ISO_8859_1).contains(tail)) {
                    found.add(file.getFileName().toString());
                }
            }
        }
        return found;
    }
}
