package dev.penstock.objectstore.s3;

import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.access.ObjectStoreException.Changed;
import dev.penstock.objectstore.access.ObjectStoreException.Denied;
import dev.penstock.objectstore.access.ObjectStoreException.Missing;
import dev.penstock.objectstore.access.ObjectStoreException.Unavailable;
import dev.penstock.objectstore.access.ObjectStoreException.Unreadable;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Translates a failure of the AWS SDK to an {@link ObjectStoreException} with a message for users. */
record S3ErrorTranslator(String action, Location location, String region, boolean withoutKeys) {
    private static final int MOVED_PERMANENTLY = 301;
    private static final int TEMPORARY_REDIRECT = 307;
    private static final int BAD_REQUEST = 400;
    private static final int UNAUTHORIZED = 401;
    private static final int FORBIDDEN = 403;
    private static final int PRECONDITION_FAILED = 412;
    private static final int RANGE_NOT_SATISFIABLE = 416;
    private static final int NOT_IMPLEMENTED = 501;
    private static final String ARCHIVED = "InvalidObjectState";
    private static final Set<String> BAD_TOKEN = Set.of("ExpiredToken", "InvalidToken");

    ObjectStoreException toException(RuntimeException failure) {
        if (!(failure instanceof S3Exception error)) {
            String reason = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
            return new Unavailable(
                    errorMessage(reason
                            + (BucketClient.isDirectoryBucket(location.bucket())
                                    ? " A directory bucket is found only in its own region, and " + region
                                            + " was tried: check REGION."
                                    : "")),
                    failure);
        }
        if (error.statusCode() == PRECONDITION_FAILED || error.statusCode() == RANGE_NOT_SATISFIABLE) {
            return new Changed(location);
        }
        if (messageContains(error, "stored using a form of Server Side Encryption")) {
            return new Unreadable(
                    errorMessage(
                            "it is encrypted with a key that its reader must provide (SSE-C), which is not supported. Copy it with SSE-S3 or SSE-KMS."),
                    error);
        }
        if (messageContains(error, "with Object Lock parameters")) {
            return new Unavailable(
                    errorMessage(
                            "the bucket has Object Lock with a default retention, under which deleted rows could never be erased. Use a bucket without it."),
                    error);
        }
        return switch (code(error)) {
            case "NoSuchKey" -> new Missing(location);
            case "NoSuchBucket" ->
                new Unavailable(errorMessage("the bucket does not exist. Check its name and the endpoint."), error);
            case ARCHIVED ->
                new Unreadable(
                        errorMessage("it is archived (" + ARCHIVED + "). Restore it, then load it again."), error);
            case "KeyTooLongError" -> new Unreadable(errorMessage("its key is longer than S3 allows."), error);
            case "ResourceIsEncryptedWithCustomerEncryptionKey" ->
                new Unreadable(errorMessage("it is encrypted with a key that its reader must provide."), error);
            default -> {
                String message = errorMessage(answer(error) + advice(error));
                yield isDenial(error) ? new Denied(message, error) : new Unavailable(message, error);
            }
        };
    }

    /** Whether other credentials might succeed. An archived object also gives 403, but is not a denial. */
    static boolean isDenial(S3Exception error) {
        String code = code(error);
        return error.statusCode() == UNAUTHORIZED
                || (error.statusCode() == FORBIDDEN && !code.equals(ARCHIVED))
                || BAD_TOKEN.contains(code)
                || needsSignature(error);
    }

    /** Recognizes S3's error for an anonymous request for an object under SSE-KMS. */
    private static boolean needsSignature(S3Exception error) {
        return error.statusCode() == BAD_REQUEST && messageContains(error, "require AWS Signature Version 4");
    }

    /** A HEAD response has no body, so a bare 400 is the only sign of an object encrypted with SSE-C. */
    static boolean isBadRequest(S3Exception error) {
        return error.statusCode() == BAD_REQUEST;
    }

    /** Several errors share the code InvalidRequest or AccessDenied, and differ only in their message. */
    private static boolean messageContains(S3Exception error, String text) {
        return Objects.requireNonNullElse(error.awsErrorDetails().errorMessage(), "")
                .contains(text);
    }

    static boolean isNotImplemented(S3Exception error) {
        return error.statusCode() == NOT_IMPLEMENTED;
    }

    static boolean isFailedCondition(S3Exception error) {
        return error.statusCode() == PRECONDITION_FAILED;
    }

    /** AWS redirects a request for the wrong region; MinIO calls its signature malformed. */
    static boolean mayBeWrongRegion(S3Exception error) {
        int status = error.statusCode();
        return status == MOVED_PERMANENTLY || status == TEMPORARY_REDIRECT || status == BAD_REQUEST;
    }

    static Optional<String> regionNamedBy(S3Exception error) {
        return error.awsErrorDetails()
                .sdkHttpResponse()
                .firstMatchingHeader("x-amz-bucket-region")
                .filter(S3Access::isRegion);
    }

    private String errorMessage(String reason) {
        return "Cannot " + action + " " + location + ": " + reason;
    }

    private String advice(S3Exception error) {
        if (isGoogle()) {
            return isDenial(error) ? adviceOnGoogleDenial() : "";
        }
        if (isDenial(error)) {
            String anonymous = withoutKeys ? " No AWS credentials were found, so the request was anonymous." : "";
            if (needsSignature(error) || messageContains(error, "kms:")) {
                return anonymous + " The object is under SSE-KMS, so its key must allow kms:Decrypt"
                        + (action.equals("read") ? "." : " and kms:GenerateDataKey.");
            }
            return anonymous
                    + (action.equals("read")
                            ? " Either access is denied, or the object does not exist and S3 hides that from those who"
                                    + " lack s3:ListBucket. Check the credentials, s3:GetObject and s3:ListBucket."
                                    + " Another account's Requester Pays bucket, which is not supported, also answers so."
                            : " Check the credentials, s3:PutObject and s3:DeleteObject.");
        }
        return regionNamedBy(error)
                .filter(named -> !named.equals(region))
                .map(named ->
                        " The bucket is in " + named + ", not " + region + ": correct the region or leave it out.")
                .orElse("");
    }

    private String adviceOnGoogleDenial() {
        return withoutKeys
                ? " The request was anonymous. Unless the bucket is public, give the stage an HMAC key."
                : " Check the HMAC key, and that its account has "
                        + (action.equals("read")
                                ? "storage.objects.get and storage.objects.list."
                                : "storage.objects.create and storage.objects.delete.");
    }

    private boolean isGoogle() {
        return location.scheme() == Location.Scheme.GCS;
    }

    private String answer(S3Exception error) {
        String message = error.awsErrorDetails().errorMessage();
        return ((isGoogle() ? "GCS" : "S3") + " answered " + error.statusCode() + " " + code(error)).strip()
                + (message == null ? "." : " (" + message + ").");
    }

    private static String code(S3Exception error) {
        return Objects.requireNonNullElse(error.awsErrorDetails().errorCode(), "");
    }
}
