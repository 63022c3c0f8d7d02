package dev.penstock.query.engine;

import static dev.penstock.query.engine.Fixture.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.penstock.query.rows.Rows;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.Table;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class QuerySemanticsTest {
    private static Fixture fixture;

    @BeforeAll
    static void fill(@TempDir Path folder) throws IOException {
        fixture = new Fixture(folder);
        Table people = fixture.define("people (id int, name varchar(20), team int, pay number(10, 2))");
        fixture.insert(
                people,
                List.of(row(1, "Ann", 10, new BigDecimal("10.50")), row(2, "Bob", 10, new BigDecimal("20.25"))));
        fixture.insert(people, List.of(row(3, "Cy", 20, null), row(4, null, null, new BigDecimal("-1.00"))));
        fixture.insert(
                fixture.define("teams (id int, name text)"),
                List.of(row(10, "red"), row(20, "green"), row(30, "blue")));
        fixture.insert(fixture.define("cased (\"a\" int, a int)"), List.of(row(1, 2)));
        fixture.insert(
                fixture.define("many (id int)"),
                IntStream.range(0, 200).mapToObj(id -> row(id)).toList());
        fixture.insert(
                fixture.define("docs (id int, v variant, o object)"),
                List.of(
                        row(1, "{\"n\":9}", "{\"a\":1,\"b\":2}"),
                        row(2, "{\"n\":10}", "{\"b\":2,\"a\":1}"),
                        row(3, "{\"n\":100}", "{\"a\":2}")));
    }

    @AfterAll
    static void close() {
        fixture.close();
    }

    static Stream<Arguments> cases() throws IOException {
        try (InputStream script = QuerySemanticsTest.class.getResourceAsStream("queries.txt")) {
            return new String(script.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .map(line -> Arguments.of((Object[]) line.split(" => ?(?!.* => )", 2)));
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aQueryGivesItsStatedAnswer(String sql, String expected) {
        if (expected.startsWith("! ")) {
            assertThatThrownBy(() -> fixture.text(sql), "%s", sql)
                    .isInstanceOf(SqlException.class)
                    .hasMessageContaining(expected.substring(2))
                    .message()
                    .doesNotContain("\n", "#", "::", "Exception");
        } else {
            assertThat(fixture.text(sql)).as(sql).isEqualTo(expected);
        }
    }

    @Test
    void resultColumnsAreNamedAsSnowflakeNamesThem() {
        try (Rows rows = Fixture.start(
                fixture.engine, "select p.name, count(*), sum(pay) total, null \"x\", name from people p group by 1")) {
            assertThat(rows.columns())
                    .extracting(column -> column.name() + " " + column.type())
                    .containsExactly(
                            "NAME VARCHAR(20)",
                            "COUNT(*) INT",
                            "TOTAL NUMBER(38,2)",
                            "x VARCHAR(16777216)",
                            "NAME VARCHAR(20)");
        }
    }

    @Test
    void anUnknownNameIsReportedWhereItStands() {
        assertThat(catchThrowableOfType(SqlException.class, () -> fixture.rows("select id,\n  nope from people"))
                        .position())
                .isEqualTo(new Position(2, 3));
    }

    @ParameterizedTest
    @CsvSource({"UTC, 2024-07-01T12:00:00Z", "-03:30, 2024-07-01T15:30:00Z"})
    void aFixedTimeZoneShiftsTheWallClock(ZoneId zone, Instant instant) {
        try (QueryEngine engine = fixture.newEngine(256, Duration.ofMinutes(1), zone)) {
            assertThat(Fixture.rows(engine, "select timestamp '2024-07-01 12:00'::timestamp_ltz t, hour(t)"))
                    .containsExactly(row(instant, 12L));
        }
    }
}
