package dev.penstock.copy.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.copy.plan.ReadSettings;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.RowCounts;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A COPY with LATERAL FLATTEN, on documents that are held and on those that are streamed. */
class FlattenTest extends SiteTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String EVENTS = "f.value:id, $1:after FROM @s, LATERAL FLATTEN(INPUT => $1:events) f";
    private static final ReadSettings SMALL_RECORDS = new ReadSettings(ZoneOffset.UTC, 1024);

    private int files;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 6})
    void givesTheRowsThatJacksonFinds(int seed) throws IOException {
        Random random = new Random(seed);
        site.table("seq INT, i INT, k VARCHAR, v VARIANT, name VARCHAR, early VARCHAR, late VARCHAR");
        site.settings = seed % 2 == 0 ? SMALL_RECORDS : ReadSettings.DEFAULT;
        site.slices(200 + random.nextInt(20_000));
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        List<String> expected = new ArrayList<>();
        for (int seq = 1; seq <= 200; seq++) {
            ObjectNode document = JSON.createObjectNode().put("early", "é[" + seq);
            JsonNode events = container(random);
            document.putObject("in").put("a", "}\"").set("events", events);
            document.put("late", "z" + seq);
            // Each document is a gzip member of its own, as Firehose writes them.
            try (GZIPOutputStream member = new GZIPOutputStream(file)) {
                member.write(
                        ((seed % 3 == 0 ? document.toPrettyString() : document.toString()) + (seed > 2 ? "\n" : ""))
                                .getBytes(UTF_8));
            }
            Iterator<String> keys = events.fieldNames();
            int index = 0;
            for (JsonNode event : events) {
                expected.add("%d|%s|%s|%s|é[%1$d|z%1$d"
                        .formatted(
                                seq,
                                events.isArray() ? index++ + "|~" : "~|" + keys.next(),
                                event,
                                event.path("name").asText("~")));
            }
            if (events.isEmpty()) {
                expected.add("%d|~|~|~|~|é[%1$d|z%1$d".formatted(seq));
            }
        }
        Load load = load(
                "f.seq, f.index, f.key, f.value, f.value:name, d.$1:early, $1:late"
                        + " FROM @s d, LATERAL FLATTEN(INPUT => d.$1:in, PATH => 'events', OUTER => TRUE) f",
                "",
                file.toByteArray());
        assertThat(load.error()).isNull();
        assertThat(site.rows())
                .isEqualTo(expected.stream()
                        .map(row -> row.replace("~", Rows.NULL))
                        .toList());
        assertThat(load.rows().parsed()).isEqualTo(expected.size());
    }

    @Test
    void aDocumentLargerThanMemoryLoadsWithAFieldThatFollowsItsArray() throws IOException {
        site.workers(24 << 20, 1 << 16);
        site.settings = SMALL_RECORDS;
        String padding = "x".repeat(600);
        String events = IntStream.range(0, 50_000)
                .mapToObj(id -> "{\"id\":" + id + ",\"padding\":\"" + padding + "\"}")
                .collect(Collectors.joining(","));
        assertThat(load(EVENTS, "", "{\"events\":[" + events + "],\"after\":\"end\"}")
                        .error())
                .isNull();
        assertThat(site.rows())
                .isEqualTo(
                        IntStream.range(0, 50_000).mapToObj(id -> id + "|end").toList());
    }

    @Test
    void anErrorNamesItsLineAndElementAndSparesTheOtherRows() throws IOException {
        Load load = load(EVENTS, "ON_ERROR = CONTINUE", """
                {"events":[{"id":1},{"id":"x"},{"id":2}]}
                {"events":[{"id":3},{"id":4,"id":4},{"id":5 6}]}
                {"events":[{"id":7},{"id":
                {"events":[{"id":8},{"id":9}],"after":nope}
                {"events":[],"after":nope}
                {"events":[{"id":10}],"after":"ok"}
                {"events":[{"id":11}]} trailing
                {"events":[{"id":12}]}
                """);
        assertThat(site.rows()).containsExactly("1|∅", "2|∅", "3|∅", "10|ok", "12|∅");
        assertThat(error(load))
                .startsWith("1:27 \"T\"[\"ID\":1] Numeric value 'x'")
                .endsWith("element 1 of $1:events in document 1.");
        assertThat(load.rejected())
                .map(row -> row.rowNumber() + " " + row.error().line() + ":"
                        + row.error().character())
                .containsExactly("2 1:27", "5 2:29", "6 2:45", "7 3:27", "8 4:39", "9 4:39", "10 5:22", "12 7:24");
        assertThat(load.rows()).isEqualTo(new RowCounts(13, 5, 8));
    }

    @Test
    void aStreamedDocumentThatIsCutShortAnywhereLoadsNothing() throws IOException {
        site.settings = SMALL_RECORDS;
        String document = "{\"events\":[" + "{\"id\":1},\n".repeat(110) + "{\"id\":\"2\"}, 3 ],\"after\":\"a\"}";
        for (int missing = 1; missing < 36; missing++) {
            String select = missing % 2 == 0 ? EVENTS : EVENTS.replace("$1:after", "'a'");
            Load load = load(select, "ON_ERROR = CONTINUE", document.substring(0, document.length() - missing));
            assertThat(load.status()).isEqualTo(LoadStatus.LOAD_FAILED);
            assertThat(error(load)).contains("the file ends before its document does");
        }
        assertThat(site.rows()).isEmpty();
    }

    @Test
    void whatMustBeHeldIsLimitedByName() throws IOException {
        site.settings = SMALL_RECORDS;
        String many = "{\"id\":1},".repeat(200);
        assertThat(error(load(EVENTS, "", "{\"events\":[" + many + "\n{\"id\":\"" + "1".repeat(2000) + "\"}]}")))
                .startsWith("2:1 ")
                .contains("max-record-size");
        assertThat(error(load(EVENTS.replace("$1:after", "ARRAY_SIZE(f.this)"), "", "{\"events\":[" + many + "1]}")))
                .contains("Select only");
        assertThat(error(load(EVENTS, "", "{\"events\":[" + many + "\n{\"id\":\"1}," + many + "1]}")))
                .startsWith("2:")
                .contains("a comma or } is missing");
        assertThat(error(load(
                        EVENTS.replace("$1:after", "'a'"),
                        "ON_ERROR = CONTINUE",
                        "{\"events\":[" + many + "1],\n\"events\":[]}")))
                .startsWith("2:1 ")
                .contains("duplicate object attribute");
        assertThat(site.rows()).isEmpty();
    }

    @Test
    void aFileThatGrowsAddsOnlyItsNewElements() throws IOException {
        String copy = "COPY INTO t FROM (SELECT " + EVENTS + ") " + format("TYPE = JSON") + " ON_ERROR = CONTINUE";
        String start = "{\"events\":[{\"id\":1},{\"id\":2}]}\n{\"events\":[{\"id\":3},";
        site.run(copy, site.write("log", start));
        site.run(copy, site.write("log", start + "{\"id\":4}]}\n{\"events\":[]}\n"));
        site.run(copy, site.write("log", start + "{\"id\":4}]}\n{\"events\":[]}\n{\"events\":[{\"id\":5}]}\n"));
        assertThat(site.rows()).containsExactly("1|∅", "2|∅", "3|∅", "4|∅", "5|∅");
    }

    @Test
    void damagedDocumentsNeverLoadQuietlyUnlessJacksonReadsThem() throws IOException {
        Random random = new Random(7);
        site.table("v VARIANT, after VARIANT");
        for (int round = 0; round < 150; round++) {
            site.settings = round % 2 == 0 ? new ReadSettings(ZoneOffset.UTC, 64) : ReadSettings.DEFAULT;
            StringBuilder text = new StringBuilder(
                    "{\"a\":[1],\"events\":[{\"id\":\"a\\\"\"},[2,{}],\"b\",true,{\"c\":{\"d\":null}},1.5],\"after\":{\"e\":1}}\n");
            int at = random.nextInt(text.length() - 1);
            text.replace(
                    at,
                    at + random.nextInt(2),
                    List.of("", "\"", "{", "}", "[", "]", ",", ":", "\\", "\n").get(random.nextInt(10)));
            Load load = load(EVENTS.replace("f.value:id", "f.value"), "", text.toString());
            if (load.error() == null) {
                JsonNode document = JSON.readTree(text.toString().replaceFirst("^[,\n]", ""));
                assertThat(load.rows().loaded())
                        .as(text.toString())
                        .isEqualTo(document.path("events").size());
            }
        }
    }

    private static JsonNode container(Random random) {
        int size = random.nextInt(4) == 0 ? 0 : random.nextInt(120);
        ArrayNode array = JSON.createArrayNode();
        ObjectNode object = JSON.createObjectNode();
        for (int index = 0; index < size; index++) {
            JsonNode event = switch (random.nextInt(4)) {
                case 0 -> array.numberNode(random.nextInt());
                case 1 -> array.textNode("],\\\"" + index);
                case 2 -> array.arrayNode().add(true).addNull();
                default -> array.objectNode().put("name", "ü\t" + index).put("n", index);
            };
            array.add(event);
            object.set("k\"" + index, event);
        }
        return random.nextInt(10) == 0 ? array.numberNode(1) : random.nextBoolean() ? array : object;
    }

    private Load load(String select, String options, String content) throws IOException {
        return load(select, options, content.getBytes(UTF_8));
    }

    private Load load(String select, String options, byte[] content) throws IOException {
        return site.run(
                        "COPY INTO t FROM (SELECT " + select + ") " + format("TYPE = JSON") + " " + options,
                        site.write("f" + files++, content))
                .files()
                .get(0)
                .line()
                .orElseThrow();
    }
}
