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

/** Tells what a failure of the SDK means for the caller, in words fit for a user. */
record FailedRequest(String action, Location location, String region, boolean withoutKeys) {
    private static final int MOVED = 301;
    private static final int MOVED_FOR_NOW = 307;
    private static final int BAD_REQUEST = 400;
    private static final int UNAUTHORIZED = 401;
    private static final int FORBIDDEN = 403;
    private static final int PRECONDITION_FAILED = 412;
    private static final int RANGE_NOT_SATISFIABLE = 416;
    private static final int NOT_IMPLEMENTED = 501;
    private static final String ARCHIVED = "InvalidObjectState";
    private static final Set<String> BAD_TOKEN = Set.of("ExpiredToken", "InvalidToken");

    ObjectStoreException explain(RuntimeException failure) {
        if (!(failure instanceof S3Exception refusal)) {
            String reason = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
            return new Unavailable(
                    because(reason
                            + (Bucket.isDirectoryBucket(location.bucket())
                                    ? " A directory bucket is found only in its own region, and " + region
                                            + " was tried: check REGION."
                                    : "")),
                    failure);
        }
        if (refusal.statusCode() == PRECONDITION_FAILED || refusal.statusCode() == RANGE_NOT_SATISFIABLE) {
            return new Changed(location);
        }
        if (says(refusal, "stored using a form of Server Side Encryption")) {
            return new Unreadable(
                    because(
                            "it is encrypted with a key that its reader must provide (SSE-C), which is not supported. Copy it with SSE-S3 or SSE-KMS."),
                    refusal);
        }
        if (says(refusal, "with Object Lock parameters")) {
            return new Unavailable(
                    because(
                            "the bucket has Object Lock with a default retention, under which deleted rows could never be erased. Use a bucket without it."),
                    refusal);
        }
        return switch (code(refusal)) {
            case "NoSuchKey" -> new Missing(location);
            case "NoSuchBucket" ->
                new Unavailable(because("the bucket does not exist. Check its name and the endpoint."), refusal);
            case ARCHIVED ->
                new Unreadable(because("it is archived (" + ARCHIVED + "). Restore it, then load it again."), refusal);
            case "KeyTooLongError" -> new Unreadable(because("its key is longer than S3 allows."), refusal);
            case "ResourceIsEncryptedWithCustomerEncryptionKey" ->
                new Unreadable(because("it is encrypted with a key that its reader must provide."), refusal);
            default -> {
                String message = because(answer(refusal) + advice(refusal));
                yield isDenial(refusal) ? new Denied(message, refusal) : new Unavailable(message, refusal);
            }
        };
    }

    /** An archived object also answers 403, but other keys would not help. */
    static boolean isDenial(S3Exception refusal) {
        String code = code(refusal);
        return refusal.statusCode() == UNAUTHORIZED
                || (refusal.statusCode() == FORBIDDEN && !code.equals(ARCHIVED))
                || BAD_TOKEN.contains(code)
                || needsSignature(refusal);
    }

    /** How S3 refuses an anonymous request for an object under SSE-KMS. */
    private static boolean needsSignature(S3Exception refusal) {
        return refusal.statusCode() == BAD_REQUEST && says(refusal, "require AWS Signature Version 4");
    }

    /** The reply to a HEAD has no body, so this is all that it tells of a key that the reader must provide. */
    static boolean isBadRequest(S3Exception refusal) {
        return refusal.statusCode() == BAD_REQUEST;
    }

    /** Several refusals share the code InvalidRequest or AccessDenied, and differ only in their text. */
    private static boolean says(S3Exception refusal, String text) {
        return Objects.requireNonNullElse(refusal.awsErrorDetails().errorMessage(), "")
                .contains(text);
    }

    static boolean isNotImplemented(S3Exception refusal) {
        return refusal.statusCode() == NOT_IMPLEMENTED;
    }

    static boolean isFailedCondition(S3Exception refusal) {
        return refusal.statusCode() == PRECONDITION_FAILED;
    }

    /** AWS redirects a request for the wrong region; MinIO calls its signature malformed. */
    static boolean mayBeWrongRegion(S3Exception refusal) {
        int status = refusal.statusCode();
        return status == MOVED || status == MOVED_FOR_NOW || status == BAD_REQUEST;
    }

    static Optional<String> regionNamedBy(S3Exception refusal) {
        return refusal.awsErrorDetails()
                .sdkHttpResponse()
                .firstMatchingHeader("x-amz-bucket-region")
                .filter(S3Access::isRegion);
    }

    private String because(String reason) {
        return "Cannot " + action + " " + location + ": " + reason;
    }

    private String advice(S3Exception refusal) {
        if (isGoogle()) {
            return isDenial(refusal) ? adviceOnGoogleDenial() : "";
        }
        if (isDenial(refusal)) {
            String anonymous = withoutKeys ? " No AWS credentials were found, so the request was anonymous." : "";
            if (needsSignature(refusal) || says(refusal, "kms:")) {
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
        return regionNamedBy(refusal)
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

    private String answer(S3Exception refusal) {
        String message = refusal.awsErrorDetails().errorMessage();
        return ((isGoogle() ? "GCS" : "S3") + " answered " + refusal.statusCode() + " " + code(refusal)).strip()
                + (message == null ? "." : " (" + message + ").");
    }

    private static String code(S3Exception refusal) {
        return Objects.requireNonNullElse(refusal.awsErrorDetails().errorCode(), "");
    }
}
