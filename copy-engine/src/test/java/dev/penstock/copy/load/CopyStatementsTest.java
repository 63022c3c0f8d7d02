package dev.penstock.copy.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.copy.plan.FileSelection;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.FileFormat;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Pipe;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CopyStatementsTest extends SiteTest {
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            nowhere FROM @s                           => Table 'MAIN.PUBLIC.NOWHERE' does not exist.
            t FROM @nowhere                           => Stage 'MAIN.PUBLIC.NOWHERE' does not exist.
            t FROM @s/../up                           => A path in a folder stage cannot hold
            t (id, id) FROM @s                        => Column ID is listed twice.
            t (id, nam) FROM @s                       => Column NAM is not in table MAIN.PUBLIC.T. Did you mean
            t (name) FROM @s                          => Column ID is NOT NULL, so the column list must name it.
            t FROM @s ON_EROR = CONTINUE              => ON_EROR is not an option of COPY INTO. Did you mean
            t FROM @s ON_ERROR = SKIP_FILE_0          => ON_ERROR is not valid. It takes ABORT_STATEMENT
            t FROM @s ON_ERROR = 'SKIP_FILE_101%'     => ON_ERROR is not valid.
            t FROM @s FORCE = TRUE FORCE = TRUE       => FORCE is stated twice.
            t FROM @s FORCE = 1                       => FORCE is not valid. It takes TRUE or FALSE.
            t FROM @s PATTERN = '*.csv'               => A pattern is a regular expression
            t FROM @s VALIDATION_MODE = RETURN_ROWS   => VALIDATION_MODE is not valid.
            t FROM @s FILE_FORMAT = nothing           => 'MAIN.PUBLIC.NOTHING' does not exist.
            """)
    void aBadStatementIsRefusedWithItsCause(String statement, String message) {
        site.table("id INT NOT NULL, name VARCHAR");
        assertThatThrownBy(() -> site.compile("COPY INTO " + statement))
                .isInstanceOf(SqlException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            TYPE = ORC                                    => TYPE = ORC is not supported yet.
            SKIP_HEADERS = 1                              => SKIP_HEADERS is not an option of a CSV file format. Did you mean
            SKIP_HEADER = 'one'                           => SKIP_HEADER is not valid. It takes a whole number
            FIELD_DELIMITER = ''                          => It takes 1 to 20 characters, or NONE.
            FIELD_DELIMITER = ('a')                       => FIELD_DELIMITER takes a value without parentheses.
            FIELD_DELIMITER = '0xA7'                      => Its bytes must be UTF-8
            FIELD_DELIMITER = ';' RECORD_DELIMITER = ';;' => none may be part of another.
            ESCAPE = 'ab'                                 => It takes one visible ASCII character, or NONE.
            COMPRESSION = LZMA                            => It takes one of AUTO, NONE, GZIP
            ENCODING = 'KLINGON'                          => 'KLINGON' is no known encoding.
            THOUSANDS_SEPARATOR = '.'                     => THOUSANDS_SEPARATOR is not valid.
            BINARY_FORMAT = OCTAL                         => It takes one of HEX, BASE64, UTF8.
            """)
    void aBadFormatIsRefusedWithItsCause(String options, String message) {
        assertThatThrownBy(() -> site.compile("COPY INTO t FROM @s " + format(options)))
                .isInstanceOf(SqlException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"FORCE = TRUE", "ON_ERROR = ABORT_STATEMENT", "PURGE = TRUE"})
    void aPipeRefusesWhatOnlyAStatementCanDo(String option) {
        assertThatThrownBy(() -> site.compile(Site.pipe(option, Pipe.OnFileChange.HOLD)))
                .hasMessageContaining("cannot be used in a pipe");
    }

    @Test
    void aNamedFormatIsUsedWithTheOptionsBesideIt() throws IOException {
        site.define(
                new FileFormat(Namespace.DEFAULT.schemaName().child("F"), "FIELD_DELIMITER = '^' SKIP_HEADER = 1", ""));
        site.load("FILE_FORMAT = f", "h\n1^a\n");
        site.load(format("FORMAT_NAME = 'public.f' SKIP_HEADER = 0"), "2^b\n");
        assertThat(site.rows()).containsExactly("1|a", "2|b");
    }

    @Test
    void aPipeMatchesBelowItsLocationAndPassesOverWhatIsNotData() {
        FileSelection files = site.compile(Site.pipe("PATTERN = '[^b].*'", Pipe.OnFileChange.HOLD))
                .files();
        assertThat(Stream.of("a.csv", "b.csv", "d/a.csv", "d/", "_SUCCESS", "d/.a", "_temporary/a")
                        .filter(name -> files.covers(files.location().append(name))))
                .containsExactly("a.csv", "d/a.csv");
    }
}
