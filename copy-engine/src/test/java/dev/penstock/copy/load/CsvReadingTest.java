package dev.penstock.copy.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.copy.plan.ReadSettings;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.RowCounts;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvReadingTest extends SiteTest {
    private static final String HEADER = "SKIP_HEADER = 1";

    @Test
    void quotesFollowRfc4180AndBackslashesAreData() throws IOException {
        reads("", "1,\"a,\"\"b\"\"\r\nc\"\n2, \"d\" \n3,5\" nail\n", "1|a,\"b\"\r\nc", "2|d", "3|5\" nail");
        reads("", "1,a\\\n2,\\N\n3,\"\\N\"\n4,\"\"\n5,\n\"\",x", "1|a\\", "2|∅", "3|\\N", "4|", "5|∅", "∅|x");
        fails("", "1,a\n2,\"b\n3,c\n", "2:3 The quote that opens '\"b\\x0A3,c\\x0A' is not closed before the end");
        fails("", "1,\"a\"b\n", "1:3 Found a character instead of field delimiter ','");
    }

    @Test
    void aParsedHeaderMayEndInAnyLineBreakAndFollowEmptyRows() throws IOException {
        for (String end : List.of("\n", "\r\n", "\r")) {
            reads("PARSE_HEADER = TRUE", ",\n\nname,id\na,1\n".replace("\n", end), "1|a");
            fails("PARSE_HEADER = TRUE", "id,\"na\nme\"\nx,a\n".replace("\n", end), "3:1 ");
        }
    }

    @Test
    void theOnlyOtherDialectThatFitsIsUsedAndNoted() throws IOException {
        assertThat(reads("", "1;a,b\n2;c\n", "1|a,b", "2|c").notes()).isEqualTo("Read with FIELD_DELIMITER = ';'.");
        reads("", "1\ta\n", "1|a");
        reads("", "1|a\n", "1|a");
        reads("", "1,a\\,b\n", "1|a,b");
        fails("", "1;a|b\n", "1:6 Number of columns in file (1) does not match");
        fails("FIELD_DELIMITER = ','", "1;a\n", "1:4 Number of columns in file (1)");
        fails("ESCAPE_UNENCLOSED_FIELD = NONE", "1,a\\,b\n", "1:5 Number of columns in file (3)");
    }

    @Test
    void aSeparatorLineIsHonouredAndCostsNoRow() throws IOException {
        reads("", "sep=;\r\n1;a,b\n", "1|a,b");
        reads(HEADER, "sep=;\nid;name\n1;a\n", "1|a");
        reads("SKIP_HEADER = 2", "sep=;\nid;name\n1;a\n2;b\n", "1|a", "2|b");
        fails(
                "",
                "sep=;\nid;name\n1;a\n",
                "2:1 This line names the columns, and would load as data. Set SKIP_HEADER = 2.");
        fails("", "sep=;\n1,a\n", "2:4 Number of columns");
    }

    @Test
    void anyLineEndAndEmptyRowsAreTolerated() throws IOException {
        reads("", "\uFEFF1,a\r\n2,b\r3,c\n4,d", "1|a", "2|b", "3|c", "4|d");
        assertThat(reads("", "\n1,a\n \t\n,\n,,,\n", "1|a").notes()).isEqualTo("Skipped 4 empty rows.");
        reads("", "1,a,\n2,b,\n3,c\n", "1|a", "2|b", "3|c");
        fails("", "1,a\n2,b,\n", "2:4 Field delimiter ',' found while expecting record delimiter");
        reads("", "");
        reads(HEADER, "id,name");
        site.table("name VARCHAR");
        reads("", "a\n\nb\n", "a", "∅", "b");
    }

    @Test
    void aHeaderIsFollowedByNameAndNeverLoadsAsData() throws IOException {
        reads(HEADER, " Name ,\"ID\"\na,1\n", "1|a");
        reads(HEADER, "x,y\n1,a\n", "1|a");
        fails(
                HEADER,
                "name,id\na,1\nb\n",
                "3:2 End of record reached while expected to parse column '\"T\"[\"ID\":1]'");
        fails("", "id,name\n1,a\n", "1:1 This line names the columns, and would load as data. Set SKIP_HEADER = 1.");

        fails(HEADER, "\"the\nid\",name\n1,a\n", "1:1 A name in the header holds a line break. Set SKIP_HEADER = 2.");
        reads("SKIP_HEADER = 2", "\"the\nid\",name\n1,a\n", "1|a");
        fails(HEADER + " RECORD_DELIMITER = ';'", "x,y;1,a;2,b", "1:1 SKIP_HEADER counts lines");
        assertThat(error(site.load("", "x,y\n1,a\n"))).endsWith("If this line is a header, set SKIP_HEADER = 1.");
    }

    @Test
    void delimiterAndEscapeOptionsAreObeyed() throws IOException {
        for (String caret : List.of("'^'", "'0x5e'", "'\\136'", "'\\\\136'", "'\\x5e'")) {
            reads("FIELD_DELIMITER = " + caret, "1^a,b\n", "1|a,b");
        }
        for (String cent : List.of("'¢'", "'0xC2A2'", "'\\xC2\\xA2'")) {
            reads("FIELD_DELIMITER = " + cent, "1¢£\n", "1|£");
        }
        reads("FIELD_DELIMITER = '||' RECORD_DELIMITER = '<>'", "1||a\n<b<>2||c|<>", "1|a\n<b", "2|c|");
        reads("RECORD_DELIMITER = NONE", "1,a\nb\n", "1|a\nb\n");
        reads("FIELD_OPTIONALLY_ENCLOSED_BY = NONE", "1,\"a\n", "1|\"a");
        reads("FIELD_OPTIONALLY_ENCLOSED_BY = '0x27'", "1,'a,''b'\n", "1|a,'b");
        reads("ESCAPE = '\\\\'", "1,\"a\\\"b\\\\\"\n", "1|a\"b\\");
        reads("ESCAPE_UNENCLOSED_FIELD = '\\\\'", "1,a\\,b\\\nc\\\\\n2,\\N\n", "1|a,b\nc\\", "2|∅");
    }

    @Test
    void fieldAndRecordOptionsAreObeyed() throws IOException {
        reads("", " 1 , a \n", "1| a ");
        reads("TRIM_SPACE = TRUE", "1, a \n2, \" b \" \n3, \n", "1|a", "2| b ", "3|∅");
        reads("NULL_IF = ('NA', '')", "NA,\\N\n1,\"NA\"\n2,\"\"\n", "∅|\\N", "1|∅", "2|∅");
        reads("EMPTY_FIELD_AS_NULL = FALSE", "1,\n", "1|");
        fails("EMPTY_FIELD_AS_NULL = FALSE", ",a\n", "1:1 \"T\"[\"ID\":1] Numeric value '' is not recognized");
        reads("SKIP_BLANK_LINES = TRUE", "1,a\n\n,\n", "1|a", "∅|∅");
        fails("SKIP_BLANK_LINES = FALSE", "1,a\n\n", "2:1 End of record reached");
        reads("ERROR_ON_COLUMN_COUNT_MISMATCH = FALSE", "1\n2,b,c\n", "1|∅", "2|b");
        fails("MULTI_LINE = FALSE", "1,\"a\nb\"\n", "1:1 A field of the record");
        fails("MULTI_LINE = FALSE RECORD_DELIMITER = ';'", "1,\"a;b\";", "1:1 A field of the record");
    }

    @Test
    void encodingIsTheMarksOrTheStatedOneOrUtf8() throws IOException {
        site.load(format("ENCODING = 'WINDOWS1252'"), "\uFEFF1,é😀\n".getBytes(UTF_16LE));
        site.load(format("ENCODING = 'ISO88591'"), "2,é\n".getBytes(ISO_8859_1));
        site.load(format("REPLACE_INVALID_CHARACTERS = TRUE"), "3,é\n".getBytes(ISO_8859_1));
        site.load(format("ENCODING = 'UTF16BE'"), ("4,a" + "😀".repeat(20_000)).getBytes(UTF_16BE));
        assertThat(site.rows()).containsExactly("1|é😀", "2|é", "3|\uFFFD", "4|a" + "😀".repeat(20_000));
        assertThat(error(site.load("", "1,a\n2,é\n".getBytes(ISO_8859_1))))
                .startsWith("2:3 ")
                .contains("ENCODING");
        assertThat(error(site.load("", "1,abc\n".getBytes(UTF_16LE)))).contains("ENCODING = 'UTF16LE'");
        assertThat(error(site.load(format("ENCODING = 'ASCII'"), "1,é\n"))).contains("ENCODING");
        site.table("name VARCHAR");
        reads("SKIP_BYTE_ORDER_MARK = FALSE", "\uFEFFa", "\uFEFFa");
    }

    @Test
    void eachTypeLoadsItsValuesAndNull() throws IOException {
        site.table("a INT, b NUMBER(30,2), c FLOAT, d BOOLEAN, e BINARY, f VARIANT, g OBJECT, h ARRAY");
        reads(
                "",
                "1.2e1,1.5,.25, yes ,4142,1.10,\"{\"\"a\"\":1}\",[2]\n12.0,,,,,,,\n",
                "12|1.50|0.25|true|AB|1.10|{\"a\":1}|[2]",
                "12" + "|∅".repeat(7));
        site.table("a DATE, b TIME, c TIMESTAMP, d TIMESTAMP_NTZ(9), e TIMESTAMP_TZ");
        site.settings = new ReadSettings(ZoneOffset.ofHours(-1), 1000);
        reads(
                "",
                "31 Jan 2024,00:00:01,1970-01-01T00:00:02Z,1970-01-01 00:00:03,1970-01-01 00:00:00\n",
                "2024-01-31|1000000|2000000|3000000000|3600000000 -01:00");
        reads(
                "DATE_FORMAT = 'DD/MM/YYYY' TIME_FORMAT = 'HH24.MI' TIMESTAMP_FORMAT = 'YYYY MM DD'",
                "01/02/2024,00.01,1970 01 02,,\n",
                "2024-02-01|60000000|86400000000|∅|∅");
        site.table("a BINARY, b BINARY");
        reads("BINARY_FORMAT = BASE64", "QUI=,\n", "AB|∅");
        reads("BINARY_FORMAT = UTF8", " a ,\"\"\n", " a |");
    }

    @Test
    void numbersThatCouldBeMisreadAreErrors() throws IOException {
        fails("", "1,a\n1.5,b\n", "2:1 \"T\"[\"ID\":1] Numeric value '1.5'");
        fails("", "1.23457E+11,a\n", "1:1 \"T\"[\"ID\":1] Numeric value '1.23457E+11'");
        site.table("a NUMBER(9,2), b INT");
        assertThat(error(site.load("", "\"1,234\",1\n"))).contains("THOUSANDS_SEPARATOR");
        assertThat(error(site.load(format("DECIMAL_SEPARATOR = '.'"), "12,5;1\n1;2\n")))
                .contains("DECIMAL_SEPARATOR");
        reads("FIELD_DELIMITER = ';' DECIMAL_SEPARATOR = ',' THOUSANDS_SEPARATOR = '.'", "1.234,5;1\n", "1234.50|1");
    }

    @Test
    void eachFileProvesItsOwnOrderOfDayAndMonth() throws IOException {
        site.table("day DATE");
        site.copy("", site.write("eu", "01/02/2024\n13/02/2024\n"), site.write("us", "01/02/2024\n02/13/2024\n"));
        assertThat(site.rows()).containsExactly("2024-02-01", "2024-02-13", "2024-01-02", "2024-02-13");
        reads("", "01/02/2024\n".repeat(3) + "13/02/2024\n", "2024-02-01", "2024-02-01", "2024-02-01", "2024-02-13");
        for (String ambiguousError : List.of("2024-01-01\n01/02/2024\n", "13/02/2024\n02/13/2024\n")) {
            Load load = site.load("ON_ERROR = CONTINUE", ambiguousError);
            assertThat(load.status()).isEqualTo(LoadStatus.LOAD_FAILED);
            assertThat(error(load)).startsWith("2:1 ").contains("DATE_FORMAT");
        }
    }

    @Test
    void anErrorGivesItsLineCharacterColumnAndValue() throws IOException {
        site.table("name VARCHAR(3), id INT NOT NULL");
        fails(HEADER, "h\n\"a\r\nb\"x\n", "2:1 Found a character");
        fails(HEADER, "h\n\"a\nb\",1\n\né😀,x\n", "5:4 \"T\"[\"ID\":2] Numeric value 'x' is not recognized");
        fails("", "\"a\nb\",x\n", "2:4 \"T\"[\"ID\":2] Numeric value 'x'");
        fails("", "a,1\nb,\n", "2:3 \"T\"[\"ID\":2] NULL result in a non-nullable column");
        fails("ERROR_ON_COLUMN_COUNT_MISMATCH = FALSE", "a\nb,1\n", "1:2 \"T\"[\"ID\":2] NULL result");
        fails("", "éééé,1\n", "1:1 \"T\"[\"NAME\":1] User character length limit (3) exceeded by string 'éééé'");
        site.load("TRUNCATECOLUMNS = TRUE", "é😀ab,1\n");
        site.load("ENFORCE_LENGTH = FALSE", "abcd,2\n");
        assertThat(site.rows()).containsExactly("é😀a|1", "abc|2");
    }

    @Test
    void aColumnListTakesFieldsByPositionAndLeavesTheRestNull() throws IOException {
        site.table("a INT, b VARCHAR, c INT");
        site.run(
                "COPY INTO t (c, b) FROM @s " + format(HEADER + " ERROR_ON_COLUMN_COUNT_MISMATCH = FALSE"),
                site.write("listed", "b,c\n1,x,surplus\n2\n"));
        assertThat(site.rows()).containsExactly("∅|x|1", "∅|∅|2");
    }

    @ParameterizedTest
    @CsvSource({
        "ABORT_STATEMENT, 0",
        "SKIP_FILE, 0",
        "CONTINUE, 3",
        "SKIP_FILE_2, 0",
        "SKIP_FILE_3, 3",
        "SKIP_FILE_39%, 0",
        "SKIP_FILE_40%, 3"
    })
    void onErrorDecidesWhetherTheGoodRowsLoad(String onError, int loaded) throws IOException {
        Load load = site.load("ON_ERROR = '" + onError + "'", "1,a\nx,b\n3,c\n4\n5,e\n");
        assertThat(load.status()).isEqualTo(loaded == 0 ? LoadStatus.LOAD_FAILED : LoadStatus.PARTIALLY_LOADED);
        assertThat(load.rows()).isEqualTo(new RowCounts(5, loaded, 2));
        assertThat(error(load)).startsWith("2:1 ");
        assertThat(site.rows()).isEqualTo(List.of("1|a", "3|c", "5|e").subList(0, loaded));
    }

    @Test
    void continueStillFailsAFileOfBadRowsOrOneWhoseQuoteSwallowedRecords() throws IOException {
        site.load("ON_ERROR = CONTINUE", "x,a\n");
        site.load("ON_ERROR = CONTINUE", "0,z\n1,\"a\n2,b\n3,\"c\"\n");
        site.load("ON_ERROR = CONTINUE " + format("RECORD_DELIMITER = ';'"), "0,z;1,\"a;2,b;3,\"c\";");
        assertThat(site.rows()).isEmpty();
    }
}
