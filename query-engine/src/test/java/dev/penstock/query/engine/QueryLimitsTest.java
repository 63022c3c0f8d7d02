package dev.penstock.query.engine;

import static dev.penstock.query.engine.Fixture.row;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.query.rows.ResultBatches;
import dev.penstock.query.rows.Rows;
import dev.penstock.query.scan.ExternalScanFunction;
import dev.penstock.query.scan.ScanFunction;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.definitions.Namespace;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryLimitsTest {
    private static final String ENDLESS = "select a.n + b.n + c.n as total from t a, t b, t c";

    private static Fixture fixture;

    @BeforeAll
    static void fill(@TempDir Path folder) throws IOException {
        fixture = new Fixture(folder);
        fixture.insert(
                fixture.define("t (n int)"),
                LongStream.range(0, 50_000).mapToObj(n -> row(n)).toList());
    }

    @AfterAll
    static void close() {
        fixture.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ENDLESS,
                "select sum(total) from (" + ENDLESS + ")",
                "select regexp_count(repeat('a', 3000000 + n), 'a*b|a') from t where n = 1",
                "select repeat('a', 8000000 + n) like '%' || repeat('a', 4000000) || '_b' from t where n = 1"
            })
    void aQueryThatRunsTooLongNamesTheSetting(String sql) {
        try (QueryEngine engine = fixture.newEngine(256, Duration.ofMillis(700), Fixture.PARIS)) {
            assertThatThrownBy(() -> count(engine, sql))
                    .isInstanceOf(SqlException.class)
                    .hasMessageContaining("`query-timeout`");
        }
    }

    @Test
    void aQueryThatNeedsTooMuchMemoryNamesTheSettingAndHarmsNoOther() {
        try (QueryEngine engine = fixture.newEngine(32, Duration.ofMinutes(1), Fixture.PARIS)) {
            assertThatThrownBy(() -> count(engine, "select median(a.n + b.n) from t a, t b where b.n < 1000"))
                    .isInstanceOf(SqlException.class)
                    .hasMessageContaining("`memory`");
            assertThat(count(engine, "select n from t")).isEqualTo(50_000);
        }
    }

    @Test
    void aSortThatOutgrowsTheMemorySpills() {
        try (QueryEngine engine = fixture.newEngine(128, Duration.ofMinutes(1), Fixture.PARIS)) {
            assertThat(count(engine, "select repeat('x', 200) || a.n from t a, t b where b.n < 20 order by a.n + b.n"))
                    .isEqualTo(1_000_000);
        }
    }

    @Test
    void rowsStreamUntilTheEngineCloses() {
        QueryEngine engine = fixture.newEngine(256, Duration.ofMinutes(1), Fixture.PARIS);
        try (Rows rows = Fixture.start(engine, ENDLESS)) {
            assertThat(rows.next()).hasSize(1);
            engine.close();
            assertThatThrownBy(() -> Stream.generate(rows::next).anyMatch(Objects::isNull))
                    .hasMessageContaining("canceled");
        }
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aQueryThatGoesQuietAfterItsFirstRowsCanStillBeStopped() {
        String quiet = "select 'never' from t a, t b, t c where a.n + b.n + c.n = -1";
        String sql = "select repeat('x', 1000) || n from t union all " + quiet;
        ResultBatches result = fixture.engine.run(((Statement.Select) SqlParser.parse(sql)).query(), Namespace.DEFAULT);
        assertThat(result.nextBatch()).isNotNull();
        CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS).execute(result::close);
        assertThatThrownBy(() -> Stream.generate(result::nextBatch).anyMatch(Objects::isNull))
                .hasMessageContaining("canceled");
    }

    @Test
    void longValuesComeInSmallBatchesAndKeepTheirRows() {
        String sql = "select n, iff(n % 3 = 0, null, repeat(n || ',', 5000)), iff(n % 5 = 0, null, n % 2 = 0),"
                + " iff(n % 7 = 0, null, n + 0.5), dateadd(day, n, '1970-01-01'::date) from t where n < 3000 order by n";
        Query query = ((Statement.Select) SqlParser.parse(sql)).query();
        long n = 0;
        try (ResultBatches result = fixture.engine.run(query, Namespace.DEFAULT)) {
            for (ColumnBatch batch = result.nextBatch(); batch != null; batch = result.nextBatch()) {
                assertThat(batch.column(1).byteSize()).isLessThan(5 << 20);
                Rows rows = ResultBatches.of(result.columns(), List.of(batch)).rows();
                for (List<Object> row = rows.next(); row != null; row = rows.next(), n++) {
                    assertThat(row)
                            .containsExactly(
                                    n,
                                    n % 3 == 0 ? null : (n + ",").repeat(5000),
                                    n % 5 == 0 ? null : n % 2 == 0,
                                    n % 7 == 0 ? null : new BigDecimal(n + ".5"),
                                    LocalDate.ofEpochDay(n));
                }
            }
        }
        assertThat(n).isEqualTo(3000);
    }

    @Test
    void aFailureAfterManyRowsIsNotTakenForTheEnd() {
        try (Rows rows =
                Fixture.start(fixture.engine, "select a.n % (a.n + b.n - 50058) from t a, t b where b.n < 60")) {
            assertThat(rows.next()).isNotNull();
            assertThatThrownBy(() -> Stream.generate(rows::next).anyMatch(Objects::isNull))
                    .hasMessageContaining("Division by zero");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', ignoreLeadingAndTrailingWhitespace = false, textBlock = """
            abs(|)
            (0 + |)
            case when true then | end
            1 from (select |)
            """)
    void theDeepestQueriesThatParseAlsoRun(String before, String after) {
        String sql = "select " + before.repeat(199) + "1" + after.repeat(199);
        assertThat(fixture.text(sql)).isEqualTo("1");
    }

    @Test
    void aDeepExpressionStreams() {
        assertThat(count(fixture.engine, "select n" + " % 9999".repeat(199) + " from t where n < 3000"))
                .isEqualTo(3000);
    }

    @Test
    void duckDbCanReadNoFileAndLoadNoExtension(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("private.txt"), "text");
        QueryLimits limits = new QueryLimits(64 << 20, Duration.ofMinutes(1), folder.resolve("spill"), Fixture.PARIS);
        try (DuckDb duckDb = new DuckDb(limits, new ScanFunction(fixture.store), new ExternalScanFunction());
                Connection connection = duckDb.connect()) {
            assertThatThrownBy(() -> connection
                            .prepareStatement("SELECT * FROM read_text('" + file + "')")
                            .execute())
                    .hasMessageContaining("disabled by configuration");
            ResultSet settings = connection.prepareStatement("""
                    SELECT current_setting('lock_configuration')
                       AND NOT current_setting('autoinstall_known_extensions')
                       AND NOT current_setting('autoload_known_extensions')""").executeQuery();
            assertThat(settings.next() && settings.getBoolean(1)).isTrue();
        }
    }

    @Test
    void longListsRun() {
        assertThat(fixture.text("select count(*) from t where n in (" + numbered("", ", ") + ")"))
                .isEqualTo("5000");
        assertThat(fixture.text("select count(*) from t where n < 10 and (" + numbered("n = ", " or ") + ")"))
                .isEqualTo("10");
    }

    @Test
    void aQueryWhoseTranslationWouldExplodeIsRefused() {
        String doubling = IntStream.range(0, 60)
                .mapToObj(n -> ", a" + n + " + a" + n + " a" + (n + 1))
                .collect(joining());

        assertThatThrownBy(() -> fixture.rows("select n a0" + doubling + " from t"))
                .hasMessageContaining("too complex");
    }

    @Test
    void anArgumentThatAFunctionRepeatsIsWrittenOnce() {
        assertThat(fixture.text("select " + "nullif(greatest(".repeat(40) + "n" + ", 2), 3)".repeat(40)
                        + " from t where n = 1"))
                .isEqualTo("2");
    }

    private static String numbered(String prefix, String separator) {
        return IntStream.range(0, 5000).mapToObj(n -> prefix + n).collect(joining(separator));
    }

    private static long count(QueryEngine engine, String sql) {
        try (Rows rows = Fixture.start(engine, sql)) {
            return Stream.generate(rows::next).takeWhile(Objects::nonNull).count();
        }
    }
}
