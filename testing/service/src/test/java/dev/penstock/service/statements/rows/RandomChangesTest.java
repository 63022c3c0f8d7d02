package dev.penstock.service.statements.rows;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.query.rows.Rows;
import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.runtime.Engine;
import dev.penstock.service.runtime.EngineSettings;
import dev.penstock.service.runtime.stages.LocalFolders;
import dev.penstock.service.runtime.users.User;
import dev.penstock.service.statements.StatementRunner;
import dev.penstock.service.statements.rows.TableModel.Row;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.Session;
import dev.penstock.store.definitions.Namespace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs random DML, loads, transactions, compactions, restarts and stream reads, and holds the table and its streams to a
 * {@link TableModel}. {@code -Dseeds=n} runs that many seeds.
 */
class RandomChangesTest {
    private static final int STEPS = 120;
    private static final int KEYS = 40;

    private final TableModel model = new TableModel();
    private final Session session = new Session(User.ADMIN, Namespace.DEFAULT);
    /** Loads, also while {@link #session} has a transaction. */
    private final Session loader = new Session(User.ADMIN, Namespace.DEFAULT);

    private final List<String> statements = new ArrayList<>();

    @TempDir
    Path folder;

    @AutoClose
    private Engine engine;

    private StatementRunner runner;
    private Random random;
    private int files;

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Integer.getInteger("seeds", 2));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void theTableAndItsStreamsFollowTheModel(long seed) throws IOException {
        random = new Random(seed);
        Files.createDirectory(folder.resolve("files"));
        open();
        run("CREATE STAGE files URL = 'file://files/'");
        run("CREATE TABLE t (k INT, amount INT) DATA_RETENTION_TIME_IN_DAYS = " + seed % 2);
        run("CREATE TABLE sink (line VARCHAR)");
        run("CREATE STREAM changes ON TABLE t");
        run("CREATE STREAM appends ON TABLE t APPEND_ONLY = TRUE");

        for (int step = 0; step < STEPS; step++) {
            switch (random.nextInt(12)) {
                case 0 -> consumeChanges();
                case 1 -> consumeAppends();
                case 2, 3 -> maintain();
                case 4, 5 -> transaction();
                case 6 -> load(loader, model);
                default -> change(model);
            }
            checkRows(model);
            checkStreams(model.changes(), model.appended);
            if (step == STEPS / 2) {
                engine.close();
                open();
            }
        }
    }

    private void transaction() throws IOException {
        Map<Object, Row> began = Map.copyOf(model.rows);
        List<String> changes = model.changes();
        List<Row> appended = List.copyOf(model.appended);
        TableModel own = model.snapshot();
        boolean emptied = false;
        boolean overtaken = false;
        run("BEGIN");
        checkRows(own);
        for (int left = 1 + random.nextInt(5); left > 0; left--) {
            switch (random.nextInt(6)) {
                case 0 -> maintain();
                case 1 -> {
                    load(loader, model);
                    overtaken = true;
                }
                default -> emptied |= change(own);
            }
            checkRows(own);
        }
        checkStreams(changes, appended);
        if (random.nextInt(4) == 0) {
            run("ROLLBACK");
        } else if (emptied && overtaken) {
            assertThatThrownBy(() -> run("COMMIT")).hasMessageContaining("Nothing was committed");
        } else {
            run("COMMIT");
            model.commit(began, own);
        }
    }

    /** Returns whether the change gave the table a new generation. */
    private boolean change(TableModel table) throws IOException {
        int low = random.nextInt(KEYS);
        int high = low + random.nextInt(KEYS / 3);
        String inRange = "k BETWEEN " + low + " AND " + high;
        int delta = random.nextInt(3) - 1;
        switch (random.nextInt(16)) {
            case 0 -> {
                table.rows.clear();
                List<Row> rows = random.nextBoolean() ? List.of() : randomRows("-");
                run(rows.isEmpty() ? "TRUNCATE t" : "INSERT OVERWRITE INTO t " + values(rows));
                rows.forEach(table::insert);
                return true;
            }
            case 1, 2 -> load(session, table);
            case 3, 4 -> {
                List<Row> rows = randomRows("-");
                run("INSERT INTO t " + values(rows));
                rows.forEach(table::insert);
            }
            case 5 ->
                expect(
                        "DELETE FROM t WHERE " + inRange,
                        table.delete(row -> row.key() >= low && row.key() <= high) + "");
            case 6 -> {
                List<Row> source = randomRows("-");
                int count = table.delete(row ->
                        source.stream().anyMatch(other -> other.key() == row.key() && other.amount() > row.amount()));
                expect(
                        "DELETE FROM t USING (" + values(source)
                                + ") s (k, amount) WHERE t.k = s.k AND s.amount > t.amount",
                        count + "");
            }
            case 7, 8, 9, 10 -> {
                int count = table.update(
                        row -> row.key() >= low && row.key() <= high, row -> row.withAmount(row.amount() + delta));
                expect("UPDATE t SET amount = amount + " + delta + " WHERE " + inRange, count + " 0");
            }
            default -> merge(table);
        }
        return false;
    }

    private void merge(TableModel table) {
        List<Row> source = randomRows("-");
        Map<Integer, Integer> amounts = source.stream().collect(Collectors.toMap(Row::key, Row::amount));
        Set<Integer> present = table.rows.values().stream().map(Row::key).collect(Collectors.toSet());
        int deleted = table.delete(row -> amounts.getOrDefault(row.key(), -1) == 0);
        int updated =
                table.update(row -> amounts.containsKey(row.key()), row -> row.withAmount(amounts.get(row.key())));
        List<Row> inserted = source.stream()
                .filter(row -> !present.contains(row.key()) && row.amount() > 0)
                .toList();
        inserted.forEach(table::insert);
        expect("""
                MERGE INTO t USING (%s) s (k, amount) ON t.k = s.k
                WHEN MATCHED AND s.amount = 0 THEN DELETE
                WHEN MATCHED THEN UPDATE SET amount = s.amount
                WHEN NOT MATCHED AND s.amount > 0 THEN INSERT VALUES (s.k, s.amount)""".formatted(values(source)), inserted.size() + " " + updated + " " + deleted);
    }

    private void load(Session in, TableModel table) throws IOException {
        String name = "f" + ++files + ".csv";
        List<Row> rows = randomRows(name);
        Files.write(
                folder.resolve("files").resolve(name),
                rows.stream().map(row -> row.key() + "," + row.amount()).toList());
        run(in, "COPY INTO t FROM @files FILES = ('" + name + "')");
        rows.forEach(table::insert);
    }

    private void consumeChanges() {
        run(
                "INSERT OVERWRITE INTO sink SELECT CONCAT_WS(' ', k, amount, METADATA$ACTION, METADATA$ISUPDATE) FROM changes");
        check("SELECT * FROM sink", model.changes());
        model.consumed = Map.copyOf(model.rows);
    }

    private void consumeAppends() {
        expect("INSERT INTO sink SELECT k FROM appends", model.appended.size() + "");
        model.appended.clear();
    }

    private void maintain() throws IOException {
        statements.add("-- compaction and clean-up");
        engine.store().streams().skipEmptyChanges();
        assertThat(engine.store().compactor().runRound().failures()).isEmpty();
        engine.store().cleaner().cleanUp();
    }

    private void checkRows(TableModel table) {
        check(
                "SELECT k, amount, NVL(SPLIT_PART(METADATA$FILENAME, '/', -1), '-') FROM t",
                table.rows.values().stream()
                        .map(row -> row.values() + " " + row.file())
                        .toList());
    }

    private void checkStreams(List<String> changes, List<Row> appended) {
        check("SELECT k, amount, METADATA$ACTION, METADATA$ISUPDATE FROM changes", changes);
        check(
                "SELECT k, amount FROM appends",
                appended.stream().map(Row::values).toList());
    }

    private void check(String query, List<String> expected) {
        assertThat(rows(session, query))
                .as(() -> String.join(";\n", statements) + ";\n" + query)
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    private void expect(String statement, String counts) {
        assertThat(run(statement)).as(() -> String.join(";\n", statements)).containsExactly(counts);
    }

    /** Some rows with distinct keys. */
    private List<Row> randomRows(String file) {
        return random.ints(1 + random.nextInt(12), 0, KEYS).distinct().boxed().toList().stream()
                .map(key -> new Row(key, random.nextInt(5), file))
                .toList();
    }

    private static String values(List<Row> rows) {
        return rows.stream()
                .map(row -> "(" + row.key() + ", " + row.amount() + ")")
                .collect(joining(", ", "VALUES ", ""));
    }

    private void open() throws IOException {
        engine = Engine.open(
                EngineSettings.of(folder.resolve("data"), new LocalFolders(folder, List.of(folder.resolve("files")))));
        runner = new StatementRunner(engine, new PipeRegistry(engine));
    }

    private List<String> run(String statement) {
        return run(session, statement);
    }

    private List<String> run(Session in, String statement) {
        statements.add(statement);
        return rows(in, statement);
    }

    private List<String> rows(Session in, String statement) {
        List<String> lines = new ArrayList<>();
        try (Result result = runner.run(statement, in)) {
            Rows rows = result.batches().rows();
            for (List<?> row = rows.next(); row != null; row = rows.next()) {
                lines.add(row.stream().map(String::valueOf).collect(joining(" ")));
            }
        }
        return lines;
    }
}
