package dev.penstock.query.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.expressions.convert.ValueFormats;
import dev.penstock.expressions.functions.ExpressionCompiler;
import dev.penstock.expressions.text.BinaryFormat;
import dev.penstock.expressions.text.DateTimeFormat;
import dev.penstock.expressions.text.NumberStyle;
import dev.penstock.query.rows.Rows;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.types.ColumnType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds SELECT to COPY: each expression of agreement.txt has the same value in both, or fails in both. */
class KernelAgreementTest {
    private static final String FAILS = "fails";
    private static final int CASES_PER_EXPRESSION = 12;
    private static final Pattern SAMPLE = Pattern.compile("<([a-z]+)>");
    private static final ValueFormats FORMATS = new ValueFormats(
            NumberStyle.PLAIN,
            DateTimeFormat.AUTO,
            DateTimeFormat.AUTO,
            DateTimeFormat.AUTO,
            BinaryFormat.HEX,
            Fixture.PARIS);
    private static final Map<String, List<String>> SAMPLES = new HashMap<>();
    private static final List<String> EXPRESSIONS = new ArrayList<>();
    private static Fixture fixture;

    @BeforeAll
    static void read(@TempDir Path folder) throws IOException {
        fixture = new Fixture(folder);
        try (InputStream table = KernelAgreementTest.class.getResourceAsStream("agreement.txt")) {
            new String(table.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .forEach(KernelAgreementTest::readLine);
        }
    }

    private static void readLine(String line) {
        Matcher samples = Pattern.compile("([a-z]+): (.*)").matcher(line);
        Matcher calls = Pattern.compile("([A-Z0-9_ ]+) (\\(.*)").matcher(line);
        if (samples.matches()) {
            SAMPLES.put(samples.group(1), List.of(samples.group(2).split(" ; ", -1)));
        } else if (calls.matches()) {
            Stream.of(calls.group(1).split(" ", -1)).forEach(name -> EXPRESSIONS.add(name + calls.group(2)));
        } else {
            EXPRESSIONS.add(line);
        }
    }

    @AfterAll
    static void close() {
        fixture.close();
    }

    static List<String> expressions() {
        return EXPRESSIONS;
    }

    @ParameterizedTest
    @MethodSource("expressions")
    void aQueryAndACopyAgree(String template) {
        Random random = new Random(template.hashCode());
        List<String> cases = IntStream.range(0, CASES_PER_EXPRESSION)
                .mapToObj(round -> fill(template, round, random))
                .distinct()
                .toList();
        List<String> differences = new ArrayList<>();
        int failures = 0;
        for (String expression : cases) {
            ColumnType type = ColumnType.Text.VARCHAR;
            String selected;
            try (Rows rows = Fixture.start(fixture.engine, "select " + expression)) {
                type = rows.columns().get(0).type();
                Column column = Column.of(type);
                Fixture.append(column, type, rows.next().get(0));
                selected = show(column);
            } catch (SqlException refused) {
                selected = FAILS;
                failures++;
            }
            String copied = copied(expression, type);
            if (!selected.equals(copied)) {
                differences.add(expression + " is " + selected + " in SELECT, and " + copied + " in COPY");
            }
        }
        assertThat(differences).isEmpty();
        assertThat(failures).as(template).isLessThan(cases.size());
    }

    /** The first place takes each of its samples in turn, and the others take any. */
    private static String fill(String template, int round, Random random) {
        int first = template.indexOf('<');
        return SAMPLE.matcher(template).replaceAll(place -> {
            List<String> samples = SAMPLES.get(place.group(1));
            return Matcher.quoteReplacement(
                    "(" + samples.get(place.start() == first ? round % samples.size() : random.nextInt(samples.size()))
                            + ")");
        });
    }

    private static String copied(String expression, ColumnType type) {
        Column column = Column.of(type);
        List<Integer> faults = new ArrayList<>();
        try {
            new ExpressionCompiler(Fixture.PARIS)
                    .compile(SqlParser.parseExpression(expression), reference -> Optional.empty(), type, FORMATS, false)
                    .newEvaluator()
                    .append(List.of(), 1, column, (row, fault) -> faults.add(row));
        } catch (SqlException refused) {
            return FAILS;
        }
        return faults.isEmpty() ? show(column) : FAILS;
    }

    private static String show(Column column) {
        if (column.isNull(0)) {
            return "NULL";
        }
        if (column instanceof FixedColumn fixed) {
            return HexFormat.of().formatHex(fixed.values(), 0, fixed.width());
        }
        return column instanceof TextColumn text
                ? "'" + text.getString(0) + "'"
                : String.valueOf(((BooleanColumn) column).get(0));
    }
}
