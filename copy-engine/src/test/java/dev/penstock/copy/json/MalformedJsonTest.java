package dev.penstock.copy.json;

import static dev.penstock.copy.json.Reading.WHOLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.copy.format.Format;
import dev.penstock.copy.format.FormatSettings;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MalformedJsonTest {
    private final Format json = limitedTo(1000, 10, "");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'a':1}             | 2  | single quotes
            {"a":1,}            | 8  | a trailing comma
            {"é":[1,]}          | 9  | a trailing comma
            {"a":nan}           | 6  | a misspelt NaN or Infinity
            {"a":-Infinity.5}   | 6  | a misspelt NaN or Infinity
            {"a":True}          | 6  | lower case
            {"a":1} // one      | 9  | a comment
            {"a":               | 6  | the line ends before its document does
            {"a":"b             | 8  | the line ends before its document does
            {"a":"\\ud83d"}     | 7  | a lone surrogate
            {"a":"C:\\x"}       | 9  | an unknown escape
            {"a":1,"a":2}       | 8  | ALLOW_DUPLICATE
            {"a":007}           | 6  | leading zero
            {"a":1.}            | 6  | lacks a digit
            {a:1}               | 2  | Put each key in double quotes
            {"a" 1}             | 6  | a colon is missing
            {"a":"b"c"}         | 9  | a comma or } is missing
            {"a":1}}            | 8  | text follows the document
            1,2,3               | 3  | TYPE = CSV
            id,name             | 1  | TYPE = CSV
            <a/>                | 1  | TYPE = XML
            [[[[[[[[[[[]]]]]]]]]]] | 11 | deeper than the limit of 10
            """)
    void aBadLineIsRejectedWithItsPlaceAndCauseAndReadingGoesOn(String line, int character, String cause)
            throws IOException {
        byte[] file = ("{\"a\":0}\r\n\r\n" + line + "\r\n{\"a\":9}\r\n").getBytes(UTF_8);
        for (int size = 1; size <= file.length + 1; size++) {
            Reading reading = Reading.of(json, WHOLE, file, size);
            assertThat(reading.rows).containsExactly("{\"a\":0}", "{\"a\":9}");
            assertThat(reading.faults).singleElement().satisfies(fault -> {
                assertThat(fault.message()).startsWith("Error parsing JSON: ").contains(cause);
                assertThat(fault).isEqualTo(new Reading.Fault(3, character, fault.message(), false, line));
            });
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"a\":1,}{\"a\":2}",
                "{\"a\":1,},{\"a\":2}",
                "{\n\"a\": x\n}\n{\n\"a\": 2\n}",
                "{}\n{}\n{}\n{\n\"a\": [\n{},\nx]}",
                "\"id\",\"name\"\n1,2"
            })
    void aFaultThatMightSwallowOrInventRowsFailsTheFile(String file) throws IOException {
        assertThat(Reading.of(json, WHOLE, file).failed()).isTrue();
    }

    @Test
    void anArrayCutAnywhereFailsTheFileAsCutShort() throws IOException {
        String whole = "[{\"a\":[true,-1.5e3]},\n \"b\", 12]";
        for (int length = 1; length < whole.length(); length++) {
            Reading reading =
                    Reading.of(limitedTo(100, 10, "STRIP_OUTER_ARRAY = TRUE"), WHOLE, whole.substring(0, length));
            assertThat(reading.failed()).isTrue();
            assertThat(reading.faults.get(0).message()).contains("cut short");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {16, 1 << 16})
    void aRecordPastTheLimitFailsTheFileButALongerArrayOfThemStreams(int sliceBytes) throws IOException {
        byte[] file = ("[" + "{\"a\":1},".repeat(500) + "{}]\n{}").getBytes(UTF_8);
        Reading whole = Reading.of(json, WHOLE, file, sliceBytes);
        assertThat(whole.failed()).isTrue();
        assertThat(whole.faults.get(0).message()).contains("max-record-size (1000 bytes)", "STRIP_OUTER_ARRAY");
        assertThat(Reading.of(limitedTo(1000, 10, "STRIP_OUTER_ARRAY = TRUE"), WHOLE, file, sliceBytes).rows)
                .hasSize(502);
    }

    @Test
    void prettyPrintedDocumentsAndLinesWithCommasStreamInSlices() throws IOException {
        for (String record : new String[] {"{\n  \"a\": 1\n}\n", "{\"a\":1},\n", "{\"a\":1}"}) {
            Reading reading = Reading.of(json, WHOLE, record.repeat(150_000).getBytes(UTF_8), 512);
            assertThat(reading.rows).hasSize(150_000);
            assertThat(reading.slices).isGreaterThan(2000);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{\"a\" 1},{\"a\":2},3]",
                "[1,x,2,3]",
                "{\"a\" 1}{\"a\":2}{}",
                "{}x{}{}",
                "1,\n}x\n2\n",
                "{}\n{}\n[\n{}\n [1]\n{}",
                "\0\n\0Z\nZ\nZ",
                ",\n 4w,\"b\n5\n"
            })
    void aMessageIsTheSameWhereverSlicesEnd(String file) throws IOException {
        Format stripping = limitedTo(1000, 10, "STRIP_OUTER_ARRAY = TRUE");
        List<String> messages = Reading.of(stripping, WHOLE, file).faults.stream()
                .map(Reading.Fault::message)
                .toList();
        for (int size = 1; size <= file.length(); size++) {
            assertThat(Reading.of(stripping, WHOLE, file.getBytes(UTF_8), size).faults)
                    .extracting(Reading.Fault::message)
                    .isNotEmpty()
                    .isEqualTo(messages);
        }
    }

    @Test
    void nestingNeedsNoStack() throws IOException {
        String deep = "[{\"a\":".repeat(50_000) + "1" + "}]".repeat(50_000);
        assertThat(Reading.of(limitedTo(1 << 20, 100_000, ""), WHOLE, deep).rows)
                .containsExactly(deep);
    }

    private static Format limitedTo(int maxRecordBytes, int maxNesting, String options) {
        return Reading.format(
                JsonFormat::of, options, new FormatSettings(ZoneOffset.UTC, maxRecordBytes, maxNesting, false));
    }
}
