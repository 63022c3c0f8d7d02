package dev.penstock.objectstore.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStoreException.Changed;
import dev.penstock.objectstore.access.ObjectStoreException.Unavailable;
import dev.penstock.objectstore.access.ObjectStoreException.Unreadable;
import dev.penstock.objectstore.s3.S3Access.Keys;
import dev.penstock.objectstore.s3.ScriptedS3.Answer;
import dev.penstock.objectstore.s3.ScriptedS3.Request;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;

/** What the store makes of answers that the test server never gives. */
class S3AnswersTest {
    private static final ObjectInfo HELLO = new ObjectInfo("a", 5, "hello", Instant.EPOCH);

    @AutoClose
    private final ScriptedS3 server = new ScriptedS3();

    @AutoClose
    private final S3Stores stores = server.stores(AnonymousCredentialsProvider.create());

    private final ObjectStore store =
            stores.open("lake", new S3Access("us-east-1", server.endpoint(), new Keys("id", "hush", null)));

    @Test
    void anArchivedObjectIsUnreadable() {
        server.answer(request -> Answer.error(403, "InvalidObjectState"));

        assertThatThrownBy(() -> store.open("a"))
                .isInstanceOf(Unreadable.class)
                .hasMessageContainingAll("s3://lake/a", "archived", "InvalidObjectState");
    }

    @Test
    void aDenialIsUnavailableAndNamesBothCauses() {
        server.answer(request -> Answer.error(403, "AccessDenied"));

        assertThatThrownBy(() -> store.open("a"))
                .isInstanceOf(Unavailable.class)
                .hasMessageContainingAll(
                        "AccessDenied", "access is denied", "does not exist", "s3:ListBucket", "Requester Pays")
                .hasMessageNotContaining("hush");
        assertThatThrownBy(() -> store.stat("a"))
                .isInstanceOf(Unavailable.class)
                .hasMessageContaining("403");
        assertThat(server.requests).noneMatch(Request::anonymous);
    }

    @Test
    void aServerErrorIsRetriedAndThenUnavailable() {
        server.answer(request -> Answer.error(500, "InternalError"));

        assertThatThrownBy(() -> store.open("a"))
                .isInstanceOf(Unavailable.class)
                .hasMessageContaining("InternalError");
        assertThat(server.requests).hasSizeBetween(2, 4);
    }

    @Test
    void a404FromSomethingOtherThanS3DoesNotMakeAnObjectMissing() {
        server.answer(request -> new Answer(404, "no such page", Map.of()));

        assertThatThrownBy(() -> store.open("a")).isInstanceOf(Unavailable.class);
        assertThatThrownBy(() -> store.stat("a")).isInstanceOf(Unavailable.class);
    }

    @Test
    void aServerThatIgnoresIfMatchCannotMixVersions() {
        server.answer(request -> Answer.object("other"));

        assertThatThrownBy(() -> store.open(HELLO, 0, 5)).isInstanceOf(Changed.class);
    }

    @Test
    void aServerThatIgnoresRangeCannotGiveTheWrongBytes() {
        assertThatThrownBy(() -> store.open(HELLO, 2, 3))
                .isInstanceOf(Unavailable.class)
                .hasMessageContaining("2-4");
    }

    /** A connection that breaks inside the digits of Content-Length leaves a smaller number, under the right ETag. */
    @Test
    void aVersionWhoseSizeWasMisheardIsNotReadAsAShorterFile() {
        ObjectInfo misheard = new ObjectInfo("a", 3, "hello", Instant.EPOCH);
        assertThatThrownBy(() -> store.open(misheard, 0, 3)).isInstanceOf(Unavailable.class);

        server.answer(request -> new Answer(206, "hel", Map.of("ETag", "\"hello\"", "Content-Range", "bytes 0-2/5")));
        assertThatThrownBy(() -> store.open(misheard, 0, 3)).isInstanceOf(Unavailable.class);
    }

    @Test
    void aListingThatCannotGoOnFailsRatherThanEnds() {
        server.answer(request -> listing("<IsTruncated>true</IsTruncated>"));

        assertThatThrownBy(() -> store.list("", object -> {})).isInstanceOf(Unavailable.class);
    }

    @Test
    void listedKeysAreDecodedOnce() throws IOException {
        server.answer(request -> listing(
                "<EncodingType>url</EncodingType><Contents><Key>a+b%2B%2541%01</Key><Size>0</Size></Contents>"));
        List<String> keys = new ArrayList<>();

        store.list("", object -> keys.add(object.key()));

        assertThat(keys).containsExactly("a b+%41\u0001");
    }

    @Test
    void keysAreNotNormalised() throws IOException {
        store.open("a//b/../c").close();
        store.open("/a").close();

        assertThat(server.requests).extracting(Request::path).containsExactly("/lake/a//b/../c", "/lake//a");
    }

    @Test
    void closingEarlyDropsTheConnectionRatherThanReadTheRest() throws IOException {
        try (var whole = store.open("a")) {
            whole.readAllBytes();
        }
        store.open("a").close();
        store.open("a").close();

        List<Integer> ports = server.requests.stream().map(Request::clientPort).toList();
        assertThat(ports.get(1)).isEqualTo(ports.get(0)).isNotEqualTo(ports.get(2));
    }

    @Test
    void anObjectUnderItsWritersOwnKeyIsUnreadableByName() {
        server.answer(
                request -> Answer.error(
                        400,
                        "InvalidRequest",
                        "The object was stored using a form of Server Side Encryption. The correct parameters must be provided to retrieve the object."));

        assertThatThrownBy(() -> store.open("a")).isInstanceOf(Unreadable.class).hasMessageContaining("SSE-C");
        assertThatThrownBy(() -> store.stat("a")).isInstanceOf(Unreadable.class).hasMessageContaining("SSE-C");
    }

    @Test
    void aWriteUnderObjectLockIsRefusedByName() {
        server.answer(
                request -> Answer.error(
                        400,
                        "InvalidRequest",
                        "Content-MD5 OR x-amz-checksum- HTTP header is required for Put Object requests with Object Lock parameters"));

        assertThatThrownBy(() -> store.create("a").finish())
                .hasMessageContaining("Object Lock with a default retention");
    }

    @Test
    void aDirectoryBucketIsListedByFolderInASession() throws IOException {
        server.answer(request -> {
            if (request.query().equals("session")) {
                return new Answer(
                        200,
                        "<CreateSessionResult><Credentials><SessionToken>t</SessionToken><SecretAccessKey>s</SecretAccessKey><AccessKeyId>session-id</AccessKeyId><Expiration>"
                                + Instant.now().plusSeconds(300) + "</Expiration></Credentials></CreateSessionResult>",
                        Map.of());
            }
            return request.query().matches(".*prefix=in/(&.*)?")
                            && request.authorization().contains("session-id")
                    ? listing(
                            "<Contents><Key>in/b</Key><Size>0</Size></Contents><Contents><Key>in/a1</Key><Size>0</Size></Contents>")
                    : Answer.error(
                            400,
                            "InvalidRequest",
                            "This bucket does not support a prefix that does not end in a delimiter.");
        });
        List<String> keys = new ArrayList<>();

        try (S3Stores aws = server.standingInForAnyHost()) {
            aws.open("lake--use1-az4--x-s3", new S3Access("us-east-1", null, S3StoreTest.KEYS))
                    .list("in/a", object -> keys.add(object.key()));
        }
        assertThat(keys).containsExactly("in/a1");
    }

    @Test
    void onlyR2IsAskedForTheStoredBytes() throws IOException {
        try (S3Stores any = server.standingInForAnyHost()) {
            for (String endpoint : List.of("https://account.r2.cloudflarestorage.com", "https://minio.example")) {
                any.open("lake", new S3Access("auto", URI.create(endpoint), S3StoreTest.KEYS))
                        .open("a")
                        .close();
            }
        }
        assertThat(server.requests).extracting(Request::acceptEncoding).containsExactly("gzip", "");
    }

    @Test
    void awsIsNotProbedBeforeAConditionalDelete() throws IOException {
        server.answer(request -> Answer.noContent());
        try (S3Stores aws = server.standingInForAnyHost()) {
            aws.open("lake", new S3Access("us-east-1", null, S3StoreTest.KEYS)).deleteIfUnchanged("a", "1");
        }
        assertThat(server.requests)
                .singleElement()
                .satisfies(
                        request -> assertThat(request.headers().get("If-Match")).containsExactly("\"1\""));
    }

    private static Answer listing(String elements) {
        return new Answer(200, "<ListBucketResult>" + elements + "</ListBucketResult>", Map.of());
    }
}
