package dev.penstock.copy.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.RowCounts;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a column's values prove about its decimal mark and its unit, and other spellings that exports use. */
class ColumnEvidenceTest extends SiteTest {
    private static final String HEADER = "SKIP_HEADER = 1";
    private static final String JSON = "MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE " + format("TYPE = JSON");

    @Test
    void aEuropeanSpreadsheetLoads() throws IOException {
        site.table("name VARCHAR, price NUMBER(10,2)");
        assertThat(reads(HEADER, "name;price\r\ntea;1,50\r\ncoffee;12,99\r\n", "tea|1.50", "coffee|12.99")
                        .notes())
                .isEqualTo("Read with FIELD_DELIMITER = ';'. Read PRICE with a decimal comma.");
        reads(HEADER, "name;price\na;1.500\nb;1,500\nc;-1 234,5\n", "a|1500.00", "b|1.50", "c|-1234.50");
        reads(HEADER, "name;price\na;1.500\nb;1.234.567\n", "a|1500.00", "b|1234567.00");
        reads("", "a,1.500\nb,\"2,5\"\n", "a|1500.00", "b|2.50");
        reads("", "a\t1.500\nb\t2,5\n", "a|1500.00", "b|2.50");
        site.settings = SNOWFLAKE;
        fails("FIELD_DELIMITER = ';'", "tea;1,50\n", "1:5 \"T\"[\"PRICE\":2] Numeric value '1,50' is not recognized");
    }

    @Test
    void aStrayCommaNeverMakesItsColumnAThousandTimesLarger() throws IOException {
        site.table("w NUMBER(10,3), p FLOAT");

        for (String file :
                List.of("1.125,2.5\n\"2,5\",1.1\n", "1.125,1\n2.375,1\n\"2,5\",1\n", "1.125;2.5\n10.100.200;1.1\n")) {
            assertThat(error(site.load("", file))).as(file).contains("DECIMAL_SEPARATOR");
        }
        assertThat(site.load("ON_ERROR = CONTINUE", "1.125,2.5\n2.375,3.75\n1,\"9,99\"\n")
                        .rows())
                .isEqualTo(new RowCounts(3, 2, 1));
    }

    @Test
    void commasInTextCastNoDoubtOnPlainNumbers() throws IOException {
        site.table("w NUMBER(10,3), s VARCHAR");
        reads("", "0,\"$1,200\"\n1.250,b\n", "0.000|$1,200", "1.250|b");

        site.table("w NUMBER(10,3), p FLOAT");
        reads("", "0;3.14\n1.250;2.5\n", "0.000|3.14", "1.250|2.5");
    }

    @Test
    void thousandsAreReadWhereTheColumnProvesItsDecimalPoint() throws IOException {
        site.table("n FLOAT");
        reads("", "\"1,500\"\n2.25\n1.500\n", "1500.0", "2.25", "1.5");
        reads("", "\"1,500\"\n\"1,234,567\"\n1'000\n", "1500.0", "1234567.0", "1000.0");
        reads("", "1.500\n3\n", "1.5", "3.0");
        reads("FIELD_DELIMITER = ';'", "1.500\n3.000\n", "1.5", "3.0");
    }

    @Test
    void aMarkThatTheColumnDoesNotProveIsAnErrorThatNamesTheOption() throws IOException {
        site.table("a FLOAT, b FLOAT");
        for (String file : List.of(
                "1,500;1\n2;2\n",
                "1.500;1,5\n",
                "950;1\n1.200;1\n",
                "1,500;1,5\n",
                "1.500;1\n1,5;1\n1.5;1\n",
                "1.500,1\n1.234.567,1\n")) {
            assertThat(error(site.load("", file))).as(file).contains("DECIMAL_SEPARATOR", "THOUSANDS_SEPARATOR");
        }
        assertThat(site.load("ON_ERROR = CONTINUE", "1.25,1\n\"1,5\",2\n").rows())
                .isEqualTo(new RowCounts(2, 1, 1));
    }

    @ParameterizedTest
    @ValueSource(ints = {20_000, 4 << 20})
    void onlyTheWholeRecordsOfTheFirstMebibyteAreEvidence(int sliceBytes) throws IOException {
        site.slices(sliceBytes);
        site.table("pad VARCHAR, n FLOAT");
        String options = "ON_ERROR = CONTINUE " + format("FIELD_DELIMITER = ';'");
        String kibibyte = "x".repeat(1017) + ";1.500\n";
        site.load(options, kibibyte.repeat(1000) + "a;2,5\n" + kibibyte.repeat(100));
        assertThat(site.rows()).hasSize(1101).allMatch(row -> row.endsWith("|1500.0") || row.equals("a|2.5"));
        assertThat(site.load(options, kibibyte.repeat(1100) + "a;2,5\n").status())
                .isEqualTo(LoadStatus.LOAD_FAILED);
        // The mebibyte ends after "1,5".
        assertThat(site.load(options, kibibyte.repeat(1023) + "x".repeat(1020) + ";1,500\n")
                        .rows()
                        .rejected())
                .isOne();
        site.table("pad VARCHAR, born TIMESTAMP");
        String early = "{\"pad\":\"" + "x".repeat(1000) + "\",\"born\":2678400000}\n";
        String late = "{\"born\":1709287200000}\n";
        assertThat(site.load(JSON, early + late.repeat(200) + early.repeat(1100))
                        .notes())
                .contains("milliseconds");
        assertThat(error(site.load("ON_ERROR = CONTINUE " + JSON, early.repeat(1100) + late)))
                .contains("EPOCH_MILLISECONDS");
    }

    @ParameterizedTest
    @CsvSource({
        "1709287200000 2678400000, 2024-03-01 1970-02-01",
        "631152000000, 1990-01-01",
        "0, 1970-01-01",
        "1709287200000 0 86400000 -86400000, 2024-03-01 1970-01-01 1970-01-02 1969-12-31",
        "1709287200 253402300799 -62135596800, 2024-03-01 9999-12-31 0001-01-01",
        "1709287200000.0 253402300799000, 2024-03-01 9999-12-31",
        "-315619200000000 1709287200000000, 1960-01-01 2024-03-01",
        "631152000000000000, 1990-01-01",
        "20240131 1709287200 2024-02-01, 2024-01-31 2024-03-01 2024-02-01"
    })
    void aColumnOfEpochsHasOneUnit(String values, String days) throws IOException {
        site.table("born DATE");
        reads("", values.replace(' ', '\n'), days.split(" ", -1));
    }

    @Test
    void millisecondsOfAnyYearLoad() throws IOException {
        Random random = new Random(5);
        site.table("born TIMESTAMP");
        for (long[] range : new long[][] {{-62135596800000L, 253402300799999L}, {-2208988800000L, 1709287200000L}}) {
            long[] epochs = random.longs(20_000, range[0], range[1]).toArray();
            int before = site.rows().size();
            site.load(
                    JSON,
                    LongStream.of(epochs)
                            .mapToObj(epoch -> "{\"born\":" + epoch + "}\n")
                            .collect(Collectors.joining()));
            assertThat(site.rows().stream().skip(before).toList())
                    .isEqualTo(LongStream.of(epochs)
                            .mapToObj(epoch -> String.valueOf(epoch * 1000))
                            .toList());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1709287200 1709287200000",
                "1709287200 32503593600",
                "1709287200000 946684800",
                "1709287200000 946684800000 1709287200",
                "12345678901",
                "202401311000",
                "157766400000000",
                "864000"
            })
    void anUnclearUnitIsAnErrorThatSaysHowToStateIt(String values) throws IOException {
        site.table("born TIMESTAMP");
        assertThat(error(site.load("", values.replace(' ', '\n')))).contains("TIMESTAMP_FORMAT = 'EPOCH_SECONDS'");
    }

    @Test
    void anEpochDoesNotTurnOtherNumbersInto1970() throws IOException {
        site.table("born DATE");

        assertThat(site.load("ON_ERROR = CONTINUE", "2024-01-31\n2024-02-01\n45000\n0\n5551234567\n")
                        .rows())
                .isEqualTo(new RowCounts(5, 2, 3));
        assertThat(site.load("ON_ERROR = CONTINUE", "1709287200\n2024\n202401\n")
                        .rows())
                .isEqualTo(new RowCounts(3, 1, 2));
    }

    @Test
    void aStatedUnitIsObeyedAndACastRefusesToDisagreeWithItsColumn() throws IOException {
        site.table("born TIMESTAMP");
        reads(
                "TIMESTAMP_FORMAT = 'EPOCH_MILLISECONDS'",
                "2678400000\n-1.5\n1970-01-01 00:00:01\n",
                "2678400000000",
                "-1500",
                "1000000");
        fails(
                "TIMESTAMP_FORMAT = 'EPOCH_SECONDS'",
                "1709287200000\n",
                "1:1 \"T\"[\"BORN\":1] Timestamp '1709287200000' is out of range");
        LoadResult cast = site.run(
                "COPY INTO t FROM (SELECT $1::TIMESTAMP FROM @s)", site.write("cast", "1709287200000\n2678400000\n"));
        assertThat(error(cast.files().get(0).line().orElseThrow()))
                .startsWith("2:1 ")
                .contains("TO_TIMESTAMP");
        fails("", "2024-01-31\n0\n", "2:1 ");
        site.settings = SNOWFLAKE;
        reads("", "631152000000\n2678400000\n", "631152000000000", "2678400000000000");
    }

    @Test
    void databasesOwnSpellingsLoad() throws IOException {
        site.table("b BINARY, at TIMESTAMP_TZ, day DATE");
        reads(
                "DATE_FORMAT = 'DD-MON-RR'",
                "\\x48690a,1970-01-01 00:19:33+00:19:32,17-DEC-50\n0x41,1970-01-01 00:00:00-00:00:01,01-JAN-49\n",
                "Hi\n|1000000 +00:19:32|1950-12-17",
                "A|1000000 -00:00:01|2049-01-01");
    }

    @Test
    void anAccountantsMinusIsNamedAsTheCause() throws IOException {
        for (String number : List.of("(2)", "2-", "\u22122")) {
            assertThat(error(site.load("", number + ",a\n"))).contains("needs a plain minus");
        }
    }

    @Test
    void pythonsNonFiniteNumbersLoad() throws IOException {
        site.table("x FLOAT, v VARIANT, s VARCHAR");
        site.load(
                JSON,
                "{\"x\":NaN,\"v\":[NaN,-Infinity,-1,\"NaN\"],\"s\":Infinity}\n{\"x\": -Infinity,\"s\":\"\\n\"}\n");
        assertThat(site.rows()).containsExactly("NaN|[\"NaN\",\"-Infinity\",-1,\"NaN\"]|Infinity", "-Infinity|∅|\n");
    }

    @Test
    void aValueInSingleQuotesIsBlamedOnThose() throws IOException {
        site.table("id VARCHAR, day DATE");
        assertThat(error(site.load("", "'1','2012-12-17'\n")))
                .contains("FIELD_OPTIONALLY_ENCLOSED_BY")
                .doesNotContain("DATE_FORMAT");
        assertThat(error(site.load("", "'a,b','2012-12-17'\n"))).contains("FIELD_OPTIONALLY_ENCLOSED_BY");
    }
}
