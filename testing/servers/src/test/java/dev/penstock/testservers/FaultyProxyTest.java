package dev.penstock.testservers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

class FaultyProxyTest {
    private static final int SIZE = 100_000;

    private final S3Server s3 = S3Server.shared();
    private final String bucket = s3.createBucket();

    @AutoClose
    private final FaultyProxy proxy = FaultyProxy.inFrontOf(s3.endpoint());

    @AutoClose
    private final S3Client client = AwsClients.build(S3Client.builder().forcePathStyle(true), proxy.endpoint());

    @BeforeEach
    void putObject() {
        s3.client().putObject(put -> put.bucket(bucket).key("a"), RequestBody.fromBytes(new byte[SIZE]));
    }

    @Test
    void cutsOneResponseOnly() throws Exception {
        proxy.cutNextResponseAfter(SIZE / 2);

        assertThatThrownBy(this::download).hasMessageContaining("Premature end");
        assertThat(download()).hasSize(SIZE);
    }

    @Test
    void refusesConnectionsUntilToldToAccept() throws Exception {
        assertThat(download()).hasSize(SIZE);

        proxy.refuseConnections();
        assertThatThrownBy(this::download).isInstanceOf(SdkClientException.class);

        proxy.acceptConnections();
        assertThat(download()).hasSize(SIZE);
    }

    private byte[] download() throws Exception {
        try (var body = client.getObject(get -> get.bucket(bucket).key("a"))) {
            return body.readAllBytes();
        }
    }
}
