package dev.penstock.objectstore.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStoreContract;
import dev.penstock.objectstore.access.ObjectStoreException.Changed;
import dev.penstock.objectstore.access.ObjectStoreException.Unavailable;
import dev.penstock.objectstore.access.ObjectStream;
import dev.penstock.objectstore.access.ObjectWriter;
import dev.penstock.objectstore.s3.S3Access.Keys;
import dev.penstock.testservers.FaultyProxy;
import dev.penstock.testservers.S3Server;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.MultipartUpload;

class S3StoreTest extends ObjectStoreContract {
    private final S3Server server = S3Server.shared();
    private final String bucket = server.createBucket();

    @AutoClose
    private final FaultyProxy proxy = FaultyProxy.inFrontOf(server.endpoint());

    @AutoClose
    private final S3Stores stores = new S3Stores();

    private final S3Access access =
            new S3Access(S3Server.REGION, proxy.endpoint(), new Keys(S3Server.KEY, S3Server.SECRET, null));

    @Override
    protected ObjectStore store() {
        return stores.open(bucket, access);
    }

    @Override
    protected String key(String name) {
        return name;
    }

    @Override
    protected void put(String name, byte[] content) {
        server.client().putObject(put -> put.bucket(bucket).key(name), RequestBody.fromBytes(content));
    }

    @Test
    void aReadResumesAfterItsConnectionIsCut() throws IOException {
        byte[] content = randomBytes(200_000);
        put("a", content);

        proxy.cutNextResponseAfter(100_000);
        assertThat(read("a")).isEqualTo(content);

        var version = stat("a");
        proxy.cutNextResponseAfter(30_000);
        proxy.cutNextResponseAfter(30_000);
        assertThat(read(version, 1_000, 150_000)).isEqualTo(Arrays.copyOfRange(content, 1_000, 151_000));
    }

    @Test
    void aReadThatKeepsMakingProgressOutlivesManyCuts() throws IOException {
        byte[] content = randomBytes(10 * MEBIBYTE);
        put("a", content);
        cutResponses(8, MEBIBYTE + 10_000);

        assertThat(Arrays.mismatch(read("a"), content)).isEqualTo(-1);
    }

    @Test
    void aReadThatGetsNowhereGivesUp() {
        put("a", randomBytes(200_000));
        cutResponses(5, 2_000);

        assertThatThrownBy(() -> read("a")).isInstanceOf(Unavailable.class).hasMessageContaining("keeps dropping");
    }

    @Test
    void anOverwriteBeforeAResumeIsChanged() throws IOException {
        put("a", randomBytes(200_000));
        proxy.cutNextResponseAfter(100_000);

        try (ObjectStream stream = store().open("a")) {
            put("a", new byte[200_000]);

            assertThatThrownBy(stream::readAllBytes).isInstanceOf(Changed.class);
        }
    }

    @Test
    void streamsGiveTheirConnectionsBackHoweverTheyEnd() throws IOException {
        put("a", randomBytes(50_000));

        for (int i = 0; i < 130; i++) {
            store().open("a").close();
            assertThat(store().open("a").readAllBytes()).hasSize(50_000);
        }
    }

    @Test
    void contentEncodingGzipGivesTheRawBytes() throws IOException {
        var compressed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(compressed)) {
            gzip.write("a,b\n".repeat(1_000).getBytes(UTF_8));
        }
        server.client()
                .putObject(
                        put -> put.bucket(bucket).key("a.csv").contentEncoding("gzip"),
                        RequestBody.fromBytes(compressed.toByteArray()));

        assertThat(read("a.csv")).isEqualTo(compressed.toByteArray());
    }

    @Test
    void aLargeWriteStreamsAndIsAbortedEvenOnAnInterruptedThread() throws IOException {
        try (ObjectWriter writer = store().create("a")) {
            writer.write(new byte[8 * MEBIBYTE]);
            assertThat(uploadsInProgress()).isEmpty();
            writer.write(0);
            assertThat(uploadsInProgress()).hasSize(1);
            Thread.currentThread().interrupt();
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }

        assertThat(uploadsInProgress()).isEmpty();
    }

    @Test
    void aMissingBucketIsUnavailableNotAMissingObject() {
        ObjectStore absent = stores.open("absent-bucket", access);

        List<ThrowingCallable> calls = List.of(
                () -> absent.stat("a"),
                () -> absent.open("a"),
                () -> absent.list("", object -> {}),
                () -> absent.create("a").finish());
        assertThat(calls)
                .allSatisfy(call -> assertThatThrownBy(call)
                        .isInstanceOf(Unavailable.class)
                        .hasMessageContaining("the bucket does not exist"));
    }

    @Test
    void aServerThatIsDownIsUnavailableUntilItIsBack() throws IOException {
        put("a", "hello");

        proxy.refuseConnections();
        assertThatThrownBy(() -> read("a"))
                .isInstanceOf(Unavailable.class)
                .hasMessageContaining("s3://" + bucket + "/a");

        proxy.acceptConnections();
        assertThat(read("a")).asString(UTF_8).isEqualTo("hello");
    }

    private void cutResponses(int count, long afterBytes) {
        for (int i = 0; i < count; i++) {
            proxy.cutNextResponseAfter(afterBytes);
        }
    }

    private List<MultipartUpload> uploadsInProgress() {
        return server.client().listMultipartUploads(list -> list.bucket(bucket)).uploads();
    }
}
