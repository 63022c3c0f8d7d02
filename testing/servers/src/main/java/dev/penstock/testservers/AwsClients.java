package dev.penstock.testservers;

import java.net.URI;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.regions.Region;

final class AwsClients {
    private AwsClients() {}

    /** Builds a client that takes neither its address nor its keys from the machine. */
    static <C> C build(AwsClientBuilder<?, C> builder, URI endpoint) {
        builder.endpointOverride(endpoint);
        builder.region(Region.of(S3Server.REGION));
        builder.credentialsProvider(
                StaticCredentialsProvider.create(AwsBasicCredentials.create(S3Server.KEY, S3Server.SECRET)));
        return builder.build();
    }
}
