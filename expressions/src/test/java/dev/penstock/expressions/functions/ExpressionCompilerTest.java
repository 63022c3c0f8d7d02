package dev.penstock.expressions.functions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.expressions.assignment.Assignment;
import dev.penstock.expressions.assignment.Evaluator;
import dev.penstock.expressions.assignment.ExpressionCompiler;
import dev.penstock.expressions.assignment.Input;
import dev.penstock.expressions.assignment.Inputs;
import dev.penstock.expressions.convert.ValueFormats;
import dev.penstock.expressions.evaluation.KernelCompiler;
import dev.penstock.expressions.kernels.Batch;
import dev.penstock.expressions.names.Types;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.tree.Term;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.QueryBody;
import dev.penstock.sql.tree.SelectItem;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.columns.ByteStrings;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.types.ColumnType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionCompilerTest {
    private static final ZoneId ZONE = ZoneId.of("Europe/Paris");
    private static final String NULL = "<null>";
    private static final Pattern CASE =
            Pattern.compile("(.+?)(?: INTO (\\S+))?(?: GIVEN (.+))? => (?:(fails|fails the file|refused): )?(.+)");

    private record Outcome(List<String> values, Map<Integer, BadValueException> errors) {}

    static Stream<String> cases() throws IOException {
        try (var text = ExpressionCompilerTest.class.getResourceAsStream("expressions.txt")) {
            return new String(text.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isEmpty() && !line.startsWith("#"));
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("cases")
    void anExpressionGivesItsStatedOutcome(String line) {
        Matcher parts = CASE.matcher(line.replace("<empty>", "\0"));
        assertThat(parts.matches()).as(line).isTrue();
        String type = Optional.ofNullable(parts.group(2)).orElse("VARCHAR");
        String expected = parts.group(5).replace("\0", "");
        if ("refused".equals(parts.group(4))) {
            assertThatExceptionOfType(SqlException.class)
                    .as(line)
                    .isThrownBy(() -> compile(parts.group(1), type))
                    .withMessageContaining(expected)
                    .matches(refusal -> refusal.position() != null, "has a position");
            return;
        }
        Evaluator evaluator = compile(parts.group(1), type).newEvaluator();
        List<String> fields = parts.group(3) == null
                ? List.of()
                : List.of(parts.group(3).replace("\0", "").split(" & ", -1));
        for (int rows : new int[] {3, 1}) {
            List<Column> inputs = fields.stream()
                    .map(field -> column(Collections.nCopies(rows, field), rows > 1))
                    .toList();
            Outcome outcome = run(evaluator, inputs, rows, type);
            if (parts.group(4) == null) {
                assertThat(outcome).as(line).isEqualTo(new Outcome(Collections.nCopies(rows, expected), Map.of()));
            } else {
                assertThat(outcome.values()).as(line).isEqualTo(Collections.nCopies(rows, NULL));
                assertThat(outcome.errors().values()).as(line).hasSize(rows).allSatisfy(error -> {
                    assertThat(error).hasMessageContaining(expected);
                    assertThat(error.failsFile()).isEqualTo(parts.group(4).equals("fails the file"));
                });
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CASE WHEN $1 = 'x' THEN -1 WHEN $1::INT > 1 OR $2::INT > 1 THEN 10 / $2::INT ELSE COALESCE($2::INT, $1::INT) END",
                "NULLIF(TRY_TO_NUMBER($1), $2::INT) IN (1, 2) AND $1 || $2 LIKE '%2'",
                "ARRAY_CONSTRUCT($1:a::INT, PARSE_JSON($2)::INT)"
            })
    void aRowAmongOthersGivesWhatItGivesAlone(String expression) {
        Random random = new Random(7);
        List<String> pool = List.of("0", "1", "2", "x", "", NULL, "true", "false", "{\"a\":true}");
        List<List<String>> fields = Stream.generate(() -> Stream.generate(() -> pool.get(random.nextInt(pool.size())))
                        .limit(300)
                        .toList())
                .limit(2)
                .toList();
        Evaluator evaluator = compile(expression, "VARCHAR").newEvaluator();

        Outcome together =
                run(evaluator, fields.stream().map(field -> column(field, true)).toList(), 300, "VARCHAR");

        assertThat(together.errors()).isNotEmpty();
        for (int row = 0; row < 300; row++) {
            int only = row;
            Outcome alone = run(
                    evaluator,
                    fields.stream()
                            .map(field -> column(List.of(field.get(only)), false))
                            .toList(),
                    1,
                    "VARCHAR");
            assertThat(together.values().get(row)).isEqualTo(alone.values().get(0));
            assertThat(String.valueOf(together.errors().get(row)))
                    .isEqualTo(String.valueOf(alone.errors().get(0)));
        }
    }

    @Test
    void likeAndReplaceAgreeWithTheJdk() {
        Random random = new Random(11);
        List<String> texts =
                Stream.generate(() -> word(random, "abé", 20)).limit(3000).toList();
        List<String> patterns =
                Stream.generate(() -> word(random, "abé%%_", 5)).limit(3000).toList();
        List<Column> inputs = List.of(column(texts, false), column(patterns, false));

        Outcome outcome =
                run(compile("($1 LIKE $2) || REPLACE($1, $2, '-')", "VARCHAR").newEvaluator(), inputs, 3000, "VARCHAR");

        for (int row = 0; row < 3000; row++) {
            String text = texts.get(row);
            String pattern = patterns.get(row);
            boolean like = text.matches(pattern.replace("%", ".*").replace('_', '.'));
            assertThat(outcome.values().get(row))
                    .as("%s, %s", text, pattern)
                    .isEqualTo(like + (pattern.isEmpty() ? text : text.replace(pattern, "-")));
        }
    }

    @Test
    void theCurrentTimeIsThatOfEachEvaluation() {
        Evaluator evaluator = compile("CURRENT_TIMESTAMP()", "TIMESTAMP_LTZ").newEvaluator();
        FixedColumn target = (FixedColumn) Column.of(type("TIMESTAMP_LTZ"));
        for (int row = 0; row < 2; row++) {
            long before = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
            evaluator.append(List.of(), 1, target, (failed, error) -> {});
            assertThat(target.getLong(row)).isBetween(before, ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()));
        }
    }

    @Test
    void nestedUsesOfOneValueEvaluateItOnce() {
        String nested = "NULLIF(".repeat(50) + "$1" + ", 'x')".repeat(50);

        Outcome outcome =
                run(compile(nested, "VARCHAR").newEvaluator(), List.of(column(List.of("a", "x"), true)), 2, "VARCHAR");

        assertThat(outcome.values()).containsExactly("a", NULL);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"REGEXP_COUNT($1, 'a*b|a')", "$1 RLIKE '(.*a){300}b'", "$1 LIKE '%' || $2", "CONTAINS($1, $2)"})
    void aSearchOfManyMinutesEndsOnAnInterrupt(String expression) throws InterruptedException {
        Evaluator evaluator = compile(expression, "VARCHAR").newEvaluator();
        List<Column> inputs = List.of(
                column(List.of("a".repeat(8_000_000)), false), column(List.of("a".repeat(4_000_000) + "b"), false));
        FutureTask<Outcome> search = new FutureTask<>(() -> run(evaluator, inputs, 1, "VARCHAR"));
        Thread thread = new Thread(search);
        thread.start();
        while (thread.isAlive()
                && Arrays.stream(thread.getStackTrace())
                        .noneMatch(frame -> frame.getClassName().matches(".*(re2j.Machine|LikePatterns|Characters)"))) {
            Thread.onSpinWait();
        }
        thread.interrupt();
        assertThatThrownBy(search::get).hasCauseInstanceOf(CancellationException.class);
    }

    @Test
    void aRegularExpressionFindsItsLiteralStartInLongText() {
        List<Column> text = List.of(column(List.of("ab".repeat(100) + "😀abc12 abc3"), false));
        assertThat(run(
                                compile("REGEXP_SUBSTR($1, 'abc([0-9]+)', 1, 2, 'e')", "VARCHAR")
                                        .newEvaluator(),
                                text,
                                1,
                                "VARCHAR")
                        .values())
                .containsExactly("3");
    }

    @Test
    void resultsThatOutgrowABatchFailTheFile() {
        Outcome outcome = run(
                compile("LENGTH('" + "a".repeat(1 << 19) + "' || 'b')", "INT").newEvaluator(), List.of(), 4096, "INT");

        assertThat(outcome.errors().values()).hasSize(4096 - 256).allMatch(BadValueException::failsFile);
    }

    @Test
    void theManualListsEveryFunction() throws IOException {
        String manual = Files.readString(Path.of("../docs/reference/transformations.md"))
                + Files.readString(Path.of("../docs/reference/queries.md"));

        assertThat(FunctionRegistry.INSTANCE.functions().keySet())
                .filteredOn(name -> !manual.contains("`" + name.replaceAll("TRY_|_IGNORE_NULLS", "") + "`"))
                .filteredOn(name -> !name.endsWith("FROMPARTS"))
                .isEmpty();
    }

    private static String word(Random random, String alphabet, int longest) {
        return random.ints(random.nextInt(longest + 1), 0, alphabet.length())
                .mapToObj(index -> alphabet.substring(index, index + 1))
                .collect(Collectors.joining());
    }

    private static Assignment compile(String expression, String type) {
        Inputs fields = offered -> offered instanceof Expression.Positional field
                ? Optional.of(new Input(field.number() - 1, ColumnType.Text.VARCHAR))
                : Optional.empty();
        return new ExpressionCompiler(ZONE)
                .compile(parse(expression), fields, type(type), ValueFormats.defaults(ZONE), false);
    }

    private static Outcome run(Evaluator evaluator, List<Column> inputs, int rows, String type) {
        Column target = Column.of(type(type));
        target.appendNull();
        Map<Integer, BadValueException> errors = new TreeMap<>();
        evaluator.append(
                inputs,
                rows,
                target,
                (row, error) -> assertThat(errors.put(row, error)).isNull());
        assertThat(target.size()).isEqualTo(1 + rows);
        TextColumn text = (TextColumn) KernelCompiler.compile(Casts.toText(new Term.Input(type(type), 0), ZONE))
                .evaluate(new Batch(List.of(target), 1 + rows), new BitSet());
        return new Outcome(
                IntStream.rangeClosed(1, rows)
                        .mapToObj(row -> text.isNull(row) ? NULL : text.getString(row))
                        .toList(),
                errors);
    }

    /** Either dictionary-coded, or plain with not a byte to spare after the last value. */
    private static Column column(List<String> values, boolean coded) {
        TextColumn column = (TextColumn) Column.of(ColumnType.Text.VARCHAR);
        for (String value : values) {
            if (value.equals(NULL)) {
                column.appendNull();
            } else {
                column.append(value);
            }
        }
        if (coded) {
            return column;
        }
        column.turnPlain();
        ByteStrings strings = column.strings();
        byte[] exact = Arrays.copyOf(strings.data(), strings.dataBytes());
        return new TextColumn(
                new ByteStrings(strings.offsets(), exact, values.size()), null, values.size(), column.nulls());
    }

    private static ColumnType type(String name) {
        return Types.resolve(((Expression.Cast) parse("NULL::" + name)).type());
    }

    private static Expression parse(String expression) {
        QueryBody body = ((Statement.Select) SqlParser.parse("SELECT " + expression))
                .query()
                .body();
        return ((SelectItem.Single) ((QueryBody.Select) body).items().get(0)).expression();
    }
}
