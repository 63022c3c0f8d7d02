package dev.penstock.query.engine;

import static dev.penstock.expressions.types.TypeRules.INT;
import static dev.penstock.expressions.types.TypeRules.UNTYPED;
import static dev.penstock.expressions.types.TypeRules.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.expressions.assignment.ExpressionCompiler;
import dev.penstock.expressions.assignment.Input;
import dev.penstock.expressions.assignment.Inputs;
import dev.penstock.expressions.binder.Binder;
import dev.penstock.expressions.convert.ValueFormats;
import dev.penstock.expressions.evaluation.KernelCompiler;
import dev.penstock.expressions.functions.Calls;
import dev.penstock.expressions.functions.Casts;
import dev.penstock.expressions.functions.FunctionDefinition;
import dev.penstock.expressions.functions.FunctionRegistry;
import dev.penstock.expressions.tree.Call;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.tree.Terms;
import dev.penstock.query.external.ExternalTables;
import dev.penstock.query.rows.BoxedValues;
import dev.penstock.query.rows.Rows;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.columns.Column;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds the two back ends to each other. For every scalar entry of the function registry, and every cast, it makes random
 * expressions over a table of edge values, and requires the same type and the same value or an error from COPY and
 * SELECT. An entry gets a further case for each SQL template that it is found to have. Set {@code -Dagreement.cases} and {@code -Dagreement.seed} to search harder.
 */
class BackEndAgreementTest {
    private static final int CASES = Integer.getInteger("agreement.cases", 1);
    private static final int SEED = Integer.getInteger("agreement.seed", 0);
    private static final int ROWS = 150;
    private static final int MIN_ATTEMPTS = 150 * CASES;
    private static final int MAX_ATTEMPTS = 3000 + MIN_ATTEMPTS;
    private static final String NULL = "NULL";

    private static final String WHOLES =
            "0|1|2|-1|-3|7|15|-25|100|2024|2147483648|9007199254740993|9223372036854775807|-9223372036854775808";
    private static final String DECIMALS =
            "0|1|-1|2.5|-2.5|0.05|-0.125|1.005|99.995|123456789.9|-99999999.99|1152921504606846976.5|"
                    + "9223372036854775807.5|0.000000000000000001|" + "9".repeat(20) + "." + "9".repeat(18) + "|"
                    + "9".repeat(38);
    private static final String TIMESTAMPS =
            "2024-01-31|1969-12-31 23:59:59.5|2021-01-03 10:00|2024-03-31 01:30|2024-03-30 02:30|"
                    + "2024-10-27 00:30Z|2024-10-27 01:30Z|2024-02-29 12:00:00.123456789|0001-01-01|9999-12-31 12:00|1700-03-01|2262-04-01";

    private static final String OFFSETS =
            "|2024-01-01 23:30-08:00|2024-01-02 13:15+05:45|1969-12-31 23:59:59.5-03:30|1970-01-01 00:00+14:00";

    /** By column, the values that its rows draw from. A value that the type cannot hold is left out. */
    private static final Map<String, String> COLUMNS = new TreeMap<>(Map.ofEntries(
            Map.entry("i int", WHOLES),
            Map.entry("j number(3, 0)", "0|1|2|3|-1|-2|-9|12|31|999"),
            Map.entry("n number(10, 2)", DECIMALS),
            Map.entry("w number(38, 0)", WHOLES + "|" + DECIMALS),
            Map.entry("x number(38, 18)", DECIMALS),
            Map.entry("y number(3, 3)", DECIMALS),
            Map.entry(
                    "f float",
                    "0|-0.0|1|-1|0.5|-0.5|2.5|2.675|0.49999999999999994|1e-7|-1e20|1152921504606846976|1e308|nan|inf|-inf"),
            Map.entry("b boolean", "true|false"),
            Map.entry("s varchar", "hello|| a b |ß É😀e\u0301|a,b,,c|l|12.50|İa\0|1.0000001|-7|a%_\\|2024-01-31|aa"),
            Map.entry("p varchar(5)", "l||,| a|😀|hello|a|%|1"),
            Map.entry("z binary", "|00|ff|6162|c3a9"),
            Map.entry("d date", TIMESTAMPS),
            Map.entry("t time(9)", "00:00|23:30:01|23:59:59.999999999|12:00:00.5"),
            Map.entry("ts timestamp", TIMESTAMPS),
            Map.entry("tn timestamp(9)", TIMESTAMPS),
            Map.entry("tl timestamp_ltz", TIMESTAMPS),
            Map.entry("tz timestamp_tz", TIMESTAMPS + OFFSETS),
            Map.entry("tzn timestamp_tz(9)", TIMESTAMPS + OFFSETS),
            Map.entry(
                    "v variant",
                    "9|10|1e1|10.0|-0|-7|0.1234567|true|null|\"a\"|\"\\u0061\"|\"é\"|[]|[1,null,\"a\",1.0]|[[2],[1]]|"
                            + "{\"a\":1,\"b\":[2]}|{\"b\":[2.0],\"a\":1}|1" + "0".repeat(40))));

    private static final List<String> LITERALS = List.of(
            "0",
            "1",
            "2",
            "-1",
            "-2",
            "30",
            "0.5",
            "''",
            "'a'",
            "','",
            "'l'",
            "'1.5'",
            "'%l_o'",
            "'%é_E%'",
            "'UTC'",
            "'Asia/Tokyo'",
            "'inet'",
            "'day'",
            "'month'",
            "'[1]'",
            "'<a><a/></a>'",
            "'a:b'",
            "'::1'",
            "'6162'",
            "true",
            "parse_json('[1]')",
            "[[1], [2, 1]]",
            "['a']",
            "{'a': 1}",
            "'END'");
    private static final List<String> DATE_PARTS = List.of(
            "year",
            "quarter",
            "month",
            "week",
            "day",
            "hour",
            "minute",
            "second",
            "ms",
            "us",
            "ns",
            "tzh",
            "tzm",
            "epoch_second",
            "epoch_nanosecond");
    private static final List<String> CAST_TYPES = List.of(
            "int",
            "number(3, 0)",
            "number(5, 1)",
            "number(38, 0)",
            "number(38, 20)",
            "float",
            "boolean",
            "varchar",
            "varchar(3)",
            "binary(1)",
            "date",
            "time(0)",
            "time(9)",
            "timestamp(3)",
            "timestamp(9)",
            "timestamp_ltz",
            "timestamp_ltz(9)",
            "timestamp_tz(0)",
            "timestamp_tz(9)",
            "variant",
            "array");

    /** How each operator that is not written between two operands is written. */
    private static final Map<String, List<String>> OPERATOR_FORMS = Map.of(
            "-",
            List.of("? - ?", "- ?"),
            "NOT",
            List.of("NOT ?"),
            "IS NULL",
            List.of("? IS NULL"),
            "IN",
            List.of("? IN (?, ?)"),
            // With a constant operand, DuckDB may drop the others and their errors.
            "BETWEEN",
            List.of("@ BETWEEN ? AND ?"),
            "AND",
            List.of("@ AND @ AND @"),
            "OR",
            List.of("@ OR @"),
            "LIKE",
            List.of("? LIKE ?", "? LIKE 'a!%%' ESCAPE '!'"),
            "CASE",
            List.of("CASE WHEN ? THEN ? WHEN ? THEN ? END"),
            "CASE OF",
            List.of("CASE ? WHEN ? THEN ? ELSE ? END"));

    /** These depend on the clock, the session or chance, so two evaluations differ. */
    private static final Pattern NOT_REPEATABLE = Pattern.compile(
            "CURRENT_.*|LOCAL.*|GETDATE|SYSDATE|LAST_QUERY_ID|GET_DDL|SYSTEM.*|RANDOM|UUID_STRING|SEQ.");

    private static final Map<ZoneId, QueryEngine> ENGINES = new LinkedHashMap<>();
    private static final List<Column> INPUTS = new ArrayList<>();
    private static final Set<String> CHECKED_TEMPLATES = new HashSet<>(Set.of(""));
    private static Fixture fixture;
    private static Table table;

    /** What a COPY made of an expression. A row that failed has no entry. */
    private record Outcome(ColumnType type, SortedMap<Integer, String> values) {}

    @BeforeAll
    static void fill(@TempDir Path folder) throws IOException {
        fixture = new Fixture(folder);
        ENGINES.put(Fixture.PARIS, fixture.engine);
        ENGINES.put(ZoneOffset.of("-03:30"), fixture.newEngine(256, Duration.ofMinutes(1), ZoneOffset.of("-03:30")));
        table = fixture.define("t (" + String.join(", ", COLUMNS.keySet()) + ", id int)");
        Random random = new Random(SEED);
        for (String pool : COLUMNS.values()) {
            INPUTS.add(randomColumn(table.types().get(INPUTS.size()), List.of(pool.split("\\|", -1)), random));
        }
        fixture.insert(
                table,
                IntStream.range(0, ROWS)
                        .mapToObj(row -> IntStream.rangeClosed(0, INPUTS.size())
                                .mapToObj(index -> index == INPUTS.size()
                                        ? row
                                        : BoxedValues.valueAt(
                                                INPUTS.get(index),
                                                row,
                                                table.types().get(index)))
                                .toList())
                        .toList());
    }

    @AfterAll
    static void close() {
        ENGINES.values().forEach(QueryEngine::close);
        fixture.store.close();
    }

    /** Each form has a {@code ?} for an operand, {@code @} for a column, {@code #} for a date part, or {@code *} for a list of operands. */
    static Stream<String> forms() {
        Set<FunctionDefinition> seen = new HashSet<>();
        Stream<String> functions = FunctionRegistry.INSTANCE.functions().entrySet().stream()
                .filter(entry -> entry.getValue().kind().isScalar()
                        && !NOT_REPEATABLE.matcher(entry.getKey()).matches())
                .filter(entry -> seen.add(entry.getValue()))
                .map(entry -> entry.getKey().equals("TIME_SLICE") ? "TIME_SLICE(?, 2, '#')" : entry.getKey() + "(*)");
        Stream<String> operators = FunctionRegistry.INSTANCE.operators().keySet().stream()
                .flatMap(symbol -> OPERATOR_FORMS.getOrDefault(symbol, List.of("? " + symbol + " ?")).stream());
        return Stream.of(functions, operators, CAST_TYPES.stream().map(type -> "?::" + type))
                .flatMap(forms -> forms);
    }

    @ParameterizedTest
    @MethodSource("forms")
    void aCopyAndAQueryAgree(String form) {
        Random random = new Random(form.hashCode() + SEED);
        List<String> differences = new ArrayList<>();
        Set<String> tried = new HashSet<>();
        int checked = 0;
        for (int attempt = 0; attempt < (checked < CASES ? MAX_ATTEMPTS : MIN_ATTEMPTS); attempt++) {
            String expression = expression(form, random, true);
            ZoneId zone = List.copyOf(ENGINES.keySet()).get(random.nextInt(ENGINES.size()));
            Term term = tried.add(expression) ? bind(expression, zone) : null;
            if (term == null || (checked >= CASES && CHECKED_TEMPLATES.contains(templateOf(term)))) {
                continue;
            }
            Outcome copied = copy(expression, term, zone);
            if (attempt > MAX_ATTEMPTS / 2
                    || copied.values().values().stream().anyMatch(value -> !value.equals(NULL))) {
                checked++;
                CHECKED_TEMPLATES.add(templateOf(term));
                difference(expression, zone, copied, random)
                        .ifPresent(found -> differences.add(expression + " in " + zone + ": " + found));
            }
        }

        assertThat(differences).isEmpty();
        assertThat(checked).as("expressions that bind for %s", form).isPositive();
    }

    private static Optional<String> difference(String expression, ZoneId zone, Outcome copied, Random random) {
        SortedMap<Integer, String> selected;
        try {
            selected = select(expression, copied.type(), zone, copied.values().keySet());
        } catch (SqlException error) {
            return Optional.of("only SELECT fails: " + error.getMessage());
        }
        try (Rows none = Fixture.start(ENGINES.get(zone), "select " + expression + " from t limit 0")) {
            if (!none.columns().get(0).type().equals(copied.type())) {
                return Optional.of(none.columns().get(0).type() + " in SELECT, " + copied.type() + " in COPY");
            }
        }
        for (int row : copied.values().keySet()) {
            if (!copied.values().get(row).equals(selected.get(row))) {
                return Optional.of(selected.get(row) + " in SELECT, "
                        + copied.values().get(row) + " in COPY, for " + inputs(expression, row));
            }
        }
        List<Integer> failed = IntStream.range(0, ROWS)
                .filter(row -> !copied.values().containsKey(row))
                .boxed()
                .collect(Collectors.toList());
        Collections.shuffle(failed, random);
        for (int row : failed.subList(0, Math.min(failed.size(), 1))) {
            try {
                return Optional.of(select(expression, copied.type(), zone, Set.of(row))
                        + " in SELECT, an error in COPY, for " + inputs(expression, row));
            } catch (SqlException expected) {
                // Both fail.
            }
        }
        return Optional.empty();
    }

    private static String expression(String form, Random random, boolean mayNest) {
        String filled = form.endsWith("(*)") ? withArguments(form.replace("(*)", ""), random) : form;
        return Pattern.compile("[?@#]")
                .matcher(filled)
                .replaceAll(place -> Matcher.quoteReplacement(
                        switch (place.group()) {
                            case "#" -> pick(DATE_PARTS, random);
                            case "@" -> column(random);
                            default -> operand(random, mayNest);
                        }));
    }

    private static String withArguments(String function, Random random) {
        FunctionDefinition definition = FunctionRegistry.INSTANCE.function(function);
        int count = random.nextInt(
                definition.minArguments(), Math.min(definition.maxArguments(), definition.minArguments() + 3) + 1);
        String call = function + "(" + String.join(", ", Collections.nCopies(count, "?")) + ")";
        return definition.kind() == FunctionDefinition.Kind.SCALAR_WITH_DATE_PART
                ? call.replaceFirst("[?]", "#")
                : call;
    }

    private static String operand(Random random, boolean mayNest) {
        int kind = random.nextInt(20);
        if (kind == 0 && mayNest) {
            return "(" + expression(pick(forms().toList(), random), random, false) + ")";
        }
        return kind < 6 ? "(" + pick(LITERALS, random) + ")" : column(random);
    }

    private static String column(Random random) {
        return table.columns().get(random.nextInt(INPUTS.size())).name();
    }

    private static String pick(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Null if the expression does not bind, or if a constant part of it fails, which DuckDB may report for no row. */
    private static Term bind(String sql, ZoneId zone) {
        try {
            Term term = new Binder(
                            reference -> new Term.Input(table.types().get(slot(reference)), slot(reference)), zone)
                    .bind(SqlParser.parseExpression(sql));
            Terms.outermost(List.of(term), Term::isConstant).forEach(KernelCompiler::evaluateConstant);
            return term;
        } catch (SqlException refused) {
            return null;
        }
    }

    /** The SQL template at the top of a tree, without its numbers, and the kinds of type it is used on. Empty if none. */
    private static String templateOf(Term term) {
        if (term instanceof Term.Let let) {
            return templateOf(let.body());
        }
        return term instanceof Call call && call.sql() != null
                ? call.sql().replaceAll("[0-9]", "")
                        + call.type().getClass()
                        + call.arguments().get(0).type().getClass()
                : "";
    }

    private static Outcome copy(String sql, Term term, ZoneId zone) {
        Expression expression = SqlParser.parseExpression(sql);
        ColumnType type = term.type().equals(UNTYPED) ? VARCHAR : term.type();
        Inputs columns = leaf -> leaf instanceof Expression.Column
                ? Optional.of(new Input(slot(leaf), table.types().get(slot(leaf))))
                : Optional.empty();
        Column result = Column.of(type);
        Set<Integer> failed = new HashSet<>();
        new ExpressionCompiler(zone)
                .compile(expression, columns, type, ValueFormats.defaults(zone), false)
                .newEvaluator()
                .append(INPUTS, ROWS, result, (row, error) -> failed.add(row));
        SortedMap<Integer, String> values = new TreeMap<>();
        IntStream.range(0, ROWS)
                .filter(row -> !failed.contains(row))
                .forEach(row -> values.put(row, show(BoxedValues.valueAt(result, row, type))));
        return new Outcome(type, values);
    }

    private static SortedMap<Integer, String> select(
            String expression, ColumnType type, ZoneId zone, Set<Integer> rows) {
        String ids = rows.stream().map(row -> ", " + row).collect(Collectors.joining());
        String sql = "select " + expression + ", id from t where id in (-1" + ids + ")";
        // The result is assigned to columns of its own types, as the COPY's is.
        List<ColumnType> types = List.of(type, INT);
        try (Rows result = ENGINES.get(zone)
                .run(((Statement.Select) SqlParser.parse(sql)).query(), Namespace.DEFAULT, ExternalTables.NONE, types)
                .rows()) {
            SortedMap<Integer, String> values = new TreeMap<>();
            for (List<Object> row = result.next(); row != null; row = result.next()) {
                values.put(((Long) row.get(1)).intValue(), show(row.get(0)));
            }
            return values;
        }
    }

    private static int slot(Expression column) {
        return table.columns().stream().map(TableColumn::name).toList().indexOf(((Expression.Column) column).name());
    }

    private static String inputs(String expression, int row) {
        return IntStream.range(0, INPUTS.size())
                .filter(slot -> List.of(expression.split("\\W+", -1))
                        .contains(table.columns().get(slot).name()))
                .mapToObj(slot -> table.columns().get(slot).name() + " = "
                        + show(BoxedValues.valueAt(
                                INPUTS.get(slot), row, table.types().get(slot))))
                .collect(Collectors.joining(", "));
    }

    private static String show(Object value) {
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        return value instanceof String text ? "'" + text + "'" : Objects.toString(value, NULL);
    }

    private static Column randomColumn(ColumnType type, List<String> pool, Random random) {
        Column column = Column.of(type);
        while (column.size() < ROWS) {
            String text = pick(pool, random);
            if (random.nextInt(10) == 0) {
                column.appendNull();
                continue;
            }
            Term value = type instanceof Json
                    ? new Binder(reference -> Term.untypedNull(), Fixture.PARIS)
                            .bind(SqlParser.parseExpression("parse_json($$" + text + "$$)"))
                    : Calls.orNull(Term.text(text), input -> Casts.cast(input, type, Fixture.PARIS));
            Column one = KernelCompiler.evaluateConstant(value);
            if (!one.isNull(0)) {
                column.appendRow(one, 0);
            }
        }
        return column;
    }
}
