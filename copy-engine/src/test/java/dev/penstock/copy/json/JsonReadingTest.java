package dev.penstock.copy.json;

import static dev.penstock.copy.json.Reading.SETTINGS;
import static dev.penstock.copy.json.Reading.WHOLE;
import static dev.penstock.copy.json.Reading.named;
import static dev.penstock.copy.json.Reading.shape;
import static dev.penstock.copy.json.Reading.text;
import static dev.penstock.copy.json.Reading.variant;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.copy.format.Format;
import dev.penstock.copy.format.FormatSettings;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Rejections;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.expressions.text.BadFileException;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Base64;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Documents are written here with single quotes, which {@link #read} makes double. */
class JsonReadingTest {
    /** Forty lines, each with a square number as its id. */
    private static final byte[] BROTLI = Base64.getDecoder()
            .decode(
                    "G7EB+I3DOCb8EMXgp+bUKS0wysq0fd4KImRpQGoH9rhZA/PO00gyqAcogIFZvJ/nw0/D8fQwouEEl5jlJYCitilN0jhh25EJM6DJulG5KRpuuirrtWYFCD9C1m2cJE1qOmm290w=");

    @Test
    void aJsonFieldGetsJsonAndAnyOtherGetsText() throws IOException {
        String file = "{'a':'x\\n\\ud83d\\ude00'} {'a':null} {} {'a':1.10} {'a':[1, {'b': 'c d'}]}";
        assertThat(read("", shape(variant("a"), text("a")), file).rows)
                .containsExactly(
                        "\"x\\n\\ud83d\\ude00\"|x\n😀",
                        "null|NULL",
                        "NULL|NULL",
                        "1.10|1.10",
                        "[1,{\"b\":\"c d\"}]|[1,{\"b\":\"c d\"}]");
    }

    @Test
    void anOuterArrayIsStrippedUnaskedOnlyWhenKeysArePicked() throws IOException {
        String file = "[{'a':1},{'a':2}]";
        Reading picked = read("", shape(text("a")), file);
        assertThat(picked.rows).containsExactly("1", "2");
        assertThat(picked.notes).containsExactly("Read with STRIP_OUTER_ARRAY = TRUE.");
        assertThat(read("", shape(named("A", false)), file).rows).containsExactly("1", "2");
        assertThat(read("", WHOLE, file).rows).hasSize(1);
        assertThat(read("", shape(text(1, "a")), file).rows).containsExactly("2");
        assertThat(read("STRIP_OUTER_ARRAY = FALSE", shape(text("a")), file).rows)
                .containsExactly("NULL");
        Format asSnowflake = Reading.format(JsonFormat::of, "", new FormatSettings(ZoneOffset.UTC, 100, 10, true));
        assertThat(Reading.of(asSnowflake, shape(text("a")), "[{\"a\":1}]").rows)
                .containsExactly("NULL");
    }

    @Test
    void everyTopLevelArrayIsStrippedWhenAsked() throws IOException {
        assertThat(read("STRIP_OUTER_ARRAY = TRUE", WHOLE, "[1,[2]]\n[]{}[null]\n3").rows)
                .containsExactly("1", "[2]", "{}", "null", "3");
    }

    @Test
    void namesMatchInAnyCaseUnlessCaseCounts() throws IOException {
        RecordShape shape = shape(named("START_TIME", false), named("id", true));
        Reading both = read("", shape, "{'Start Time':1,'id':2}");
        assertThat(both.rows).containsExactly("1|2");
        assertThat(both.matchedAnyName).isTrue();
        assertThat(both.sawOtherNames).isFalse();
        Reading neither = read("", shape, "{'ID':2,'x':{'id':3}}");
        assertThat(neither.rows).containsExactly("NULL|NULL");
        assertThat(neither.matchedAnyName).isFalse();
        assertThat(neither.sawOtherNames).isTrue();
    }

    @Test
    void twoKeysForOneNameRejectTheirRecordAsDoesARecordWithNoKeys() throws IOException {
        Reading reading =
                read("ALLOW_DUPLICATE = TRUE", shape(named("A", false)), "{'a':1,'A':2}\n{'a':3,'a':4}\n7\n{'A':5}");
        assertThat(reading.rows).containsExactly("4", "5");
        assertThat(reading.faults.get(0).message()).contains("the keys 'a' and 'A' match one column");
        assertThat(reading.faults.get(1).message()).contains("'7' is not an object");
    }

    @Test
    void trimSpaceAndNullIfActOnNamedFieldsOnly() throws IOException {
        RecordShape shape = shape(named("A", false), text("a"));
        assertThat(read("TRIM_SPACE = TRUE NULL_IF = ('n/a')", shape, "{'a':' x '}{'a':' n/a'}").rows)
                .containsExactly("x| x ", "NULL| n/a");
    }

    @Test
    void strippedNullsLeaveElementsInTheirPlaces() throws IOException {
        assertThat(read("STRIP_NULL_VALUES = TRUE", WHOLE, "{'a':null,'b':[null,{'c':null}],'d':null}").rows)
                .containsExactly("{\"b\":[null,{}]}");
    }

    @Test
    void octalNumbersLoadAsDecimalOnes() throws IOException {
        assertThat(read("ENABLE_OCTAL = TRUE", shape(variant(), text(0)), "[010,-017,0,100,1.007,1e-07,'01']").rows)
                .containsExactly("[8,-15,0,100,1.007,1e-07,\"01\"]|8");
        assertThat(read("ENABLE_OCTAL = TRUE", WHOLE, "[08]").faults).hasSize(1);
    }

    @Test
    void multiLineOffRejectsADocumentOfSeveralLines() throws IOException {
        Reading reading = read("MULTI_LINE = FALSE", WHOLE, "{'a':\n1}\n[2]");
        assertThat(reading.rows).containsExactly("[2]");
        assertThat(reading.faults.get(0).message()).contains("MULTI_LINE");
    }

    @Test
    void invalidCharactersAreRejectedOrReplaced() throws IOException {
        byte[] file = "[\"é\"]\n[\"\\ud83d\"]".getBytes(ISO_8859_1);
        RecordShape shape = shape(variant(), text(0));
        assertThat(Reading.of(json(""), shape, file, 64).faults).hasSize(2);
        assertThat(Reading.of(json("IGNORE_UTF8_ERRORS = TRUE"), shape, file, 64).rows)
                .containsExactly("[\"\uFFFD\"]|\uFFFD", "[\"\\ufffd\"]|\uFFFD");
    }

    @Test
    void theEncodingIsStatedOrToldByItsMark() throws IOException {
        assertThat(Reading.of(json(""), WHOLE, "[\"é\"]".getBytes(UTF_16), 64).rows)
                .containsExactly("[\"é\"]");
        assertThat(Reading.of(json("ENCODING = 'ISO88591'"), WHOLE, "[\"é\"]".getBytes(ISO_8859_1), 64).rows)
                .containsExactly("[\"é\"]");
        assertThat(read("SKIP_BYTE_ORDER_MARK = FALSE", WHOLE, "\uFEFF{}")
                        .faults
                        .get(0)
                        .message())
                .contains("byte order mark");
    }

    @Test
    void brotliLoadsWhenStatedAndIsSuggestedWhenNot() throws IOException {
        assertThat(Reading.of(json("COMPRESSION = BROTLI"), shape(text("id")), BROTLI, 64).rows)
                .isEqualTo(IntStream.range(0, 40).mapToObj(n -> "" + n * n).toList());
        assertThatThrownBy(() -> Reading.of(json(""), WHOLE, BROTLI, 64)).hasMessageContaining("COMPRESSION = BROTLI");
    }

    @Test
    void brotliThatIsCutShortOrRunsOnFailsTheFile() {
        byte[] twice = Arrays.copyOf(BROTLI, 2 * BROTLI.length);
        System.arraycopy(BROTLI, 0, twice, BROTLI.length, BROTLI.length);
        for (int length = 1; length <= twice.length; length++) {
            byte[] file = Arrays.copyOf(twice, length);
            if (length != BROTLI.length) {
                assertThatThrownBy(() -> Reading.of(json("COMPRESSION = BROTLI"), WHOLE, file, 1024), "%d", length)
                        .isInstanceOf(BadFileException.class);
            }
        }
    }

    @Test
    void keysThatNeverRepeatAreStillChecked() throws IOException {
        String file = IntStream.range(0, 50_000)
                .mapToObj(n -> "{\"k" + n + "\":1,\"a\":2}\n")
                .collect(Collectors.joining());
        Reading reading =
                Reading.of(json(""), shape(text("a")), (file + "{\"k\":1,\"\\u006b\":2}").getBytes(UTF_8), 1 << 21);
        assertThat(reading.rows).hasSize(50_000).containsOnly("2");
        assertThat(reading.faults).extracting(Reading.Fault::line).containsExactly(50_001L);
    }

    @Test
    void theSampleGivesTheFirstRecordsAgainAndAValueHasItsPlace() throws IOException {
        RecordShape shape = shape(text("a"));
        try (SliceReader slices =
                Reading.open(json(""), shape, "[{\"a\":1},\n {\"é\":0,\"a\":2}]".getBytes(UTF_8), 12)) {
            requireNonNull(slices.next()).close();
            assertThat(new Reading().add(slices.sample(), shape).rows).containsExactly("1", "2");
            Records sample = slices.sample();
            sample.advance(new Rejections());
            assertThat(sample.positionOf(1, 0)).isEqualTo(new Records.SourcePosition(2, 13));
            assertThat(sample.rawText(1, 3)).isEqualTo("{\"");
        }
    }

    @Test
    void otherFormatsCanReadPartOfABufferOfLines() {
        byte[] lines = "[1]\n[2]\n[3]\n".getBytes(UTF_8);
        assertThat(new Reading().add(JsonLines.records(lines, 4, 8, WHOLE, SETTINGS), WHOLE).rows)
                .containsExactly("[2]");
    }

    private static Format json(String options) {
        return Reading.format(JsonFormat::of, options, SETTINGS);
    }

    private static Reading read(String options, RecordShape shape, String file) throws IOException {
        return Reading.of(json(options), shape, file.replace('\'', '"'));
    }
}
