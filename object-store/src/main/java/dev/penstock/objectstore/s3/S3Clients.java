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

/** The SDK's clients, one for each way of reaching S3, made on first use. */
final class S3Clients implements AutoCloseable {
    private record Route(
            Provider provider,
            String region,
            @Nullable URI endpoint,
            @Nullable Identity identity,
            boolean anonymous) {}

    private final SdkHttpClient connections;
    private final KeysOrAnonymous defaultChain;
    private final MachineRegion machineRegion = new MachineRegion();
    private final Map<Route, S3Client> clients = new ConcurrentHashMap<>();
    private final Map<Route, AssumedRole> roles = new ConcurrentHashMap<>();

    S3Clients(SdkHttpClient connections, KeysOrAnonymous defaultChain) {
        this.connections = connections;
        this.defaultChain = defaultChain;
    }

    S3Client get(Provider provider, S3Access access, String region, boolean anonymous) {
        return clients.computeIfAbsent(
                new Route(provider, region, access.endpoint(), access.identity(), anonymous), this::build);
    }

    String guessRegion(S3Access access) {
        return machineRegion.forAccess(access);
    }

    boolean defaultChainIsEmpty() {
        return defaultChain.foundNone();
    }

    private S3Client build(Route route) {
        S3ClientBuilder builder = S3Client.builder()
                .httpClient(new StoredBytes(connections, false))
                .defaultsMode(DefaultsMode.STANDARD)
                .region(Region.of(route.region()))
                .endpointOverride(route.endpoint())
                .endpointProvider(pathStyleAtCustomEndpoints())
                .credentialsProvider(credentials(route))
                // Several S3-compatible stores reject the checksums that the SDK would add by itself.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
        if (route.provider() == Provider.GCS) {
            // Google takes no body in signed chunks, and the machine's choice among AWS's endpoints is not for it.
            builder.httpClient(new StoredBytes(
                            route.identity() instanceof Keys keys
                                    ? new GoogleSignature(connections, keys)
                                    : connections,
                            true))
                    .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
                    .fipsEnabled(false)
                    .dualstackEnabled(false);
        }
        return builder.build();
    }

    /** Decided here, where the SDK has already looked for an endpoint in the environment and the AWS profile. */
    private static S3EndpointProvider pathStyleAtCustomEndpoints() {
        S3EndpointProvider standard = S3EndpointProvider.defaultProvider();
        return request -> standard.resolveEndpoint(
                request.endpoint() == null
                        ? request
                        : request.toBuilder().forcePathStyle(true).build());
    }

    private AwsCredentialsProvider credentials(Route route) {
        if (route.identity() instanceof Role role) {
            return roles.computeIfAbsent(
                    route, unused -> new AssumedRole(role, route.region(), connections, defaultChain));
        }
        if (!(route.identity() instanceof Keys keys)) {
            // The keys of the default chain are AWS's, and are never shown to Google.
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
