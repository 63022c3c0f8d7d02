package dev.penstock.service.scenarios;

import static dev.penstock.service.fixture.Penstock.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.service.fixture.DaemonTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Follows docs/how-to/keep-a-current-table.md. */
class CdcExampleTest extends DaemonTest {
    private static final Path EXAMPLE = Path.of("../../examples/cdc");

    @Test
    void lateChangesTakeTheirPlacesInTheHistoryAndLeaveTheCurrentTableAlone() throws IOException {
        land("landing/monday.jsonl");
        penstock.write("penstock.yml", Files.readString(EXAMPLE.resolve("penstock.yml")) + "server: {port: 0}\n");
        penstock.start();
        land("wednesday.jsonl");
        awaitStates(7);
        land("tuesday.jsonl");
        awaitStates(9);

        assertThat(penstock.rows("SELECT * FROM products ORDER BY id"))
                .containsExactly("2 Chain parts 21.00", "3 Helmet clothing 39.00", "4 Gloves clothing 15.00");
        assertThat(
                        penstock.rows(
                                "SELECT id, op, price, DAY(valid_from), DAY(valid_to) FROM product_history WHERE id IN (1, 3) ORDER BY id, seq"))
                .containsExactly(
                        "1 I 6.50 2 3",
                        "1 U 7.00 3 4",
                        "1 D null 4 null",
                        "3 I 45.00 2 3",
                        "3 U 49.00 3 4",
                        "3 U 39.00 4 null");
        assertThat(penstock.rows("SELECT * FROM category_report ORDER BY category"))
                .containsExactly("clothing 2 39.00 2", "parts 1 21.00 1");
    }

    private void land(String file) throws IOException {
        penstock.land(Path.of(file).getFileName().toString(), Files.readString(EXAMPLE.resolve(file)));
    }

    private void awaitStates(int count) {
        eventually(
                () -> assertThat(penstock.rows("SELECT * FROM product_history")).hasSize(count));
    }
}
