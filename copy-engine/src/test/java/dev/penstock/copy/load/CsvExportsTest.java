package dev.penstock.copy.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadStatus;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Files as spreadsheets and databases write them. */
class CsvExportsTest extends SiteTest {
    private static final String HEADER = "SKIP_HEADER = 1";
    private static final String BY_NAME = "MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE " + format("PARSE_HEADER = TRUE");
    private static final String BACKSLASH = "ESCAPE_UNENCLOSED_FIELD = '\\\\'";

    @Test
    void theHeaderShowsTheSeparatorEvenWhereCommasWouldFit() throws IOException {
        site.table("name VARCHAR, price VARCHAR");
        for (String header : List.of("name;price", "Produkt;Preis")) {
            assertThat(reads(HEADER, header + "\r\ntea;1,50\r\ncoffee;12,99\r\n", "tea|1,50", "coffee|12,99")
                            .notes())
                    .isEqualTo("Read with FIELD_DELIMITER = ';'.");
        }
        fails(HEADER, "name;price, net\ntea;1,50\n", "0:0 Both ',' and ';' could separate");
        reads(HEADER, "a\tb\nSmith, J\t1\n", "Smith, J|1");
        reads(HEADER, "name,price\ntea;1,50\n", "tea;1|50");
        reads(HEADER + " FIELD_DELIMITER = ','", "name;price\ntea;1,50\n", "tea;1|50");
        assertThat(copy("FROM (SELECT $1, $2 FROM @s) " + format(HEADER), "a;b\ntea;1,50\n"))
                .containsExactly("tea|1,50");
    }

    @Test
    void withoutAHeaderTheColumnsDecideBetweenTwoSeparatorsOrTheFileIsRefused() throws IOException {
        reads("", "1,a;b\n2,10;20\n", "1|a;b", "2|10;20");
        reads("", "1,10;20\n", "1|10;20");
        reads("", "1;Smith, J\n", "1|Smith, J");
        site.table("name VARCHAR, price NUMBER(10,2)");
        fails("", "tea;1,50\ncoffee;12,99\n", "0:0 Both ',' and ';' could separate");
        reads("", "tea;1,50\ncoffee,12\n", "tea;1|50.00", "coffee|12.00");
        site.table("name VARCHAR, city VARCHAR");
        fails("", "Smith, J\tOslo\n", "0:0 Both ',' and '\\t' could separate");
    }

    @Test
    void linesAboveAHeaderThatNamesTheColumnsAreSkipped() throws IOException {
        for (String options : List.of(HEADER, "PARSE_HEADER = TRUE")) {
            assertThat(reads(options, "Report\n\nid,name\n1,a\n", "1|a").notes())
                    .isEqualTo("Skipped 2 lines above the header.");
            reads(options, "Sales, 2024;;\r\nBy \"Ann;\r\n;\r\nname;id\r\na,b;1\r\n", "1|a,b");
            reads(options, "Account,123\nPeriod,January\nid,name\n1,a\n", "1|a");
            fails(options, "Report\nid,name\nx,a\n", "3:1 ");
            fails(options, "x,y\n1,a\nid,name\n2,b\n", "3:1 This line names the columns");
        }
        assertThat(copy("FROM @s " + BY_NAME, "Report\nName,All\n\nextra;name;id\nx;a;1\n"))
                .containsExactly("1|a");
        fails("", "Report\nid,name\n1,a\n", "2:1 This line names the columns");
    }

    @Test
    void blanksAreTrimmedWhereTheHeaderHasOneAfterEverySeparator() throws IOException {
        assertThat(reads(HEADER, "id, name\n1, Green tea\n", "1|Green tea").notes())
                .contains("TRIM_SPACE = TRUE");
        reads(HEADER + " TRIM_SPACE = FALSE", "id, name\n1, Green tea\n", "1| Green tea");
        reads(HEADER, "id,name\n1, Green tea\n", "1| Green tea");
        site.settings = SNOWFLAKE;
        reads(HEADER, "id, name\n1, Green tea\n", "1| Green tea");
    }

    @Test
    void fieldsAreCountedUnderAColumnListAndBelowTheHeaderOfASelect() throws IOException {
        String select = "FROM (SELECT $1, $2 FROM @s) ";
        assertThat(copy("(id, name) FROM @s", "1,Acme, Inc\n"))
                .singleElement()
                .asString()
                .contains("Number of columns in file (3)");
        assertThat(copy("(id, name) FROM @s", "1,a\n2"))
                .singleElement()
                .asString()
                .startsWith("2:2 End of record");
        assertThat(copy(select + format(HEADER), "id,name\n1,Acme, Inc\n"))
                .singleElement()
                .asString()
                .contains("3 fields for 2");
        assertThat(copy(select + format("ERROR_ON_COLUMN_COUNT_MISMATCH = TRUE"), "1,a,x\n2,b"))
                .singleElement()
                .asString()
                .contains("2 fields for 3");
        assertThat(copy(select + format(HEADER), "a,b,c\n1,a,x\n")).containsExactly("1|a");
        assertThat(copy(select, "1,a,x\n2,b\n")).containsExactly("1|a", "2|b");
        site.settings = SNOWFLAKE;
        assertThat(copy("(id, name) FROM @s", "1,Acme, Inc\n")).containsExactly("1|Acme");
    }

    @Test
    void anEscapeBeforeALetterIsDecodedKeptOrRefusedAsStated() throws IOException {
        String file = "1,a\\nb\n2,a\\\\nb\n3,\\N\n";
        reads(BACKSLASH + " DECODE_ESCAPES = TRUE", file, "1|a\nb", "2|a\\nb", "3|∅");
        reads(BACKSLASH + " DECODE_ESCAPES = TRUE", "1,\\t\\101\\x42\\303\\251\\%\\,\n", "1|\tABé%,");
        fails(BACKSLASH + " DECODE_ESCAPES = TRUE", "1,\\377\n", "1:3 \"T\"[\"NAME\":2] Invalid UTF8");
        reads(BACKSLASH + " DECODE_ESCAPES = FALSE", file, "1|a\\nb", "2|a\\nb", "3|∅");
        fails(BACKSLASH, file, "1:3 \"T\"[\"NAME\":2] The value 'a\\nb' holds '\\n'. Set DECODE_ESCAPES");
        fails("ESCAPE = '\\\\'", "1,\"a\\nb\"\n", "1:3 \"T\"[\"NAME\":2] The value");
        site.settings = SNOWFLAKE;
        reads("", file, "1|a\\nb", "2|a\\nb", "3|∅");
    }

    @Test
    void anEscapeInsideQuotesGoesBeforeADelimiter() throws IOException {
        reads("ESCAPE = '\\\\'", "1,\"Low\\, High\"\n2,\"a\\\r\nb\"\n", "1|Low, High", "2|a\r\nb");
        fails("ESCAPE = '\\\\'", "1,\"a\\\nb\"\nx,c\n", "3:1 ");
        site.settings = SNOWFLAKE;
        reads("ESCAPE = '\\\\' FIELD_OPTIONALLY_ENCLOSED_BY = '\"'", "1,\"a\\,b\"\n", "1|a\\,b");
    }

    @Test
    void escapesAreInferredOnlyWhereTheyChangeNoOtherValue() throws IOException {
        reads("", "1,c\\\\c\n", "1|c\\\\c");
        reads("", "1,a\\\nb\n2,\\N\n", "1|a\nb", "2|∅");
        fails("", "1,c\\\\c\n2,a\\\nb\n", "1:4 The file fits only if backslashes are escapes");
        assertThat(site.load("ON_ERROR = CONTINUE", "2,a\\\nb\n1,c\\\\c\n").status())
                .isEqualTo(LoadStatus.LOAD_FAILED);
    }

    @Test
    void aHyphenMatchesAnUnderscoreAndTheNoteNamesWhatDidNotMatch() throws IOException {
        site.table("account_id VARCHAR, bytes INT, region VARCHAR");
        Load load = site.load(BY_NAME, "account-id,bytes,zone\n0001,4,x\n");
        assertThat(site.rows()).containsExactly("0001|4|∅");
        assertThat(load.notes())
                .isEqualTo(
                        "Left out names that are no columns of the table: 'zone'. Columns that the file lacks stayed empty: REGION.");
        site.settings = SNOWFLAKE;
        assertThat(copy("FROM @s " + BY_NAME, "account-id,bytes\n0001,4\n")).containsExactly("∅|4|∅");
    }

    /** The rows that a file adds, or its error. */
    private List<String> copy(String statement, String content) throws IOException {
        LoadResult result = site.run("COPY INTO t " + statement + " FORCE = TRUE", site.write("file", content));
        Load load = result.files().get(0).line().orElseThrow();
        return load.error() == null ? site.rowsByFile(result).get(0) : List.of(error(load));
    }

    @Test
    void rowsAboveALineThatLooksLikeAHeaderAreNeverSkipped() throws IOException {
        String byName = "MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE " + format("PARSE_HEADER = TRUE");
        assertThat(site.load(byName, "ts,name\n1,hello\n2,bye\n3,select;id;name;x\n")
                        .rows()
                        .loaded())
                .isEqualTo(3);

        assertThat(site.load(format("SKIP_HEADER = 1"), "# part 1\n1,a\n2,b\nid,name\n3,c\n")
                        .status())
                .isEqualTo(LoadStatus.LOAD_FAILED);
    }

    @Test
    void aSeparatorInsideTextDoesNotUnseatTheComma() throws IOException {
        site.table("name VARCHAR, tag VARCHAR");
        reads("SKIP_HEADER = 1", "Item,Type|Tag\ntea,x|y\n", "tea|x|y");

        site.table("id NUMBER(38,0), ids VARCHAR");
        reads("", "1,10|20\n2,30|red\n", "1|10|20", "2|30|red");
        reads("", "1,10;20\n", "1|10;20");

        site.table("name VARCHAR, quantity INT");
        reads("", "tea,150\t\n", "tea|150");
    }
}
