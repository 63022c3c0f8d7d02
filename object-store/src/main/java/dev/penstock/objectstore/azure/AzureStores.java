package dev.penstock.objectstore.azure;

import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.transfer.Connections;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpClient;

/** Opens containers of Azure Blob Storage, which share one pool of connections. Closing this closes them all. */
public final class AzureStores implements AutoCloseable {
    private final SdkHttpClient connections = Connections.newPool();

    /**
     * Opens a container. This makes no request, and is cheap to repeat.
     *
     * @param bucket the account's host, a slash, and the container
     * @param endpoint the account's address, which in an emulator has a path; null for HTTPS to the account's host
     * @param token null for a public container
     */
    public ObjectStore open(String bucket, @Nullable URI endpoint, @Nullable SasToken token) {
        Connections.checkEndpoint(endpoint);
        return new AzureStore(new ContainerClient(bucket, endpoint, token, connections));
    }

    @Override
    public void close() {
        connections.close();
    }
}
