package dev.penstock.copy.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.copy.inference.InferredSchema;
import dev.penstock.copy.inference.SchemaInferrer;
import dev.penstock.copy.parquet.PagesTest;
import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.copy.plan.StagedFiles;
import dev.penstock.copy.scan.ChecksummedFile;
import dev.penstock.copy.typed.FileReading;
import dev.penstock.expressions.names.Types;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.types.ColumnType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is inferred from files always loads them, and loses nothing. */
class InferenceTest extends SiteTest {
    /** Each row holds values that may share a type, or nearly. */
    private static final String[][] FAMILIES = {
        {
            "1",
            "-7",
            " 12 ",
            "123456789012345678",
            "1.5",
            "0.12345678901234567",
            "0.30000000000000004",
            "1e22",
            "NaN",
            "-Infinity",
            "007"
        },
        {
            "2024-01-31", "0001-01-01", "9999-12-31 00:00:00.0000000", "9999-12-31 23:59:59.9999999",
                    "2024-01-31 10:00:00.1234567",
            "2024-01-31T10:00:00.1234560", "2024-01-31 10:00:00+01:00", "2024-01-31 10:00:00+99", "2024-02-30",
                    "2024-01-31 10:00:00.1234567891"
        },
        {"05:40", "23:59:59.123456789", "24:00", "10:00:00.5"},
        {"true", "FALSE", "1", " ", "", "\u20031"}
    };

    @Test
    void randomColumnsLoadIntoTheirInferredTypesUnchanged() throws IOException {
        Random random = new Random(Long.getLong("seed", 1));
        for (String options :
                List.of("PARSE_HEADER = TRUE", "PARSE_HEADER = TRUE EMPTY_FIELD_AS_NULL = FALSE", "TYPE = JSON")) {
            List<List<String>> columns = Stream.generate(() -> FAMILIES[random.nextInt(FAMILIES.length)])
                    .limit(400)
                    .map(family -> random.ints(2, 0, family.length)
                            .mapToObj(index -> family[index])
                            .toList())
                    .toList();
            String content = options.contains("JSON") ? json(columns) : csv(columns);
            List<InferredSchema.Inferred> inferred = infer(options, content.getBytes(UTF_8));
            site.table(inferred.stream()
                    .map(column -> column.name() + " " + column.type())
                    .collect(Collectors.joining(", ")));
            assertThat(site.load("MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE " + format(options), content)
                            .error())
                    .isNull();
            List<String> rows = site.rows();
            for (int row = 0; row < 2; row++) {
                String[] stored = rows.get(row).split("\\|", -1);
                for (int i = 0; i < columns.size(); i++) {
                    assertThat(isSame(
                                    columns.get(i).get(row).strip(),
                                    stored[i].strip(),
                                    inferred.get(i).type()))
                            .as(
                                    "%s as %s is %s",
                                    columns.get(i), inferred.get(i).type(), stored[i])
                            .isTrue();
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "9999-12-31 00:00:00.0000000|TIMESTAMP_NTZ(6)", "2024-01-31 00:00:00.0000000|TIMESTAMP_NTZ(9)",
                        "05:40|TIME(6)",
                "Jan 1 2000|DATE", "31 Jan 2024 10:00 PM|TIMESTAMP_NTZ(6)", "Mayfair 12|VARCHAR"
            })
    void typesAreInferredFromTheUsualSpellings(String value, String type) throws IOException {
        assertThat(infer("", value.getBytes(UTF_8)).get(0).type())
                .isEqualTo(Types.resolve(((Statement.CreateTable) SqlParser.parse("CREATE TABLE t (c " + type + ")"))
                        .columns()
                        .get(0)
                        .type()));
    }

    @Test
    void aTitleIsNotTakenForTheHeader() {
        assertThatThrownBy(() -> infer("PARSE_HEADER = TRUE", "Report\nof May\nid,name\n1,a\n".getBytes(UTF_8)))
                .hasMessageContaining("SKIP_HEADER");
    }

    @Test
    void anInt96KeepsItsFinestDigit() throws IOException {
        int today = 2_460_000;
        int year9999 = 5_373_484;
        assertThat(infer("TYPE = PARQUET", PagesTest.int96File(1000, today, year9999))
                        .get(0)
                        .type())
                .isEqualTo(new ColumnType.Timestamp(6, true));
        assertThat(infer("TYPE = PARQUET", PagesTest.int96File(1, today)).get(0).type())
                .isEqualTo(new ColumnType.Timestamp(9, true));
        assertThat(infer("TYPE = PARQUET", PagesTest.int96File(1, today, year9999))
                        .get(0)
                        .type())
                .isEqualTo(ColumnType.Text.VARCHAR);
    }

    private List<InferredSchema.Inferred> infer(String options, byte[] content) throws IOException {
        site.table("id INT, name VARCHAR");
        CopyPlan plan = site.compile("COPY INTO t FROM (SELECT $1, $1 FROM @s) " + format(options));
        ObjectInfo version = site.source
                .stat(plan.files()
                        .location()
                        .append(site.write("inferred", content))
                        .key())
                .orElseThrow();
        InferredSchema schema = new InferredSchema(true, plan.settings().nameRule());
        new SchemaInferrer(
                        () -> ChecksummedFile.of(version, content),
                        "",
                        new FileReading(content, plan.format().reader()),
                        schema,
                        Long.MAX_VALUE)
                .read(new StagedFiles(plan.stage(), plan.files(), plan.format(), plan.settings()));
        return schema.columns();
    }

    private static boolean isSame(String written, String stored, ColumnType type) {
        if (written.isEmpty() || stored.equals(Rows.NULL)) {
            return written.isEmpty();
        }
        if (type instanceof ColumnType.Time time) {
            return LocalTime.parse(written).toNanoOfDay() == Long.parseLong(stored) * (time.precision() > 6 ? 1 : 1000);
        }
        if (type instanceof ColumnType.Timestamp timestamp) {
            String iso = written.length() == 10 ? written + "T00:00" : written.replace(' ', 'T');
            return OffsetDateTime.parse(iso.contains("+") ? iso : iso + "Z")
                    .toInstant()
                    .equals(Instant.EPOCH.plus(
                            Long.parseLong(stored), timestamp.precision() > 6 ? ChronoUnit.NANOS : ChronoUnit.MICROS));
        }
        if (type instanceof ColumnType.Real && Double.isFinite(Double.parseDouble(stored))) {
            BigDecimal exact = new BigDecimal(written);
            return new BigDecimal(Double.parseDouble(stored))
                            .round(new MathContext(exact.precision()))
                            .compareTo(exact)
                    == 0;
        }
        return written.equalsIgnoreCase(stored);
    }

    private static String csv(List<List<String>> columns) {
        return IntStream.rangeClosed(-1, 1)
                .mapToObj(row -> IntStream.range(0, columns.size())
                        .mapToObj(i -> row < 0
                                ? "c" + i
                                : i % 2 == 0
                                        ? columns.get(i).get(row)
                                        : '"' + columns.get(i).get(row) + '"')
                        .collect(Collectors.joining(",", "", "\n")))
                .collect(Collectors.joining());
    }

    private static String json(List<List<String>> columns) {
        return IntStream.rangeClosed(0, 1)
                .mapToObj(row -> IntStream.range(0, columns.size())
                        .mapToObj(i -> "\"c" + i + "\":" + asJson(columns.get(i).get(row)))
                        .collect(Collectors.joining(",", "{", "}\n")))
                .collect(Collectors.joining());
    }

    private static String asJson(String value) {
        return value.matches("true|NaN|-Infinity|-?(0\\.|[1-9])[0-9.e]*") ? value : '"' + value + '"';
    }
}
