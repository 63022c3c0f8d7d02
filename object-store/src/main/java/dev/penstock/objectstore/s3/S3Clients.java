package dev.penstock.objectstore.s3;

import dev.penstock.objectstore.s3.S3Access.Identity;
import dev.penstock.objectstore.s3.S3Access.Keys;
import dev.penstock.objectstore.s3.S3Access.Role;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.endpoints.S3EndpointProvider;

/** A cache of SDK clients, one for each combination of provider, region, endpoint and credentials. */
final class S3Clients implements AutoCloseable {
    private record ClientKey(
            Provider provider,
            String region,
            @Nullable URI endpoint,
            @Nullable Identity identity,
            boolean anonymous) {}

    private final SdkHttpClient connections;
    private final KeysOrAnonymous defaultChain;
    private final DefaultRegion machineRegion = new DefaultRegion();
    private final Map<ClientKey, S3Client> clients = new ConcurrentHashMap<>();
    private final Map<ClientKey, AssumedRole> roles = new ConcurrentHashMap<>();

    S3Clients(SdkHttpClient connections, KeysOrAnonymous defaultChain) {
        this.connections = connections;
        this.defaultChain = defaultChain;
    }

    S3Client get(Provider provider, S3Access access, String region, boolean anonymous) {
        return clients.computeIfAbsent(
                new ClientKey(provider, region, access.endpoint(), access.identity(), anonymous), this::build);
    }

    String guessRegion(S3Access access) {
        return machineRegion.forAccess(access);
    }

    boolean defaultChainIsEmpty() {
        return defaultChain.foundNone();
    }

    private S3Client build(ClientKey route) {
        S3ClientBuilder builder = S3Client.builder()
                .httpClient(new NoTranscodingHttpClient(connections, false))
                .defaultsMode(DefaultsMode.STANDARD)
                .region(Region.of(route.region()))
                .endpointOverride(route.endpoint())
                .endpointProvider(pathStyleAtCustomEndpoints())
                .credentialsProvider(credentials(route))
                // Several S3-compatible stores reject the checksums that the SDK would add by itself.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
        if (route.provider() == Provider.GCS) {
            // Google rejects chunked signing, and has no FIPS or dual-stack endpoints.
            builder.httpClient(new NoTranscodingHttpClient(
                            route.identity() instanceof Keys keys
                                    ? new GoogleSigningHttpClient(connections, keys)
                                    : connections,
                            true))
                    .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
                    .fipsEnabled(false)
                    .dualstackEnabled(false);
        }
        return builder.build();
    }

    /** Forces path-style URLs for custom endpoints, including those the SDK finds in the environment or profile. */
    private static S3EndpointProvider pathStyleAtCustomEndpoints() {
        S3EndpointProvider standard = S3EndpointProvider.defaultProvider();
        return request -> standard.resolveEndpoint(
                request.endpoint() == null
                        ? request
                        : request.toBuilder().forcePathStyle(true).build());
    }

    private AwsCredentialsProvider credentials(ClientKey route) {
        if (route.identity() instanceof Role role) {
            return roles.computeIfAbsent(
                    route, unused -> new AssumedRole(role, route.region(), connections, defaultChain));
        }
        if (!(route.identity() instanceof Keys keys)) {
            // The default chain's credentials are for AWS, and are never sent to Google.
            return route.anonymous() || route.provider() == Provider.GCS
                    ? AnonymousCredentialsProvider.create()
                    : defaultChain;
        }
        return StaticCredentialsProvider.create(
                keys.token() == null
                        ? AwsBasicCredentials.create(keys.id(), keys.secret())
                        : AwsSessionCredentials.create(keys.id(), keys.secret(), keys.token()));
    }

    @Override
    public void close() {
        clients.values().forEach(S3Client::close);
        roles.values().forEach(AssumedRole::release);
        defaultChain.closeChain();
        connections.close();
    }
}
