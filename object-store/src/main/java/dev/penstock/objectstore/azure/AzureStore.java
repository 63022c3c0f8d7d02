package dev.penstock.objectstore.azure;

import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.access.ObjectStoreException.Missing;
import dev.penstock.objectstore.access.ObjectStoreException.Unavailable;
import dev.penstock.objectstore.access.ObjectStoreException.Unfinished;
import dev.penstock.objectstore.access.ObjectStoreException.Unreadable;
import dev.penstock.objectstore.access.ObjectWriter;
import dev.penstock.objectstore.transfer.HttpStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;

/** The object store for one container of Azure Blob Storage, with or without a hierarchical namespace. */
final class AzureStore extends HttpStore {
    /** A fifth of Azure's default, because a whole listing page is held in memory. */
    private static final String PAGE_SIZE = "1000";

    /** The longest that an append blob's writer is expected to pause in the middle of a line. */
    private static final Duration MAX_APPEND_PAUSE = Duration.ofMinutes(1);

    private final ContainerClient container;

    AzureStore(ContainerClient container) {
        this.container = container;
    }

    @Override
    public void list(String prefix, Visitor visitor) throws IOException {
        String marker = "";
        do {
            ListingPage page = listPage(prefix, marker);
            for (ObjectInfo blob : page.blobs()) {
                visitor.visit(blob);
            }
            if (!marker.isEmpty() && page.nextMarker().equals(marker)) {
                throw new Unavailable(
                        "Cannot list all of " + locate(prefix) + ": the server sends the same page again.", null);
            }
            marker = page.nextMarker();
        } while (!marker.isEmpty());
    }

    private ListingPage listPage(String prefix, String marker) throws ObjectStoreException {
        SdkHttpRequest.Builder request = container
                .request(SdkHttpMethod.GET)
                .putRawQueryParameter("restype", "container")
                .putRawQueryParameter("comp", "list")
                .putRawQueryParameter("include", "copy,metadata")
                .putRawQueryParameter("maxresults", PAGE_SIZE);
        if (!prefix.isEmpty()) {
            request.putRawQueryParameter("prefix", prefix);
        }
        if (!marker.isEmpty()) {
            request.putRawQueryParameter("marker", marker);
        }
        return container.read(prefix, request, (response, body) -> {
            try (body) {
                return ListingPage.read(body);
            }
        });
    }

    @Override
    public Optional<ObjectInfo> stat(String key) throws IOException {
        if (key.isEmpty()) {
            return Optional.empty();
        }
        try {
            return container.read(key, container.request(SdkHttpMethod.HEAD, key), (response, body) -> {
                BlobProperties blob = BlobProperties.of(response);
                return blob.isFolder() ? Optional.empty() : Optional.of(blob.version(key));
            });
        } catch (Missing absent) {
            return Optional.empty();
        }
    }

    @Override
    protected Response get(String key, @Nullable Pin pin) throws ObjectStoreException {
        SdkHttpRequest.Builder request = container.request(SdkHttpMethod.GET, key);
        if (pin != null) {
            request.putHeader("If-Match", pin.ifMatch()).putHeader("Range", pin.range());
        }
        return container.read(key, request, (response, body) -> {
            try {
                requireCompleteLastLine(key, response);
                return content(key, response, body);
            } catch (IOException e) {
                body.abort();
                throw e;
            }
        });
    }

    private Response content(String key, SdkHttpResponse response, AbortableInputStream body) throws IOException {
        BlobProperties blob = BlobProperties.of(response);
        if (blob.isFolder()) {
            throw new Missing(locate(key));
        }
        if (blob.isBeingCopied()) {
            throw new Unreadable("Cannot read " + locate(key) + ": Azure has not finished copying it.", null);
        }
        return new Response(
                body,
                blob.size(),
                response.firstMatchingHeader("Content-Range").orElse(null),
                blob.etag(),
                blob.modified());
    }

    /** Fails if an append blob has just grown and ends in mid-line. Only such a blob costs an extra request. */
    private void requireCompleteLastLine(String key, SdkHttpResponse response) throws IOException {
        BlobProperties blob = BlobProperties.of(response);
        if (!isAppendable(response)
                || blob.modified() == null
                || blob.modified().isBefore(Instant.now().minus(MAX_APPEND_PAUSE))) {
            return;
        }
        long size = response.firstMatchingHeader("Content-Range")
                .map(range -> Long.parseLong(range.substring(range.indexOf('/') + 1)))
                .orElse(blob.version(key).size());
        if (size > 0 && byteAt(key, size - 1) != '\n') {
            throw new Unfinished(
                    locate(key),
                    "It is an append blob that has just grown, and ends inside a line. It loads once that line ends,"
                            + " it is sealed, or it has not changed for a minute.");
        }
    }

    private int byteAt(String key, long offset) throws ObjectStoreException {
        return container.read(
                key,
                container.request(SdkHttpMethod.GET, key).putHeader("Range", "bytes=" + offset + "-" + offset),
                (response, body) -> {
                    try (body) {
                        return body.read();
                    }
                });
    }

    private static boolean isAppendable(SdkHttpResponse response) {
        return response.firstMatchingHeader("x-ms-blob-type").equals(Optional.of("AppendBlob"))
                && !Boolean.parseBoolean(
                        response.firstMatchingHeader("x-ms-blob-sealed").orElse(""));
    }

    @Override
    public ObjectWriter create(String key) {
        return new BlockUpload(container, key);
    }

    @Override
    public void delete(String key) throws IOException {
        try {
            container.change(key, container.request(SdkHttpMethod.DELETE, key), RequestBody.empty());
        } catch (Missing alreadyGone) {
            // Deleting is idempotent.
        }
    }

    @Override
    public void deleteIfUnchanged(String key, String etag) throws IOException {
        try {
            if (container.read(
                    key, container.request(SdkHttpMethod.HEAD, key), (response, body) -> isAppendable(response))) {
                throw new Unfinished(locate(key), "It is an append blob that is not sealed.");
            }
            container.change(
                    key,
                    container.request(SdkHttpMethod.DELETE, key).putHeader("If-Match", '"' + etag + '"'),
                    RequestBody.empty());
        } catch (Missing alreadyGone) {
            // Deleting is idempotent.
        }
    }

    @Override
    public Location locate(String key) {
        return container.locate(key);
    }
}
