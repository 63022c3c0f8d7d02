package dev.penstock.query.engine;

import static dev.penstock.query.engine.Fixture.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.query.external.ExternalTable;
import dev.penstock.query.external.ExternalTables;
import dev.penstock.query.external.TableFunctionArgument;
import dev.penstock.query.rows.ResultBatches;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.rows.Rows;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.parser.SqlText;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.StagePath;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.types.ColumnType;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExternalTablesTest {
    private static final int ROWS_PER_BATCH = 3000;

    private static Fixture fixture;

    private final AtomicInteger pulled = new AtomicInteger();
    private final AtomicInteger open = new AtomicInteger();
    private final List<List<Integer>> wanted = new ArrayList<>();
    private final List<Object> asked = new ArrayList<>();
    private final SqlException damaged = SqlException.invalid("The file is damaged.");
    private int batches = 2;
    private int damagedBatch = -1;

    /** Each value is its column's name and its row's number. */
    private final class Counting implements ExternalTable {
        private final List<String> names;

        Counting(List<String> names) {
            this.names = names;
        }

        @Override
        public List<ResultColumn> columns() {
            return names.stream()
                    .map(name -> new ResultColumn(name, ColumnType.Text.VARCHAR))
                    .toList();
        }

        @Override
        public Batches scan(List<Integer> wantedColumns) {
            wanted.add(wantedColumns);
            open.incrementAndGet();
            return new Batches() {
                private int given;

                @Override
                public ColumnBatch next() {
                    pulled.incrementAndGet();
                    if (given == damagedBatch) {
                        throw damaged;
                    }
                    return given == batches ? null : batch(wantedColumns, given++ * ROWS_PER_BATCH);
                }

                @Override
                public void close() {
                    open.decrementAndGet();
                }
            };
        }

        private ColumnBatch batch(List<Integer> columns, int firstRow) {
            ColumnBatch batch = ColumnBatch.empty(Collections.nCopies(columns.size(), ColumnType.Text.VARCHAR));
            for (int index = 0; index < columns.size(); index++) {
                for (int row = 0; row < ROWS_PER_BATCH; row++) {
                    ((TextColumn) batch.column(index)).append(names.get(columns.get(index)) + "/" + (firstRow + row));
                }
            }
            batch.addRows(ROWS_PER_BATCH);
            return batch;
        }
    }

    private final ExternalTables tables = new ExternalTables() {
        @Override
        public ExternalTable stage(StagePath location, List<Option> options, int highestPosition) {
            asked.add(location.path() + " " + SqlText.options(options) + " " + highestPosition);
            return new Counting(Stream.concat(
                            IntStream.rangeClosed(1, highestPosition).mapToObj(number -> "$" + number),
                            Stream.of("METADATA$FILENAME"))
                    .toList());
        }

        @Override
        public Optional<ExternalTable> function(String name, List<TableFunctionArgument> arguments) {
            asked.addAll(arguments);
            return name.equals("HISTORY") ? Optional.of(new Counting(List.of("A"))) : Optional.empty();
        }

        @Override
        public Optional<ExternalTable> view(QualifiedName name) {
            return name.equals(QualifiedName.of("MAIN", "INFORMATION_SCHEMA", "LOAD_HISTORY"))
                    ? Optional.of(new Counting(List.of("B")))
                    : Optional.empty();
        }

        @Override
        public String lastQueryId(int back) {
            return back == -9 ? null : "id" + back;
        }
    };

    @BeforeAll
    static void start(@TempDir Path folder) {
        fixture = new Fixture(folder);
    }

    @AfterAll
    static void close() {
        fixture.close();
    }

    @Test
    void aStageIsAskedOnlyForTheFieldsThatTheQueryUses() {
        assertThat(rows("select t.$3, metadata$filename from @s/p (file_format => f) t where $1 = '$1/4000'"))
                .containsExactly(row("$3/4000", "METADATA$FILENAME/4000"));
        assertThat(asked).containsExactly("p FILE_FORMAT = F 3");
        assertThat(wanted.get(0)).containsExactlyInAnyOrder(0, 2, 3);
    }

    @Test
    void anAsteriskLeavesOutTheMetadataOfAStageButNotOfASubquery() {
        assertThat(rows("select * from @s limit 1")).containsExactly(row("$1/0"));
        assertThat(rows("select * from (select $2, metadata$filename from @s) limit 1"))
                .containsExactly(row("$2/0", "METADATA$FILENAME/0"));
    }

    @Test
    void aLimitStopsTheReadingAndClosesIt() {
        batches = 100_000;
        assertThat(rows("select $1 from @s limit 2")).containsExactly(row("$1/0"), row("$1/1"));
        assertThat(pulled).hasValueLessThan(4);
        assertThat(open).hasValue(0);
    }

    @Test
    void aStageCanBeCountedAndJoinedToItself() {
        assertThat(rows("select count(*) from @s")).containsExactly(row(6000L));
        assertThat(wanted).containsExactly(List.of());
        assertThat(rows("with s as (select $1 k from @s) select count(*) from s a join s b using (k)"))
                .containsExactly(row(6000L));
        assertThat(open).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 150})
    void aFailedReadingIsReportedAsItIsAndClosed(int batch) {
        batches = 200;
        damagedBatch = batch;
        assertThatThrownBy(() -> rows("select $1 from @s")).isSameAs(damaged);
        assertThat(open).hasValue(0);
    }

    @Test
    void aTableFunctionGetsItsArgumentsWorkedOut() {
        assertThat(
                        rows(
                                "select h.a from table(information_schema.history(d.t, last_query_id(), at => dateadd(hours, -1, timestamp '2024-01-01'), files => ('a', 1 + 1), s => @s/p, n => last_query_id(-9))) h limit 1"))
                .containsExactly(row("A/0"));
        assertThat(asked)
                .containsExactly(
                        new TableFunctionArgument(null, SqlParser.parseName("d.t")),
                        new TableFunctionArgument(null, "id-1"),
                        new TableFunctionArgument("AT", LocalDateTime.parse("2023-12-31T23:00")),
                        new TableFunctionArgument("FILES", List.of("a", 2L)),
                        new TableFunctionArgument("S", "@s/p"),
                        new TableFunctionArgument("N", null));
        assertThatThrownBy(() -> rows("select * from table(read_csv('a'))"))
                .hasMessage("Unknown table function READ_CSV.");
    }

    @Test
    void aViewIsFoundInTheCurrentDatabase() {
        assertThat(rows("select load_history.b from information_schema.load_history limit 1"))
                .containsExactly(row("B/0"));
    }

    @Test
    void anAssignmentConvertsEachValueAndRefusesWhatDoesNotFit() {
        assertThat(assigned("values (1, '2.55'), ('abc', 3)"))
                .containsExactly(row("1", new BigDecimal("2.6")), row("abc", new BigDecimal("3.0")));
        assertThat(assigned("select null, 7")).containsExactly(row(null, new BigDecimal("7.0")));
        assertThatThrownBy(() -> assigned("select 'abcd', 1")).hasMessageContaining("too long for VARCHAR(3)");
        assertThatThrownBy(() -> assigned("select 1")).hasMessageContaining("expecting 2 but got 1");
        assertThatThrownBy(() -> assigned("values (1, 2, 3)")).hasMessageContaining("expecting 2 but got 3");
    }

    private List<List<Object>> rows(String sql) {
        return read(fixture.engine.run(query(sql), Namespace.DEFAULT, tables));
    }

    private List<List<Object>> assigned(String sql) {
        return read(fixture.engine.run(
                query(sql), Namespace.DEFAULT, tables, List.of(new ColumnType.Text(3), new ColumnType.Decimal(4, 1))));
    }

    private static Query query(String sql) {
        return ((Statement.Select) SqlParser.parse(sql)).query();
    }

    private static List<List<Object>> read(ResultBatches result) {
        try (Rows rows = result.rows()) {
            return Stream.generate(rows::next).takeWhile(Objects::nonNull).toList();
        }
    }
}
