package dev.penstock.query.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.query.rows.Rows;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UpkeepBesideQueriesTest {
    private static final int ROWS_PER_SEGMENT = 20_000;

    private Fixture fixture;

    @BeforeEach
    void open(@TempDir Path folder) {
        fixture = new Fixture(folder);
    }

    @AfterEach
    void close() {
        fixture.close();
    }

    @Test
    void aQueryReadsOnWhileItsSegmentsAreMerged() throws IOException {
        try (Rows rows = startAndMerge("n")) {
            fixture.store.cleaner().cleanUp();

            assertThat(count(rows)).isEqualTo(10 * ROWS_PER_SEGMENT);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"n", "metadata$filename"})
    void aQueryWhoseSegmentsAreVacuumedFailsRatherThanEndEarly(String column) throws IOException {
        try (Rows rows = startAndMerge(column)) {
            fixture.store.cleaner().vacuum(null);

            assertThatThrownBy(() -> count(rows))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContaining("A VACUUM removed segments of MAIN.PUBLIC.T");
        }
    }

    @Test
    void aSegmentWithNoRowOfTheNamedFileIsNotRead() throws IOException {
        Table table = fixture.define("t (n int)");
        fixture.insert(table, List.of(Fixture.row(1)));
        fixture.loseSegment(table, 0);

        assertThat(fixture.rows("select n from t where metadata$filename in ('a.csv', 'b.csv')"))
                .isEmpty();
    }

    /** The values are padded, so that the result is far more than DuckDB reads ahead. */
    private Rows startAndMerge(String column) throws IOException {
        Table table = fixture.define("t (n int)");
        for (int segment = 0; segment < 10; segment++) {
            fixture.insert(table, Collections.nCopies(ROWS_PER_SEGMENT, Fixture.row(segment)));
        }
        Rows rows =
                Fixture.start(fixture.engine, "select coalesce(" + column + "::text, '') || repeat('x', 1000) from t");
        assertThat(fixture.store.compactor().runRound().segments()).isEqualTo(10);
        return rows;
    }

    private static long count(Rows rows) {
        return Stream.generate(rows::next).takeWhile(Objects::nonNull).count();
    }
}
