package dev.penstock.objectstore.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStoreException.Unavailable;
import dev.penstock.objectstore.access.ObjectStream;
import dev.penstock.objectstore.s3.S3Access.Keys;
import dev.penstock.objectstore.s3.ScriptedS3.Answer;
import dev.penstock.objectstore.s3.ScriptedS3.Request;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.core.exception.SdkClientException;

/** Endpoints, regions and keys. A stand-in takes the default chain's place, so that no metadata service is asked. */
class S3AccessTest {
    private static final String REGION_HEADER = "x-amz-bucket-region";
    private static final String BUCKET_REGION = "far-away-1";

    @AutoClose
    private final ScriptedS3 server = new ScriptedS3();

    @AutoClose
    private final S3Stores stores = server.stores(this::searchChain);

    private final S3Access endpointOnly = new S3Access(null, server.endpoint(), null);
    private boolean chainHasKeys = true;
    private int chainSearches;

    @Test
    void openingContactsNothing() {
        stores.open("lake", endpointOnly);

        assertThat(server.requests).isEmpty();
        assertThat(chainSearches).isZero();
    }

    @Test
    void statedKeysAndRegionSignAPathStyleRequest() throws IOException {
        read(new S3Access("eu-west-1", server.endpoint(), new Keys("stated-id", "hush", "session")));

        assertThat(server.requests).singleElement().satisfies(request -> {
            assertThat(request.path()).isEqualTo("/lake/a");
            assertThat(request.authorization()).contains("stated-id", "/eu-west-1/");
            assertThat(request.token()).isEqualTo("session");
        });
        assertThat(chainSearches).isZero();
    }

    @Test
    void anEndpointFromTheSdksSettingsIsPathStyleToo() throws IOException {
        // The SDK's twin of AWS_ENDPOINT_URL_S3, which a running JVM cannot set.
        System.setProperty("aws.endpointUrlS3", server.endpoint().toString());
        try {
            read(new S3Access("eu-west-1", null, new Keys("id", "hush", null)));
        } finally {
            System.clearProperty("aws.endpointUrlS3");
        }

        assertThat(server.requests).extracting(Request::path).containsExactly("/lake/a");
    }

    @ParameterizedTest
    @CsvSource({"301, PermanentRedirect", "400, AuthorizationHeaderMalformed"})
    void theRegionIsFoundOnce(int status, String code) throws IOException {
        answerOnlyInBucketRegion(Answer.error(status, code).with(REGION_HEADER, BUCKET_REGION));

        assertThat(read(endpointOnly)).isEqualTo("hello");
        assertThat(read(endpointOnly)).isEqualTo("hello");

        assertThat(server.requests)
                .extracting(request -> request.signedFor(BUCKET_REGION))
                .containsExactly(false, true, true);
    }

    @Test
    void theRegionIsAskedForWhenARedirectDoesNotNameIt() throws IOException {
        server.answer(request -> {
            if (request.method().equals("HEAD")) {
                return Answer.error(403, "AccessDenied").with(REGION_HEADER, BUCKET_REGION);
            }
            return request.signedFor(BUCKET_REGION) ? Answer.object("hello") : Answer.error(301, "PermanentRedirect");
        });

        assertThat(read(endpointOnly)).isEqualTo("hello");
    }

    @Test
    void aWrongStatedRegionFailsNamingTheRightOne() {
        answerOnlyInBucketRegion(Answer.error(301, "PermanentRedirect").with(REGION_HEADER, BUCKET_REGION));

        assertThatThrownBy(() -> read(new S3Access("eu-west-1", server.endpoint(), null)))
                .isInstanceOf(Unavailable.class)
                .hasMessageContaining("is in far-away-1, not eu-west-1");
    }

    @Test
    void withNoKeysTheChainSigns() throws IOException {
        read(endpointOnly);

        assertThat(server.requests)
                .singleElement()
                .extracting(Request::authorization)
                .asString()
                .contains("chain-id");
    }

    @Test
    void anEmptyChainIsAnonymousAndIsNotSearchedForEachRequest() throws IOException {
        chainHasKeys = false;

        read(endpointOnly);
        read(endpointOnly);
        server.answer(request -> Answer.error(403, "AccessDenied"));

        assertThatThrownBy(() -> read(endpointOnly)).hasMessageContaining("No AWS credentials were found");
        assertThat(server.requests).allMatch(Request::anonymous);
        assertThat(chainSearches).isOne();
    }

    @Test
    void readsAreAnonymousForAsLongAsOnlyThatIsAllowed() throws IOException {
        allowOnly(true);
        read(endpointOnly);
        read(endpointOnly);
        allowOnly(false);
        read(endpointOnly);
        read(endpointOnly);

        assertThat(server.requests)
                .extracting(Request::anonymous)
                .containsExactly(false, true, true, true, false, false);
    }

    @Test
    void changesAreNeverMadeAnonymouslyInPlaceOfKeys() throws IOException {
        allowOnly(true);
        read(endpointOnly);
        ObjectStore store = stores.open("lake", endpointOnly);

        assertThatThrownBy(() -> store.delete("a"))
                .isInstanceOf(Unavailable.class)
                .hasMessageContaining("s3:DeleteObject");
    }

    @Test
    void whenBothAreDeniedTheKeysFaultIsShown() {
        server.answer(
                request -> request.anonymous() ? Answer.error(403, "AccessDenied") : Answer.error(400, "ExpiredToken"));

        assertThatThrownBy(() -> read(endpointOnly))
                .isInstanceOf(Unavailable.class)
                .hasMessageContaining("ExpiredToken");
    }

    @Test
    void underKmsTheMissingRightIsNamedWhicheverRequestComesFirst() throws IOException {
        for (boolean anonymousFirst : List.of(false, true)) {
            if (anonymousFirst) {
                allowOnly(true);
                read(endpointOnly);
            }
            server.answer(request -> request.anonymous()
                    ? Answer.error(
                            400,
                            "InvalidArgument",
                            "Requests specifying Server Side Encryption with AWS KMS managed keys require AWS Signature Version 4.")
                    : Answer.error(
                            403, "AccessDenied", "User: u is not authorized to perform: kms:Decrypt on resource: k"));

            assertThatThrownBy(() -> read(endpointOnly))
                    .hasMessageContainingAll("on resource: k", "must allow kms:Decrypt")
                    .hasMessageNotContaining("Signature");
        }
    }

    @Test
    void keysThatStopWorkingAreAnErrorAndNotAnonymity() throws IOException {
        read(endpointOnly);
        chainHasKeys = false;

        assertThatThrownBy(() -> read(endpointOnly)).hasMessageContaining("No provider has credentials");
        assertThat(server.requests).noneMatch(Request::anonymous);
    }

    @Test
    void secretsAreNotPrinted() {
        assertThat(new S3Access(null, null, new Keys("id", "hush", "session")).toString())
                .doesNotContain("hush", "session");
    }

    @ParameterizedTest
    @ValueSource(strings = {"minio:9000", "minio", "ftp://minio", "http://my_minio:9000", "http://me:hush@minio"})
    void anEndpointThatIsNoServerAddressIsRefused(String endpoint) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new S3Access(null, URI.create(endpoint), null))
                .withMessageContaining("http://minio:9000")
                .withMessageNotContaining("hush");
    }

    @Test
    void aMalformedRegionOrAnEmptyKeyIsRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> new S3Access("eu west", null, null));
        assertThatIllegalArgumentException().isThrownBy(() -> new Keys("id", "", null));
    }

    private AwsCredentials searchChain() {
        chainSearches++;
        if (!chainHasKeys) {
            throw SdkClientException.create("No provider has credentials.");
        }
        return AwsBasicCredentials.create("chain-id", "chain-secret");
    }

    private void answerOnlyInBucketRegion(Answer elsewhere) {
        server.answer(request -> request.signedFor(BUCKET_REGION) ? Answer.object("hello") : elsewhere);
    }

    private void allowOnly(boolean anonymous) {
        server.answer(request ->
                request.anonymous() == anonymous ? Answer.object("hello") : Answer.error(403, "AccessDenied"));
    }

    private String read(S3Access access) throws IOException {
        try (ObjectStream stream = stores.open("lake", access).open("a")) {
            return new String(stream.readAllBytes(), UTF_8);
        }
    }
}
