package dev.penstock.objectstore.azure;

import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.access.ObjectStoreException.Changed;
import dev.penstock.objectstore.access.ObjectStoreException.Denied;
import dev.penstock.objectstore.access.ObjectStoreException.Missing;
import dev.penstock.objectstore.access.ObjectStoreException.Unavailable;
import dev.penstock.objectstore.access.ObjectStoreException.Unfinished;
import dev.penstock.objectstore.access.ObjectStoreException.Unreadable;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpResponse;

/**
 * Translates an Azure error response to an {@link ObjectStoreException}. The body is ignored, as it may quote the
 * token.
 */
record AzureErrorResponse(
        String action,
        Location location,
        SdkHttpResponse response,
        @Nullable SasToken token) {
    /** Timeouts and throttling. */
    private static final Set<Integer> TRANSIENT = Set.of(408, 429, 500, 502, 503, 504);

    private static final Set<Integer> DENIED = Set.of(401, 403);
    private static final Set<Integer> VERSION_MISMATCH = Set.of(412, 416);

    boolean isTransient() {
        return TRANSIENT.contains(response.statusCode());
    }

    ObjectStoreException toException() {
        if (action.equals("read") && VERSION_MISMATCH.contains(response.statusCode())) {
            return new Changed(location);
        }
        return switch (code()) {
            case "BlobNotFound" -> new Missing(location);
            case "ConditionNotMet", "BlobAlreadyExists" -> new Changed(location);
            case "LeaseIdMissing" -> new Unfinished(location, "A program holds a lease on it.");
            case "ContainerNotFound" ->
                new Unavailable(message("the container does not exist. Check its name and the endpoint."), null);
            case "BlobArchived", "BlobBeingRehydrated" ->
                new Unreadable(message("it is archived (" + code() + "). " + Unreadable.REHYDRATE), null);
            case "BlobUsesCustomerSpecifiedEncryption" ->
                new Unreadable(message("it is encrypted with a key that its reader must provide."), null);
            default -> {
                String answer = ("Azure answered " + response.statusCode() + " " + code()).strip() + ".";
                yield isDenial()
                        ? new Denied(message(answer + " " + advice()), null)
                        : new Unavailable(message(answer), null);
            }
        };
    }

    /** Whether access was denied. Azure may answer an anonymous request with "not found" instead. */
    private boolean isDenial() {
        return DENIED.contains(response.statusCode())
                || (token == null
                        && Set.of("ResourceNotFound", "PublicAccessNotPermitted")
                                .contains(code()));
    }

    private String advice() {
        if (token == null) {
            return "The request was anonymous. Unless the container is public, give the stage an AZURE_SAS_TOKEN.";
        }
        return token.expiry()
                .filter(Instant.now()::isAfter)
                .map(expiry -> "The SAS token expired at " + expiry + ". Give the stage a new one.")
                .orElse("Check that the SAS token is for this container, and has the permissions "
                        + (action.equals("read") ? "read and list" : "write and delete")
                        + ", and that the account's firewall admits this machine.");
    }

    private String message(String reason) {
        return "Cannot " + action + " " + location + ": " + reason;
    }

    private String code() {
        return response.firstMatchingHeader("x-ms-error-code").orElse("");
    }
}
