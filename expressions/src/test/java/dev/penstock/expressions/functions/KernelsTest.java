package dev.penstock.expressions.functions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.expressions.functions.Kernels.Argument;
import dev.penstock.expressions.text.BadValue;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.types.ColumnType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KernelsTest {
    private static final ZoneId ZONE = ZoneId.of("America/New_York");
    private static final ColumnType TEXT = ColumnType.Text.VARCHAR;
    private static final List<ColumnType> TYPES = List.of(
            TEXT,
            TEXT,
            TEXT,
            ColumnType.Whole.INT,
            ColumnType.Whole.INT,
            new ColumnType.Decimal(38, 0),
            new ColumnType.Decimal(38, 37),
            new ColumnType.Real(),
            new ColumnType.Bool(),
            ColumnType.Binary.BINARY,
            new ColumnType.Date(),
            new ColumnType.Time(9),
            new ColumnType.Timestamp(9, true),
            new ColumnType.Timestamp(0, false),
            new ColumnType.Json(ColumnType.Json.Kind.VARIANT));
    private static final List<String> VALUES = List.of(
            "",
            " ",
            "0",
            "-1",
            "3",
            "0.5",
            "ff",
            "é😀",
            "%_\\",
            "nan",
            "1e308",
            "true",
            "null",
            "\"\"",
            "[]",
            "{}",
            "[1,{\"a\":\"\\ud800\"}]",
            "<a>1</a>",
            "9223372036854775807",
            "-9223372036854775808",
            "9".repeat(38),
            "0001-01-01",
            "9999-12-31 23:59:59",
            "2024-03-10 02:30",
            "23:59:59.999999999");
    private static final List<String> CONSTANTS =
            List.of("", "a", "day", "ns", "epoch_nanosecond", "UTC", "YYYY", "$9,990.09", "X", "hex", "utf8", "i");

    @Test
    void constantsTakeNoColumn() {
        Kernels.Bound bound =
                Kernels.bind("REPLACE", List.of(new Argument.TextConstant("a-b"), new Argument.Values(TEXT)), ZONE);

        Column result = bound.newKernel().apply(List.of(texts(List.of("-"))), 1, (row, fault) -> {});

        assertThat(bound.type()).isEqualTo(TEXT);
        assertThat(((TextColumn) result).getString(0)).isEqualTo("ab");
    }

    @Test
    void resultsThatOutgrowABatchFailTheFile() {
        List<Argument> arguments =
                List.of(new Argument.TextConstant("a".repeat(1 << 20)), new Argument.TextConstant("b"));
        List<BadValue> faults = new ArrayList<>();

        Kernels.bind("CONCAT", arguments, ZONE).newKernel().apply(List.of(), 4096, (row, fault) -> faults.add(fault));

        assertThat(faults).hasSize(4096 - 128).allMatch(BadValue::failsFile);
    }

    @Test
    void anyCallIsRefusedOrGivesEachRowAValueOrAFault() {
        Random random = new Random(3);
        int evaluated = 0;
        for (String name : Kernels.names()) {
            for (int attempt = 0; attempt < 60; attempt++) {
                List<Argument> arguments = Stream.generate(() -> argument(random))
                        .limit(random.nextInt(5))
                        .toList();
                Kernels.Bound bound;
                try {
                    bound = Kernels.bind(name, arguments, ZONE);
                } catch (SqlException refused) {
                    continue;
                }
                List<Column> columns = arguments.stream()
                        .filter(Argument.Values.class::isInstance)
                        .map(values -> column(((Argument.Values) values).type(), random))
                        .toList();
                List<Integer> failed = new ArrayList<>();

                Column result = bound.newKernel().apply(columns, 20, (row, fault) -> failed.add(row));

                assertThat(result.size()).as("%s%s", name, arguments).isEqualTo(20);
                assertThat(failed)
                        .as("%s%s", name, arguments)
                        .doesNotHaveDuplicates()
                        .allMatch(result::isNull);
                evaluated++;
            }
        }
        assertThat(evaluated).isGreaterThan(1000);
    }

    @Test
    void theManualListsEveryFunction() throws IOException {
        String manual = Files.readString(Path.of("../docs/transformations.md"));

        assertThat(Kernels.names())
                .filteredOn(name -> name.matches("\\w+"))
                .allMatch(name -> manual.contains("`" + name.replace("TRY_", "") + "`"));
    }

    private static Argument argument(Random random) {
        return switch (random.nextInt(6)) {
            case 0 -> new Argument.TextConstant(CONSTANTS.get(random.nextInt(CONSTANTS.size())));
            case 1 -> new Argument.NumberConstant(BigDecimal.valueOf(random.nextInt(-1, 10)));
            default -> new Argument.Values(TYPES.get(random.nextInt(TYPES.size())));
        };
    }

    /** Awkward values, and NULL in place of those that are not of the type. */
    private static Column column(ColumnType type, Random random) {
        Column texts =
                texts(random.ints(20, 0, VALUES.size()).mapToObj(VALUES::get).toList());
        Kernels.Bound reader = type instanceof ColumnType.Json
                ? Kernels.bind("TRY_PARSE_JSON", List.of(new Argument.Values(TEXT)), ZONE)
                : Kernels.bindCast(TEXT, type, true, ZONE);
        return reader.newKernel().apply(List.of(texts), 20, (row, fault) -> {});
    }

    private static Column texts(List<String> values) {
        TextColumn column = (TextColumn) Column.of(TEXT);
        column.turnPlain();
        values.forEach(column::append);
        return column;
    }
}
