package dev.penstock.objectstore.s3;

import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.access.ObjectStoreException.Unguarded;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Finds out whether a server honours {@code If-Match} on a DELETE. Some, such as MinIO, accept the header and ignore it,
 * so any server but AWS must first show that it does not.
 */
final class IfMatchProbe {
    /** Pipes pass over the events of names that start with a dot. */
    private static final String NAME = ".penstock-probe-";

    private static final String WRONG_ETAG = "\"0\"";
    private static final Duration REFUSAL_LASTS = Duration.ofMinutes(1);

    private enum Reply {
        DELETED,
        NOT_MATCHED,
        NOT_IMPLEMENTED
    }

    /** The refusal is null if the server honours the header. */
    private record Verdict(@Nullable String refusal, Instant until) {}

    private final Bucket bucket;
    private volatile Verdict verdict = new Verdict(null, Instant.MIN);

    IfMatchProbe(Bucket bucket) {
        this.bucket = bucket;
    }

    static boolean isProbe(String key) {
        return key.startsWith(NAME, key.lastIndexOf('/') + 1);
    }

    /** Probes in the folder of the key, since rights are often given by prefix. */
    void requireSupport(String key) throws ObjectStoreException {
        Verdict known = verdict;
        if (known.until().isBefore(Instant.now())) {
            String probe = key.substring(0, key.lastIndexOf('/') + 1) + NAME + UUID.randomUUID();
            known = bucket.change(key, client -> judge(client, probe));
            verdict = known;
        }
        if (known.refusal() != null) {
            throw new Unguarded(known.refusal());
        }
    }

    private Verdict judge(S3Client client, String probe) {
        Verdict honoured = new Verdict(null, Instant.MAX);
        if (client.serviceClientConfiguration().endpointOverride().isEmpty()) {
            return honoured;
        }
        // Some servers tell by how they answer for an absent key, which takes no right to write.
        if (delete(client, probe, WRONG_ETAG) == Reply.NOT_MATCHED && delete(client, probe, null) == Reply.DELETED) {
            return honoured;
        }
        try {
            client.putObject(put -> put.bucket(bucket.name()).key(probe), RequestBody.empty());
        } catch (S3Exception e) {
            if (!FailedRequest.isDenial(e)) {
                throw e;
            }
            return refused(
                    "its server may have no conditional delete, and trying one on an empty object of Penstock's own needs s3:PutObject.");
        }
        try {
            return delete(client, probe, WRONG_ETAG) == Reply.NOT_MATCHED
                    ? honoured
                    : refused(
                            "its server has no conditional delete, so a file that is written again at that moment would be lost.");
        } finally {
            delete(client, probe, null);
        }
    }

    private static Verdict refused(String reason) {
        return new Verdict(reason, Instant.now().plus(REFUSAL_LASTS));
    }

    private Reply delete(S3Client client, String key, @Nullable String ifMatch) {
        try {
            client.deleteObject(delete -> delete.bucket(bucket.name()).key(key).ifMatch(ifMatch));
            return Reply.DELETED;
        } catch (S3Exception e) {
            if (e instanceof NoSuchKeyException || FailedRequest.isFailedCondition(e)) {
                return Reply.NOT_MATCHED;
            }
            if (FailedRequest.isNotImplemented(e)) {
                return Reply.NOT_IMPLEMENTED;
            }
            throw e;
        }
    }
}
