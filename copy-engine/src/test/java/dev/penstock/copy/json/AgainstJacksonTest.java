package dev.penstock.copy.json;

import static dev.penstock.copy.json.Reading.shape;
import static dev.penstock.copy.json.Reading.text;
import static dev.penstock.copy.json.Reading.variant;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.copy.format.Format;
import dev.penstock.copy.format.RecordShape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Holds the reader to Jackson on seeded random documents, whole and damaged. */
class AgainstJacksonTest {
    private static final int SEEDS = Integer.getInteger("seeds", 60);
    private static final JsonMapper LENIENT = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();
    private static final JsonMapper STRICT = LENIENT.rebuild()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private static final List<String> KEYS =
            List.of("a", "b", "\\u0063", "", "é", "a key that is longer than three words", "a key that is longer too");
    private static final List<String> PIECES =
            List.of("x", "plain text ", "é", "😀", "\\\"", "\\\\", "\\n", "\\u20ac", "\\/", "]", "},", "[", ":", "#!");
    private static final List<String> BARE = List.of(
            "0", "-0", "7", "-12.50", "1e-07", "2.5E+3", "123456789012345678901234567890", "true", "false", "null");
    private static final List<String> BLANKS_IN_LINE = List.of("", "", "", " ", "\t ");
    private static final List<String> ANY_BLANKS = List.of("", "", " ", "\n", "\r\n  ");
    private static final RecordShape PARTS =
            shape(variant("a"), variant("b", "a"), variant("c", 1), variant("a", 0, "b"));
    private static final List<String> POINTERS = List.of("/a", "/b/a", "/c/1", "/a/0/b");

    private final Format plain = json("STRIP_OUTER_ARRAY = FALSE");
    private final Format stripping = json("STRIP_OUTER_ARRAY = TRUE");

    @Test
    void everyLayoutGivesTheCompactDocumentsAtEverySliceSize() throws IOException {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            List<String> documents = documents(seed, 5, seed % 5 == 0 ? BLANKS_IN_LINE : ANY_BLANKS, false);
            String separator = List.of("\n", "", ",", " ,\n", ",\n").get(seed % 5);
            boolean array = seed % 5 == 4 || (seed % 5 == 2 && random.nextBoolean());
            String joined = String.join(separator, documents);
            byte[] file = (array ? " [" + joined + "]\n" : joined).getBytes(UTF_8);
            List<String> compact = documents(seed, 5, List.of(""), false);
            for (int size = 1; size <= file.length + 1; size++) {
                Reading reading = Reading.of(array ? stripping : plain, Reading.WHOLE, file, size);
                assertThat(reading.faults).as("seed %d, size %d", seed, size).isEmpty();
                assertThat(reading.rows).as("seed %d, size %d", seed, size).isEqualTo(compact);
            }
        }
    }

    @Test
    void pathsFindWhatJacksonFindsWithRepeatedKeysAndStrippedNulls() throws IOException {
        for (int seed = 0; seed < SEEDS; seed++) {
            boolean stripNulls = seed % 2 == 0;
            Format format = json("ALLOW_DUPLICATE = TRUE STRIP_NULL_VALUES = " + stripNulls);
            List<String> documents = documents(seed, 60, ANY_BLANKS, true);
            String file = String.join("\n", documents);
            List<String> parts = Reading.of(format, PARTS, file).rows;
            List<String> texts = Reading.of(format, shape(text("a")), file).rows;
            for (int row = 0; row < documents.size(); row++) {
                JsonNode tree = LENIENT.readTree(documents.get(row));
                if (stripNulls) {
                    removeNullMembers(tree);
                }
                String[] found = parts.get(row).split("\\|", -1);
                for (int field = 0; field < found.length; field++) {
                    JsonNode expected = tree.at(POINTERS.get(field));
                    if (expected.isMissingNode() || (stripNulls && expected.isNull())) {
                        assertThat(found[field]).as(documents.get(row)).isEqualTo("NULL");
                    } else {
                        assertThat((Object) STRICT.readTree(found[field]))
                                .as(documents.get(row))
                                .isEqualTo(expected);
                    }
                }
                JsonNode first = tree.path("a");
                assertThat(texts.get(row))
                        .isEqualTo(first.isTextual() ? first.textValue() : first.isNull() ? "NULL" : found[0]);
            }
        }
    }

    @Test
    void aDamagedLineIsRejectedExactlyWhenJacksonRejectsItAndTheOthersLoad() throws IOException {
        int rejected = 0;
        for (int seed = 0; seed < 50 * SEEDS; seed++) {
            Random random = new Random(seed);
            List<String> lines = new ArrayList<>(documents(seed, 4, BLANKS_IN_LINE, false));
            // The reader expects the keys of an intact twin.
            String damaged = damage(lines.get(1), random);
            lines.add(2, damaged);
            byte[] file = String.join("\n", lines).getBytes(UTF_8);
            Reading reading = Reading.of(plain, Reading.WHOLE, file, 1 << 12);
            Reading sliced = Reading.of(plain, Reading.WHOLE, file, 1 + random.nextInt(file.length));
            assertThat(sliced.faults).as(damaged).isEqualTo(reading.faults);
            assertThat(sliced.rows).as(damaged).isEqualTo(reading.rows);
            if (isValid(damaged)) {
                assertThat(reading.faults).as(damaged).isEmpty();
                assertThat((Object) STRICT.readTree(reading.rows.get(2))).isEqualTo(STRICT.readTree(damaged));
            } else if (!reading.failed() && !damaged.matches("[\\s,]*(\\{.*}[\\s,]*)?")) {
                rejected++;
                assertThat(reading.faults)
                        .as(damaged)
                        .extracting(Reading.Fault::line)
                        .containsExactly(3L);
                assertThat(reading.rows).as(damaged).containsSubsequence(documents(seed, 4, List.of(""), false));
            } else if (reading.faults.isEmpty()) {
                // What is left are commas around documents, or several documents, which a file may have.
                assertThat(isValid("[" + damaged.replaceAll("^[\\s,]+|[\\s,]+$", "") + "]"))
                        .as(damaged)
                        .isTrue();
            }
            for (String row : reading.rows) {
                assertThat(isValid(row)).as(damaged).isTrue();
            }
        }
        assertThat(rejected).isGreaterThan(5 * SEEDS);
    }

    @Test
    void aDamagedArrayIsNeverReadAsIfItWereWhole() throws IOException {
        for (int seed = 0; seed < 50 * SEEDS; seed++) {
            Random random = new Random(seed);
            String damaged = "[" + damage(String.join(",\n", documents(seed, 4, ANY_BLANKS, false)) + "]", random);
            byte[] file = damaged.getBytes(UTF_8);
            Reading reading = Reading.of(stripping, Reading.WHOLE, file, 1 << 12);
            Reading sliced = Reading.of(stripping, Reading.WHOLE, file, 1 + random.nextInt(file.length));
            assertThat(reading.faults.isEmpty()).as(damaged).isEqualTo(isValid(damaged.replaceAll(",$", "")));
            assertThat(sliced.rows).as(damaged).isEqualTo(reading.rows);
            assertThat(places(sliced)).as(damaged).isEqualTo(places(reading));
        }
    }

    private static List<String> places(Reading reading) {
        return reading.faults.stream()
                .map(fault -> fault.line() + ":" + fault.character() + " " + fault.failsFile())
                .toList();
    }

    private static Format json(String options) {
        return Reading.format(JsonFormat::of, options, Reading.SETTINGS);
    }

    private static boolean isValid(String json) {
        try {
            return !STRICT.readTree(json).isMissingNode();
        } catch (JsonProcessingException e) {
            return false;
        }
    }

    private static void removeNullMembers(JsonNode node) {
        if (node instanceof ObjectNode object) {
            object.properties().removeIf(member -> member.getValue().isNull());
        }
        node.forEach(AgainstJacksonTest::removeNullMembers);
    }

    private static String damage(String text, Random random) {
        int at = text.offsetByCodePoints(0, random.nextInt(text.codePointCount(0, text.length())));
        String stray =
                pick(List.of("\"", "\\", ",", ":", "{", "}", "[", "]", "0", "-", ".", "e", "a", "\0", "é"), random);
        String rest = text.substring(text.offsetByCodePoints(at, 1));
        return text.substring(0, at) + pick(List.of("", rest, stray + rest, stray + text.substring(at)), random);
    }

    /** The same seed gives the same documents, whatever their blanks. */
    private static List<String> documents(int seed, int count, List<String> blanks, boolean repeatKeys) {
        Writer writer = new Writer(new Random(seed), new Random(seed), blanks, repeatKeys);
        return IntStream.range(0, count).mapToObj(unused -> writer.object(0)).toList();
    }

    private static String pick(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private record Writer(Random random, Random spacing, List<String> blanks, boolean repeatKeys) {
        String object(int depth) {
            List<String> keys = new ArrayList<>(KEYS);
            if (repeatKeys) {
                keys.addAll(random.nextInt(3), List.of("c", "a", "b"));
            }
            if (random.nextBoolean()) {
                Collections.shuffle(keys, random);
            }
            return keys.subList(0, random.nextInt(repeatKeys ? 7 : 4)).stream()
                    .map(key -> spaced('"' + key + '"') + ":" + spaced(value(depth)))
                    .collect(Collectors.joining(",", "{", spaced("") + "}"));
        }

        private String value(int depth) {
            return switch (random.nextInt(depth < 2 ? 5 : 2)) {
                case 0 -> pick(BARE, random);
                case 2 -> object(depth + 1);
                case 3 ->
                    IntStream.range(0, random.nextInt(4))
                            .mapToObj(unused -> spaced(random.nextBoolean() ? object(depth + 1) : value(depth + 1)))
                            .collect(Collectors.joining(",", "[", spaced("") + "]"));
                default ->
                    IntStream.range(0, random.nextInt(4))
                            .mapToObj(unused -> pick(PIECES, random))
                            .collect(Collectors.joining("", "\"", "\""));
            };
        }

        private String spaced(String token) {
            return pick(blanks, spacing) + token + pick(blanks, spacing);
        }
    }
}
