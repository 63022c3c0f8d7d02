package dev.penstock.copy.xml;

import static dev.penstock.copy.json.Reading.WHOLE;
import static dev.penstock.copy.json.Reading.shape;
import static dev.penstock.copy.json.Reading.text;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.copy.format.Format;
import dev.penstock.copy.format.FormatSettings;
import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Rejections;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.copy.json.Reading;
import dev.penstock.expressions.text.BadFileException;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.xml.XmlText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class XmlReadingTest {
    private static final String STRIP = "STRIP_OUTER_ELEMENT = TRUE";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <a/>                                   | {"@":"a","$":""}
            <a id="7" zip="00501"> 1.50 </a>       | {"@":"a","@id":7,"@zip":"00501","$":1.50}
            <a> <b>true</b> </a>                   | {"@":"a","$":{"@":"b","$":true}}
            <a>x<b>12E3</b>+1</a>                  | {"@":"a","$":["x",{"@":"b","$":"12E3"},"+1"]}
            <a>"é&amp;<!-- c --><![CDATA[<\\]]></a> | {"@":"a","$":"\\"é&<\\\\"}
            <n:a xmlns:n="u" n:b="c" xmlns="v"/>   | {"@":"n:a","@xmlns:n":"u","@n:b":"c","@xmlns":"v","$":""}
            <?xml version="1.0"?><!DOCTYPE a [<!-- ' --><!ELEMENT a ANY>]><a/> | {"@":"a","$":""}
            """)
    void anElementBecomesJsonInAFileAndAsAValue(String xml, String json) throws IOException {
        assertThat(read("", xml)).containsExactly(json);
        assertThat(parse(xml)).isEqualTo(json);
    }

    @Test
    void eachTopLevelElementIsARowOrElseEachOfTheirChildren() throws IOException {
        String file = "<r><a>1</a>\n<a>2</a></r>\n<r><b/></r>";
        assertThat(read("", file)).hasSize(2);
        for (int size = 1; size < 80; size++) {
            assertThat(Reading.of(xml(STRIP), shape(text("@"), text("$")), file.getBytes(UTF_8), size).rows)
                    .containsExactly("a|1", "a|2", "b|");
        }
        assertThat(read("", "")).isEmpty();
    }

    @Test
    void spaceAndNumbersStayAsTextWhenAsked() throws IOException {
        assertThat(read("PRESERVE_SPACE = TRUE", "<a> x\n</a>")).containsExactly("{\"@\":\"a\",\"$\":\" x\\n\"}");
        assertThat(read("DISABLE_AUTO_CONVERT = TRUE", "<a>1</a>")).containsExactly("{\"@\":\"a\",\"$\":\"1\"}");
    }

    @Test
    void theEncodingIsTheMarksOrElseTheDeclarations() throws IOException {
        String file = "<?xml version='1.0' encoding='%s'?><a>é</a>";
        for (byte[] bytes : List.of(
                file.formatted("ISO-8859-1").getBytes(ISO_8859_1),
                file.formatted("UTF-16").getBytes(UTF_16),
                file.formatted("utf-16").getBytes(UTF_8))) {
            assertThat(Reading.of(xml(""), shape(text("$")), bytes, 64).rows).containsExactly("é");
        }
        assertThatThrownBy(() -> Reading.of(xml(""), WHOLE, "<a>é</a>".getBytes(ISO_8859_1), 64))
                .hasMessageContaining("ENCODING");
    }

    @Test
    void anEntityOfADtdIsNeverExpanded(@TempDir Path folder) throws IOException {
        Path other = Files.writeString(folder.resolve("other.txt"), "other");
        for (String definition : List.of("SYSTEM '" + other.toUri() + "'", "'inline'")) {
            assertThatThrownBy(() -> read("", "<!DOCTYPE a [<!ENTITY e " + definition + ">]><a>&e;</a>"))
                    .hasMessageContaining("A DTD is never read");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <a><b></a><c/><c/>        | matching end-tag
            <a><b>1</b>               | cut short
            <a>R & D, and more</a>    | &amp;
            </a>                      | has no opening
            id,name                   | correct the TYPE
            <?xml version="1.0"?><a/> | declaration is not at the start
            <!DOCTYPE a><a/>          | DOCTYPE
            """)
    void malformedXmlFailsTheFileWithItsLine(String line, String cause) {
        assertThatThrownBy(() -> read("", "<?xml version='1.0'?>\n<first/>\n" + line))
                .isInstanceOfSatisfying(
                        BadFileException.class,
                        bad -> assertThat(bad.error().describe())
                                .startsWith("Line 3: Error parsing XML: ")
                                .contains(cause));
    }

    @Test
    void theLimitsHoldForEachRecordAndNotForTheFile() throws IOException {
        String file = "<r>" + "<a>&lt;</a>".repeat(20_000) + "</r>";
        assertThat(read(STRIP, file)).hasSize(20_000);
        assertThatThrownBy(() -> read("", file)).hasMessageContainingAll("max-record-size", "STRIP_OUTER_ELEMENT");
        assertThatThrownBy(() -> read("", "<a><!--" + "x".repeat(200_000))).hasMessageContaining("max-record-size");
        assertThat(read("", "<a>x".repeat(10) + "</a>".repeat(10))).hasSize(1);
        assertThatThrownBy(() -> read("", "<a>".repeat(11))).hasMessageContaining("deeper than the limit of 10");
    }

    @Test
    void aValueIsPlacedAtTheLineOfItsRecord() throws IOException {
        try (SliceReader slices = Reading.open(xml(STRIP), WHOLE, "<r>\n<a/>\n\n<a>\n</a></r>".getBytes(UTF_8), 99)) {
            Records records = requireNonNull(slices.next()).records();
            records.advance(new Rejections());
            assertThat(records.positionOf(1, 0).line()).isEqualTo(4);
            assertThat(new Reading().add(slices.sample(), WHOLE).rows).hasSize(2);
        }
    }

    @Test
    void aValueMustBeOneWellFormedElement() {
        for (String xml : List.of("", "<a/><b/>", "<a>", "text")) {
            assertThatThrownBy(() -> parse(xml))
                    .isInstanceOf(BadValueException.class)
                    .hasMessageStartingWith("Error parsing XML: ");
        }
    }

    private static String parse(String xml) {
        byte[] bytes = ("<" + xml + ">").getBytes(UTF_8);
        return new String(XmlText.toJson(bytes, 1, bytes.length - 1), UTF_8);
    }

    private static Format xml(String options) {
        return Reading.format(XmlFormat::of, options, new FormatSettings(ZoneOffset.UTC, 1000, 10, false));
    }

    private static List<String> read(String options, String file) throws IOException {
        return Reading.of(xml(options), WHOLE, file).rows;
    }
}
