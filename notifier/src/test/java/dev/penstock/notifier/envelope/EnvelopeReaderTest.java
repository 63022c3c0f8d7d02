package dev.penstock.notifier.envelope;

import static dev.penstock.notifier.envelope.Producer.eventBridge;
import static dev.penstock.notifier.envelope.Producer.inSns;
import static dev.penstock.notifier.envelope.Producer.record;
import static dev.penstock.notifier.envelope.Producer.records;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.penstock.notifier.delivery.Arrival;
import dev.penstock.notifier.delivery.Delivery;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class EnvelopeReaderTest {
    private static final Delivery OTHER_EVENT = new Delivery(List.of(), List.of(), 0, 1);
    private static final List<String> KEY_PIECES =
            List.of("+", " ", "%", "%20", "%2B", "%2F", "/", "//", "..", "=", "\"", "\\", "\n", "e\u0301", "😀", "a");

    private final EnvelopeReader reader = new EnvelopeReader(false);

    @ParameterizedTest
    @EnumSource
    void awkwardKeysNameTheRightObject(Producer producer) {
        for (String key : Producer.AWKWARD_KEYS) {
            assertThat(read(producer.created(key))).isEqualTo(arrivalOf(key));
        }
    }

    @ParameterizedTest
    @EnumSource
    void randomKeysSurviveTheEnvelope(Producer producer) {
        Random random = new Random(7 + producer.name().hashCode());
        for (int round = 0; round < 1000; round++) {
            StringBuilder key = new StringBuilder();
            for (int pieces = 1 + random.nextInt(30); pieces > 0; pieces--) {
                if (random.nextBoolean()) {
                    key.append(KEY_PIECES.get(random.nextInt(KEY_PIECES.size())));
                } else {
                    key.appendCodePoint(random.nextInt(1, random.nextBoolean() ? 0x80 : Character.MIN_SURROGATE));
                }
            }
            assertThat(read(producer.created(key.toString())))
                    .usingRecursiveComparison()
                    .ignoringFields("arrivals.decodedUrl")
                    .isEqualTo(arrivalOf(key.toString()));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aDamagedMessageIsAlwaysAccountedFor(Producer producer) {
        Random random = new Random(11);
        for (int round = 0; round < 2000; round++) {
            byte[] body = producer.created("dt=1/é +.csv").getBytes(UTF_8);
            body[random.nextInt(body.length)] = (byte) random.nextInt(256);
            Delivery delivery = reader.read("m1", body);
            assertThat(delivery.arrivals().size() + delivery.unreadable().size() + delivery.otherEvents())
                    .isEqualTo(1);
        }
    }

    @Test
    void eventBridgeKeysAreReadBothWaysUnlessKnownToBeEncoded() {
        String event = eventBridge("Object Created", "a+b%2B");
        assertThat(read(event).arrivals())
                .extracting(Arrival::url, Arrival::decodedUrl)
                .containsExactly(tuple("s3://lake/a+b%2B", "s3://lake/a b+"));
        assertThat(new EnvelopeReader(true).read("m1", event.getBytes(UTF_8))).isEqualTo(arrivalOf("a b+"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ObjectCreated:Post",
                "ObjectCreated:Copy",
                "s3:ObjectCreated:CompleteMultipartUpload",
                "ObjectRestore:Completed"
            })
    void creationsAndCompletedRestoresAreArrivals(String name) {
        assertThat(read(records(record("aws:s3", name, "a")))).isEqualTo(arrivalOf("a"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"ObjectRemoved:Delete", "ObjectTagging:Put", "ObjectRestore:Post", "s3:ObjectCreated:PutTagging"
            })
    void otherEventsAreOnlyCounted(String name) {
        assertThat(read(records(record("aws:s3", name, "a")))).isEqualTo(OTHER_EVENT);
    }

    @Test
    void eventBridgeTellsARestoreFromADelete() {
        assertThat(read(eventBridge("Object Restore Completed", "a"))).isEqualTo(arrivalOf("a"));
        assertThat(read(eventBridge("Object Deleted", "a"))).isEqualTo(OTHER_EVENT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"100%.csv", "a%", "a%2", "a%+1", "a%é1", "a%FF", "a%00"})
    void aMalformedKeyFailsOnlyItsRecord(String written) {
        String message = records(
                record("aws:s3", "ObjectCreated:Put", "first"),
                record("aws:s3", "ObjectCreated:Put", written),
                record("aws:s3", "ObjectCreated:Put", "last"));

        Delivery delivery = read(message);

        assertThat(delivery.arrivals()).extracting(Arrival::url).containsExactly("s3://lake/first", "s3://lake/last");
        assertThat(delivery.unreadable()).singleElement().satisfies(unreadable -> {
            assertThat(unreadable.source()).isEqualTo("m1");
            assertThat(unreadable.body()).isEqualTo(message.getBytes(UTF_8));
            assertThat(unreadable.reason()).startsWith("Record 2 of 3: The key");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "yesterday", "+999999999-01-01T00:00:00Z"})
    void aMissingSizeOrAnUnusableTimeLosesNoFile(String time) {
        Instant before = Instant.now();
        String message = Producer.MINIO.created("a").replace("\"size\":42,", "").replace(Producer.TIME, time);

        assertThat(read(message).arrivals()).singleElement().satisfies(arrival -> {
            assertThat(arrival.size()).isEqualTo(Arrival.UNKNOWN_SIZE);
            assertThat(arrival.at()).isBetween(before, Instant.now());
        });
    }

    static Stream<Arguments> unreadableMessages() {
        String good = Producer.S3.created("a");
        return Stream.of(
                arguments("is empty", ""),
                arguments("is not JSON", "hello"),
                arguments("is not JSON", good + good),
                arguments("too deeply nested", "[".repeat(100_000)),
                arguments("no known envelope", "{\"order\":1}"),
                arguments("no known envelope", "null"),
                arguments("no known envelope", records()),
                arguments("no known envelope", eventBridge("AWS API Call via CloudTrail", "a")),
                arguments("not a bucket event", records("{\"eventName\":\"INSERT\"}")),
                arguments("inside the SNS wrapper is not JSON", inSns("hello")),
                arguments("more than 3 SNS wrappers", inSns(inSns(inSns(inSns(good))))),
                arguments("to be confirmed", "{\"Type\":\"SubscriptionConfirmation\"}"),
                arguments("eventVersion", good.replace("2.5", "3.0")),
                arguments("no object.key", Producer.S3.created("")),
                arguments("not the name of a bucket", good.replace("lake", "lake/in")),
                arguments("not valid Unicode", good.replace("\"a\"", "\"\\ud800\"")),
                arguments("1024 bytes", Producer.S3.created("é".repeat(513))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("unreadableMessages")
    void anUnreadableMessageSaysWhy(String reason, String message) {
        Delivery delivery = read(message);

        assertThat(delivery.arrivals()).isEmpty();
        assertThat(delivery.unreadable()).hasSize(1);
        assertThat(delivery.unreadable().get(0).reason()).contains(reason);
    }

    private Delivery read(String message) {
        return reader.read("m1", message.getBytes(UTF_8));
    }

    private static Delivery arrivalOf(String key) {
        return Delivery.of(List.of(new Arrival("s3://lake/" + key, 42, "9f2c", Instant.parse(Producer.TIME))));
    }
}
