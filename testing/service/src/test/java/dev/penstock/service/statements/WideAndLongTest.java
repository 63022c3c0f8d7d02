package dev.penstock.service.statements;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.DaemonTest;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Statements whose cost must follow their size. */
class WideAndLongTest extends DaemonTest {
    private static final int COLUMNS = 9000;

    @Test
    void everyColumnOfAVeryWideTableCanBeSelectedAndCopied() throws IOException {
        penstock.start(setup(FOLDER));
        List<String> types = List.of("INT", "VARCHAR", "NUMBER(30,2)", "FLOAT");
        penstock.rows(IntStream.range(0, COLUMNS)
                .mapToObj(column -> "c" + column + " " + types.get(column % 4))
                .collect(Collectors.joining(", ", "CREATE TABLE wide (", ")")));
        for (int file = 0; file < 2; file++) {
            penstock.land(
                    file + ".csv",
                    IntStream.range(20 * file, 20 * file + 20)
                            .mapToObj(row -> String.join(",", Collections.nCopies(COLUMNS / 4, row + ",,1.5,2.5")))
                            .collect(Collectors.joining("\n")));
            penstock.rows("COPY INTO wide FROM @s");
        }

        assertThat(penstock.rows("SELECT * FROM wide LIMIT 1", "C0", "C8996", "C8998", "C8999"))
                .isEqualTo(penstock.rows("SELECT c0, c8996, c8998, c8999 FROM wide LIMIT 1"));
        assertThat(penstock.rows("SELECT c4 AS first, * FROM wide LIMIT 3 OFFSET 19", "FIRST", "C0", "C1"))
                .isEqualTo(penstock.rows("SELECT c4, c0, c1 FROM wide LIMIT 3 OFFSET 19"))
                .hasSize(3);
        penstock.rows("CREATE TABLE twin AS SELECT * FROM wide");
        assertThat(penstock.rows("SELECT COUNT(*), SUM(c8996), COUNT(c1) FROM twin"))
                .containsExactly("40 780 0");
    }

    @Test
    void longListsOfExpressionsGiveWhatShortOnesDo() throws IOException {
        penstock.start(
                "setup: CREATE TABLE t (n INT, word VARCHAR, day DATE, amount NUMBER(10,2), v VARIANT, none INT)");
        List<String> rows = IntStream.range(0, 1000)
                .mapToObj(n ->
                        "(%d + 1, UPPER('a%d'), DATEADD(day, %d, '2024-01-01'::DATE), %d.5, PARSE_JSON('[%d]'), NULL)"
                                .replace("%d", String.valueOf(n)))
                .toList();
        penstock.rows("INSERT INTO t VALUES " + String.join(", ", rows));

        List<String> inserted = penstock.rows("SELECT * FROM t");
        assertThat(inserted)
                .hasSize(1000)
                .startsWith("1 A0 19723 0.50 [0] null")
                .endsWith("1000 A999 20722 999.50 [999] null");
        assertThat(penstock.rows(
                        "SELECT $1, $2, $3, $4::NUMBER(10,2), $5, $6 + 1 FROM VALUES " + String.join(", ", rows)))
                .isEqualTo(inserted);

        String evens =
                IntStream.range(0, 6000).mapToObj(n -> String.valueOf(2 * n)).collect(Collectors.joining(", "));
        assertThat(penstock.rows("SELECT COUNT(*) FROM t WHERE n IN (" + evens + ")"))
                .containsExactly("500");
        assertThat(penstock.rows("SELECT COUNT(n IN (NULL, " + evens + ")) FROM t"))
                .containsExactly("500");
        assertThat(penstock.refusal("INSERT INTO t (n) VALUES " + "(1 + 1), ".repeat(6000) + "(1 / 0)"))
                .contains("Division by zero");
        assertThat(penstock.rows("SELECT COUNT(*) FROM t")).containsExactly("1000");
    }

    @Test
    void aStatementTooLargeToPlanIsRefusedByItsLimit() throws IOException {
        penstock.start(setup(FOLDER));

        assertThat(penstock.refusal("SELECT 1 FROM t WHERE 1 IN (" + "id + 1, ".repeat(30_000) + "id)"))
                .contains("limit of 40,000");
        assertThat(penstock.rows("SELECT LENGTH('" + "(::".repeat(50_000) + "')"))
                .containsExactly("150000");
    }

    @Test
    void theLikeOfShowDoesNotBacktrack() throws IOException {
        penstock.start("setup: CREATE TABLE " + "A".repeat(200) + " (id INT)");

        assertThat(penstock.rows("SHOW TABLES LIKE '" + "%".repeat(50_000) + "!'"))
                .isEmpty();
        assertThat(penstock.rows("SHOW TABLES LIKE '" + "%a".repeat(100) + "!'"))
                .isEmpty();
        assertThat(penstock.rows("SHOW TABLES LIKE '" + "%a".repeat(100) + "_'"))
                .hasSize(1);
    }
}
