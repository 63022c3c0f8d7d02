package dev.penstock.objectstore.s3;

import dev.penstock.objectstore.s3.S3Access.Role;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;

/** Provides an IAM role's temporary credentials, fetched from STS on first use and again shortly before they expire. */
final class AssumedRole implements AwsCredentialsProvider {
    private final Role role;
    private final KeysOrAnonymous caller;
    private final StsClient sts;
    private final StsAssumeRoleCredentialsProvider sessions;

    AssumedRole(Role role, String region, SdkHttpClient connections, KeysOrAnonymous caller) {
        this.role = role;
        this.caller = caller;
        this.sts = StsClient.builder()
                .httpClient(connections)
                .defaultsMode(DefaultsMode.STANDARD)
                .region(Region.of(region))
                .credentialsProvider(this::callersKeys)
                .build();
        this.sessions = StsAssumeRoleCredentialsProvider.builder()
                .stsClient(sts)
                .refreshRequest(request -> request.roleArn(role.arn())
                        .externalId(role.externalId())
                        .roleSessionName("penstock"))
                .build();
    }

    @Override
    public AwsCredentials resolveCredentials() {
        try {
            return sessions.resolveCredentials();
        } catch (SdkException e) {
            throw SdkClientException.create(
                    "the role " + role.arn() + " could not be assumed. Its trust policy must allow the identity that"
                            + " Penstock runs as, with the same external id. " + e.getMessage(),
                    e);
        }
    }

    void release() {
        sessions.close();
        sts.close();
    }

    private AwsCredentials callersKeys() {
        AwsCredentials keys = caller.resolveCredentials();
        if (keys.accessKeyId() == null) {
            throw SdkClientException.create("Penstock found no AWS credentials of its own.");
        }
        return keys;
    }
}
