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
 * Tests whether a server honours {@code If-Match} on a DELETE. Some, such as MinIO, silently ignore the header, so
 * every server but AWS is tested before a conditional delete.
 */
final class IfMatchProbe {
    /** The name prefix of probe objects. Pipes ignore events for names that start with a dot. */
    private static final String NAME_PREFIX = ".penstock-probe-";

    private static final String WRONG_ETAG = "\"0\"";
    private static final Duration RETRY_INTERVAL = Duration.ofMinutes(1);

    private enum Reply {
        DELETED,
        NOT_MATCHED,
        NOT_IMPLEMENTED
    }

    /** A cached probe result. The refusal is null if the server honours the header. */
    private record ProbeResult(@Nullable String refusal, Instant until) {}

    private final BucketClient bucket;
    private volatile ProbeResult lastResult = new ProbeResult(null, Instant.MIN);

    IfMatchProbe(BucketClient bucket) {
        this.bucket = bucket;
    }

    static boolean isProbe(String key) {
        return key.startsWith(NAME_PREFIX, key.lastIndexOf('/') + 1);
    }

    /** Fails unless the server honours If-Match. Probes beside the key, since permissions often go by prefix. */
    void requireSupport(String key) throws ObjectStoreException {
        ProbeResult known = lastResult;
        if (known.until().isBefore(Instant.now())) {
            String probe = key.substring(0, key.lastIndexOf('/') + 1) + NAME_PREFIX + UUID.randomUUID();
            known = bucket.change(key, client -> runProbe(client, probe));
            lastResult = known;
        }
        if (known.refusal() != null) {
            throw new Unguarded(known.refusal());
        }
    }

    private ProbeResult runProbe(S3Client client, String probe) {
        ProbeResult honoured = new ProbeResult(null, Instant.MAX);
        if (client.serviceClientConfiguration().endpointOverride().isEmpty()) {
            return honoured;
        }
        // Some servers show support on an absent key, which needs no write permission.
        if (delete(client, probe, WRONG_ETAG) == Reply.NOT_MATCHED && delete(client, probe, null) == Reply.DELETED) {
            return honoured;
        }
        try {
            client.putObject(put -> put.bucket(bucket.name()).key(probe), RequestBody.empty());
        } catch (S3Exception e) {
            if (!S3ErrorTranslator.isDenial(e)) {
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

    private static ProbeResult refused(String reason) {
        return new ProbeResult(reason, Instant.now().plus(RETRY_INTERVAL));
    }

    private Reply delete(S3Client client, String key, @Nullable String ifMatch) {
        try {
            client.deleteObject(delete -> delete.bucket(bucket.name()).key(key).ifMatch(ifMatch));
            return Reply.DELETED;
        } catch (S3Exception e) {
            if (e instanceof NoSuchKeyException || S3ErrorTranslator.isFailedCondition(e)) {
                return Reply.NOT_MATCHED;
            }
            if (S3ErrorTranslator.isNotImplemented(e)) {
                return Reply.NOT_IMPLEMENTED;
            }
            throw e;
        }
    }
}
