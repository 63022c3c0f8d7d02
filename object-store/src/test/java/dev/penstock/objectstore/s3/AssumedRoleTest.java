package dev.penstock.objectstore.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.objectstore.access.ObjectStoreException.Unavailable;
import dev.penstock.objectstore.s3.S3Access.Role;
import dev.penstock.objectstore.s3.ScriptedS3.Request;
import dev.penstock.testservers.StsServer;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkClientException;

class AssumedRoleTest {
    private static final AwsCredentialsProvider OWN_KEYS = () -> AwsBasicCredentials.create("own-id", "hush");

    @AutoClose
    private final ScriptedS3 server = new ScriptedS3();

    @Test
    void aSessionIsUsedForAsLongAsItLasts() throws IOException {
        readTwice(Duration.ofHours(1), StsServer.EXTERNAL_ID, OWN_KEYS);

        assertThat(server.requests).extracting(Request::token).containsExactly("session-1", "session-1");
    }

    @Test
    void aSessionAboutToExpireIsRenewed() throws IOException {
        readTwice(Duration.ofSeconds(30), StsServer.EXTERNAL_ID, OWN_KEYS);

        assertThat(server.requests).extracting(Request::token).hasSize(2).doesNotHaveDuplicates();
    }

    @Test
    void aRefusedRoleIsNamedAndNoOtherIdentityIsTried() {
        assertThatThrownBy(() -> readTwice(Duration.ofHours(1), "wrong-id", OWN_KEYS))
                .isInstanceOf(Unavailable.class)
                .hasMessageContainingAll(StsServer.ROLE, "external id", "Not trusted.");
        assertThatThrownBy(() -> readTwice(Duration.ofHours(1), StsServer.EXTERNAL_ID, () -> {
                    throw SdkClientException.create("No provider has credentials.");
                }))
                .hasMessageContaining("no AWS credentials of its own");
        assertThat(server.requests).isEmpty();
    }

    private void readTwice(Duration lifetime, String externalId, AwsCredentialsProvider chain) throws IOException {
        S3Access access = new S3Access("eu-west-1", server.endpoint(), new Role(StsServer.ROLE, externalId));
        try (StsServer sts = new StsServer(lifetime);
                S3Stores stores = server.stores(chain, sts.authority())) {
            stores.open("lake", access).stat("a");
            stores.open("lake", access).stat("a");
        }
    }
}
