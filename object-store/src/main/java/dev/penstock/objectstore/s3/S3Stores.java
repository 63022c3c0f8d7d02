package dev.penstock.objectstore.s3;

import dev.penstock.objectstore.access.ObjectStore;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;

/** Opens buckets, which share one pool of connections. Closing this closes them all. */
public final class S3Stores implements AutoCloseable {
    private static final int MAX_CONNECTIONS = 128;

    private record Opened(String bucket, S3Access access) {}

    private final S3Clients clients;

    /** Kept so that a bucket's region, and whether it takes our keys, are found out only once. */
    private final Map<Opened, ObjectStore> stores = new ConcurrentHashMap<>();

    public S3Stores() {
        this(connectionPool(), DefaultCredentialsProvider.builder().build());
    }

    S3Stores(SdkHttpClient connections, AwsCredentialsProvider defaultChain) {
        this.clients = new S3Clients(connections, new KeysOrAnonymous(defaultChain));
    }

    static SdkHttpClient connectionPool() {
        return Apache5HttpClient.builder()
                .maxConnections(MAX_CONNECTIONS)
                .connectionTimeout(Duration.ofSeconds(5))
                .socketTimeout(Duration.ofSeconds(30))
                .connectionAcquisitionTimeout(Duration.ofSeconds(30))
                .build();
    }

    /** Contacts nothing, and is cheap to repeat. */
    public ObjectStore open(String bucket, S3Access access) {
        return stores.computeIfAbsent(
                new Opened(bucket, access), opened -> new S3Store(new Bucket(bucket, access, clients)));
    }

    @Override
    public void close() {
        clients.close();
    }
}
