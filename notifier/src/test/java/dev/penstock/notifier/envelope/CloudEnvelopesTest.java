package dev.penstock.notifier.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.penstock.notifier.delivery.Arrival;
import dev.penstock.notifier.delivery.Delivery;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The events of Azure and of Google Cloud Storage. */
class CloudEnvelopesTest {
    private static final Delivery OTHER_EVENT = new Delivery(List.of(), List.of(), 0, 1);
    private static final String CONTAINER = "azure://acct.blob.core.windows.net/lake/";
    private static final String MD5 = "000102030405060708090a0b0c0d0e0f";
    private static final List<String> KEY_PIECES =
            List.of("+", " ", "%", "%2F", "/", "/blobs/", "?", "#", "\"", "\n", "é", "😀", "a");

    private enum Form {
        EVENT_GRID,
        EVENT_GRID_ARRAY,
        EVENT_GRID_IN_BASE64,
        CLOUD_EVENT_FROM_DATA_LAKE,
        PUB_SUB,
        PUB_SUB_PUSH,
        KAFKA_CONNECTOR,
        BYTES_BESIDE_SCHEMA,
        EVENTARC,
        BARE_OBJECT;

        String created(String key) {
            return switch (this) {
                case EVENT_GRID -> eventGrid("BlobCreated", "PutBlockList", key);
                case EVENT_GRID_ARRAY -> "[" + EVENT_GRID.created(key) + "]";
                case EVENT_GRID_IN_BASE64 -> base64(EVENT_GRID_ARRAY.created(key));
                case CLOUD_EVENT_FROM_DATA_LAKE ->
                    eventGrid("BlobCreated", "FlushWithClose", key)
                            .replace("eventType", "type")
                            .replace("eventTime", "time")
                            .replace("acct.blob", "acct.dfs")
                            .replace("0x8D1", "\\\"0x8D1\\\"");
                case PUB_SUB -> "{\"attributes\":{%s},\"data\":\"%s\"}".formatted(attributes(key), base64(object(key)));
                case PUB_SUB_PUSH -> "{\"subscription\":\"s\",\"message\":" + PUB_SUB.created(key) + "}";
                case KAFKA_CONNECTOR ->
                    besideSchema("{%s,\"message\":\"%s\"}".formatted(attributes(key), base64(object(key))));
                case BYTES_BESIDE_SCHEMA -> besideSchema(quote(base64(object(key))));
                case EVENTARC -> "{\"type\":\"google.cloud.storage.object.v1.finalized\",\"data\":" + object(key) + "}";
                case BARE_OBJECT -> object(key);
            };
        }

        Delivery arrivalOf(String key) {
            Instant time = Instant.parse(Producer.TIME);
            return Delivery.of(List.of(
                    compareTo(PUB_SUB) < 0
                            ? new Arrival(CONTAINER + key, 42, "0x8D1", time)
                            : new Arrival("gcs://lake/" + key, 42, MD5, time)));
        }
    }

    private final EnvelopeReader reader = new EnvelopeReader(false);

    @ParameterizedTest
    @EnumSource
    void randomKeysSurviveTheEnvelope(Form form) {
        Random random = new Random(5);
        for (int round = 0; round < 200; round++) {
            String key = random.ints(1 + random.nextInt(12), 0, KEY_PIECES.size())
                    .mapToObj(KEY_PIECES::get)
                    .collect(Collectors.joining());
            assertThat(read(form.created(key))).isEqualTo(form.arrivalOf(key));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aDamagedMessageIsAlwaysAccountedFor(Form form) {
        Random random = new Random(11);
        for (int round = 0; round < 1000; round++) {
            byte[] body = form.created("dt=1/é +.csv").getBytes(UTF_8);
            body[random.nextInt(body.length)] = (byte) random.nextInt(256);
            Delivery delivery = reader.read("m1", body);
            assertThat(delivery.arrivals().size() + delivery.unreadable().size() + delivery.otherEvents())
                    .isEqualTo(1);
        }
    }

    static Stream<String> otherEvents() {
        return Stream.of(
                eventGrid("BlobCreated", "CreateFile", "a"),
                eventGrid("BlobCreated", "SftpCreate", "a"),
                eventGrid("BlobDeleted", "DeleteBlob", "a"),
                Form.PUB_SUB_PUSH.created("a").replace("OBJECT_FINALIZE", "OBJECT_DELETE"),
                Form.KAFKA_CONNECTOR.created("a").replace("OBJECT_FINALIZE", "OBJECT_METADATA_UPDATE"),
                Form.EVENTARC.created("a").replace("finalized", "archived"),
                object("a").replace("updated", "timeDeleted"));
    }

    @ParameterizedTest
    @MethodSource("otherEvents")
    void whatBringsNoFinishedFileIsOnlyCounted(String message) {
        assertThat(read(message)).isEqualTo(OTHER_EVENT);
    }

    @Test
    void aBlobArrivesWhenItLeavesTheArchiveAndItsNameIsCountedInCharacters() {
        String name = "é".repeat(1024);
        String change = eventGrid("BlobTierChanged", "SetBlobTier", name)
                .replace("\"api\"", "\"previousTier\":\"%s\",\"accessTier\":\"%s\",\"api\"");
        EnvelopeReader reader = new EnvelopeReader(false);

        assertThat(reader.read("m", change.formatted("Archive", "Hot").getBytes(UTF_8))
                        .arrivals())
                .singleElement()
                .extracting(Arrival::url)
                .asString()
                .endsWith("/lake/" + name);
        assertThat(reader.read("m", change.formatted("Hot", "Cool").getBytes(UTF_8))
                        .otherEvents())
                .isOne();
        assertThat(reader.read(
                                "m",
                                eventGrid("BlobCreated", "PutBlob", name + "x").getBytes(UTF_8))
                        .unreadable())
                .hasSize(1);
    }

    @Test
    void aRenamedBlobArrivesUnderItsNewName() {
        String renamed = eventGrid("BlobRenamed", "RenameFile", "new").replace("\"url\"", "\"destinationUrl\"");

        assertThat(read(renamed).arrivals()).extracting(Arrival::url).containsExactly(CONTAINER + "new");
    }

    static Stream<String> objectsWhoseEtagIsNotTheirHash() {
        return Stream.of(
                object("a").replace("md5Hash", "componentCount"),
                object("a").replace("generation", "kmsKeyName"),
                "{\"attributes\":{" + attributes("a") + "}}");
    }

    @ParameterizedTest
    @MethodSource("objectsWhoseEtagIsNotTheirHash")
    void anEtagThatCannotBeKnownIsLeftOut(String message) {
        assertThat(read(message).arrivals()).extracting(Arrival::etag).containsExactly("");
    }

    static Stream<Arguments> badEvents() {
        String good = Form.EVENT_GRID.created("a");
        return Stream.of(
                arguments("not from Event Grid", "{\"order\":1}"),
                arguments("does not name a container", good.replace("/blobs/a", "")),
                arguments("does not name a storage account", good.replace("acct.blob", "acct")),
                arguments("no data.api", good.replace("\"api\"", "\"call\"")),
                arguments("NUL", Form.EVENT_GRID.created("a\0")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("badEvents")
    void aBadEventInAnArraySaysWhyAndLosesNoOther(String reason, String event) {
        Delivery delivery = read("[" + event + "," + Form.EVENT_GRID.created("good") + "]");

        assertThat(delivery.arrivals()).extracting(Arrival::url).containsExactly(CONTAINER + "good");
        assertThat(delivery.unreadable())
                .singleElement()
                .satisfies(message -> assertThat(message.reason()).contains("Record 1 of 2", reason));
    }

    private Delivery read(String message) {
        return reader.read("m1", message.getBytes(UTF_8));
    }

    private static String eventGrid(String type, String call, String key) {
        return """
                {"eventType":"Microsoft.Storage.%s","eventTime":"%s","subject":%s,
                 "data":{"api":"%s","eTag":"0x8D1","contentLength":42,"url":"https://acct.blob.core.windows.net/lake/x"}}""".formatted(type, Producer.TIME, quote("/blobServices/default/containers/lake/blobs/" + key), call);
    }

    private static String attributes(String key) {
        return "\"eventType\":\"OBJECT_FINALIZE\",\"bucketId\":\"lake\",\"objectId\":%s,\"eventTime\":\"%s\""
                .formatted(quote(key), Producer.TIME);
    }

    private static String object(String key) {
        return """
                {"kind":"storage#object","bucket":"lake","name":%s,"generation":"7","size":"42","updated":"%s",
                 "etag":"CAE=","md5Hash":"AAECAwQFBgcICQoLDA0ODw=="}""".formatted(quote(key), Producer.TIME);
    }

    private static String besideSchema(String payload) {
        return "{\"schema\":{},\"payload\":" + payload + "}";
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    private static String quote(String text) {
        return TextNode.valueOf(text).toString();
    }
}
