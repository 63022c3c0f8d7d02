package dev.penstock.objectstore.azure;

import dev.penstock.objectstore.access.KeySegments;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.access.ObjectStoreException.Unavailable;
import dev.penstock.objectstore.access.ObjectStoreException.Unreadable;
import dev.penstock.objectstore.transfer.Connections;
import dev.penstock.objectstore.transfer.Interrupts;
import java.io.IOException;
import java.net.URI;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/**
 * Sends requests to one Azure container, and retries transient failures. A SAS token needs no request signing, so these
 * are plain HTTP calls. Request URLs contain the token, and must never be shown.
 */
final class ContainerClient {
    /** The first API version that can list blob names with characters that are illegal in XML. */
    private static final String API_VERSION = "2021-02-12";

    private static final int MAX_RETRIES = 3;

    /** Handles a successful response. It must close the body or pass it on. */
    @FunctionalInterface
    interface ResponseHandler<T> {
        T read(SdkHttpResponse response, AbortableInputStream body) throws IOException;
    }

    private final String bucket;
    private final URI address;
    private final @Nullable SasToken token;
    private final SdkHttpClient connections;

    ContainerClient(String bucket, @Nullable URI endpoint, @Nullable SasToken token, SdkHttpClient connections) {
        this.bucket = bucket;
        this.address = URI.create(
                endpoint == null
                        ? "https://" + bucket
                        : endpoint.toString().replaceFirst("/$", "") + bucket.substring(bucket.indexOf('/')));
        this.token = token;
        this.connections = connections;
    }

    Location locate(String key) {
        return new Location(Location.Scheme.AZURE, bucket, key);
    }

    /** Starts a request for the container itself. */
    SdkHttpRequest.Builder request(SdkHttpMethod method) {
        SdkHttpRequest.Builder request =
                SdkHttpRequest.builder().method(method).uri(address).putHeader("x-ms-version", API_VERSION);
        if (token != null) {
            token.addTo(request);
        }
        return request;
    }

    /** Starts a request for a blob. */
    SdkHttpRequest.Builder request(SdkHttpMethod method, String key) throws Unreadable {
        // Azure resolves backslashes and dot segments, so they could escape a stage or give a blob a second name.
        if (key.isEmpty() || key.contains("\\") || KeySegments.hasDotSegment(key)) {
            throw new Unreadable(
                    "Cannot use " + locate(key) + ": a blob's name cannot be empty, hold a backslash, or have '.' or"
                            + " '..' as a part.",
                    null);
        }
        return request(method).encodedPath(address.getRawPath() + "/" + SdkHttpUtils.urlEncodeIgnoreSlashes(key));
    }

    <T> T read(String key, SdkHttpRequest.Builder request, ResponseHandler<T> handler) throws ObjectStoreException {
        return send(
                "read",
                key,
                HttpExecuteRequest.builder().request(request.build()).build(),
                handler);
    }

    void change(String key, SdkHttpRequest.Builder request, RequestBody content) throws ObjectStoreException {
        request.putHeader(
                        "Content-Length",
                        content.optionalContentLength().orElseThrow().toString())
                .putHeader("Content-Type", content.contentType());
        send(
                "write",
                key,
                HttpExecuteRequest.builder()
                        .request(request.build())
                        .contentStreamProvider(content.contentStreamProvider())
                        .build(),
                (response, body) -> {
                    body.close();
                    return response;
                });
    }

    private <T> T send(String action, String key, HttpExecuteRequest request, ResponseHandler<T> handler)
            throws ObjectStoreException {
        Location location = locate(key);
        for (int retries = 0; ; retries++) {
            Interrupts.check(location);
            try {
                HttpExecuteResponse response =
                        connections.prepareRequest(request).call();
                AbortableInputStream body = response.responseBody().orElseGet(AbortableInputStream::createEmpty);
                if (response.httpResponse().isSuccessful()) {
                    return handler.read(response.httpResponse(), body);
                }
                body.close();
                AzureErrorResponse error = new AzureErrorResponse(action, location, response.httpResponse(), token);
                if (retries == MAX_RETRIES || !error.isTransient()) {
                    throw error.toException();
                }
            } catch (ObjectStoreException e) {
                throw e;
            } catch (IOException | IllegalStateException e) {
                if (retries == MAX_RETRIES) {
                    String reason = Objects.requireNonNullElse(e.getMessage(), e.toString());
                    throw new Unavailable("Cannot " + action + " " + location + ": " + reason, e);
                }
            }
            Connections.pause(retries);
        }
    }
}
