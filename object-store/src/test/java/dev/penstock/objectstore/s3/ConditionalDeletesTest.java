package dev.penstock.objectstore.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStoreException.Changed;
import dev.penstock.objectstore.access.ObjectStoreException.Unguarded;
import dev.penstock.objectstore.s3.ScriptedS3.Answer;
import dev.penstock.objectstore.s3.ScriptedS3.Request;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;

/** The ways in which servers treat a condition on a DELETE. */
class ConditionalDeletesTest {
    @AutoClose
    private final ScriptedS3 server = new ScriptedS3();

    @AutoClose
    private final S3Stores stores = server.stores(AnonymousCredentialsProvider.create());

    private final ObjectStore store =
            stores.open("lake", new S3Access("us-east-1", server.endpoint(), S3StoreTest.KEYS));

    @ParameterizedTest
    @CsvSource({"204, 200, has no conditional delete", "501, 200, has no conditional delete", "204, 403, s3:PutObject"})
    void aServerThatIsNotSeenToHonourTheConditionIsNeverAskedToDeleteTheObject(
            int onCondition, int onPut, String reason) {
        server.answer(request -> request.method().equals("PUT")
                ? new Answer(onPut, "", Map.of())
                : isConditional(request) ? new Answer(onCondition, "", Map.of()) : Answer.noContent());

        assertThatThrownBy(() -> store.deleteIfUnchanged("in/a", "1"))
                .isInstanceOf(Unguarded.class)
                .hasMessageContaining(reason);
        assertThat(server.requests).allMatch(request -> request.path().startsWith("/lake/in/.penstock-probe-"));
    }

    @Test
    void aServerThatAnswersAsAwsDoesIsProbedOnceAndWithoutAWrite() throws IOException {
        server.answer(request -> !request.path().equals("/lake/a")
                ? isConditional(request) ? Answer.error(404, "NoSuchKey") : Answer.noContent()
                : "\"2\"".equals(request.headers().getFirst("If-Match"))
                        ? Answer.noContent()
                        : Answer.error(412, "PreconditionFailed"));

        assertThatThrownBy(() -> store.deleteIfUnchanged("a", "1")).isInstanceOf(Changed.class);
        store.deleteIfUnchanged("a", "2");

        assertThat(server.requests)
                .hasSize(4)
                .allMatch(request -> request.method().equals("DELETE"));
    }

    @Test
    void googleIsGivenTheGenerationUnderItsOwnSignature() {
        server.answer(request -> request.method().equals("HEAD")
                ? Answer.object("1").with("x-goog-generation", "17")
                : Answer.error(412, "PreconditionFailed"));
        ObjectStore google = stores.openGcs("lake", server.endpoint(), S3StoreTest.KEYS);

        assertThatThrownBy(() -> google.deleteIfUnchanged("a b", "1")).isInstanceOf(Changed.class);

        Request delete = server.requests.get(1);
        assertThat(delete.headers().get("x-goog-if-generation-match")).containsExactly("17");
        assertThat(delete.headers().keySet()).noneMatch(name -> name.matches("(?i)x-amz-.*"));
        assertThat(delete.authorization())
                .matches(
                        "GOOG4-HMAC-SHA256 Credential=test-key/\\d{8}/auto/storage/goog4_request,"
                                + " SignedHeaders=host;x-goog-content-sha256;x-goog-date;x-goog-if-generation-match, Signature=\\p{XDigit}{64}");
    }

    private static boolean isConditional(Request request) {
        return request.headers().containsKey("If-Match");
    }
}
