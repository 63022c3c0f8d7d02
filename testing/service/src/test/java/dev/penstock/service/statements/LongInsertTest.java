package dev.penstock.service.statements;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.DaemonTest;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LongInsertTest extends DaemonTest {
    private static final String COLUMNS =
            " (n INT, whole INT, exact NUMBER(20,2), real FLOAT, truth BOOLEAN, words VARCHAR, day DATE, bytes BINARY)";

    @Test
    void numbersOfABatchGoIntoTextAsEachWouldAlone() throws IOException {
        penstock.start("setup: CREATE TABLE t (bare VARCHAR, stated VARCHAR)");

        penstock.post("""
        {"statement": "INSERT INTO t VALUES (:1, :1::NUMBER(6,1))", "bindings": {"1": {"type": "FIXED", "value": ["1", "2.5", "1e3"]}}}""").rows();

        assertThat(penstock.rows("SELECT * FROM t")).containsExactly("1 1.0", "2.5 2.5", "1000 1000.0");
    }

    @Test
    void numbersOfABatchKeepTheirOwnDecimalsInsideAnExpression() throws IOException {
        penstock.start("setup: CREATE TABLE t (weight VARCHAR, name VARCHAR)");

        penstock.post("""
                {"statement": "INSERT INTO t VALUES (? || 'kg', ?)", "bindings": {
                  "1": {"type": "FIXED", "value": ["1", "2.5", null]}, "2": {"type": "TEXT", "value": ["a", null, "c"]}}}""").rows();

        assertThat(penstock.rows("SELECT * FROM t")).containsExactly("1kg a", "2.5kg null", "null c");
    }

    @Test
    void aLongListOfValuesGivesTheRowsOfShortOnesInItsOrder() throws IOException {
        List<List<String>> choices = List.of(
                List.of("1", "-7", "2.5", "-2.5", "1e3", "'12'", "NULL", "9223372036854775807"),
                List.of("0.005", "-1.005", "123456789012345678.99", "'3.1'", "1e-9", "NULL"),
                List.of("0.1", "-1e300", "7", "'NaN'", "0.30000000000000004", "NULL"),
                List.of("TRUE", "FALSE", "'yes'", "NULL"),
                List.of("''", "' a '", "'it''s'", "'\\\\N'", "'é'", "NULL"),
                List.of("'2024-01-31'", "'1960-02-29'", "NULL"),
                List.of("'CAFE'", "''", "NULL"));
        Random random = new Random(1);
        List<String> rows = IntStream.range(0, 150)
                .mapToObj(n -> choices.stream()
                        .map(values -> values.get(random.nextInt(values.size())))
                        .collect(Collectors.joining(", ", "(" + n + ", ", ")")))
                .toList();
        penstock.start("setup: CREATE TABLE once" + COLUMNS + "; CREATE TABLE twice" + COLUMNS);

        penstock.rows("INSERT INTO once VALUES " + String.join(", ", rows));
        penstock.rows("INSERT INTO twice VALUES " + String.join(", ", rows.subList(0, 75)));
        penstock.rows("INSERT INTO twice VALUES " + String.join(", ", rows.subList(75, 150)));

        assertThat(penstock.rows("SELECT * FROM once"))
                .hasSize(150)
                .isEqualTo(penstock.rows("SELECT * FROM twice ORDER BY n"));
    }
}
