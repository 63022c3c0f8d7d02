package dev.penstock.objectstore.s3;

import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.access.ObjectStoreException.Changed;
import dev.penstock.objectstore.access.ObjectStoreException.Missing;
import dev.penstock.objectstore.access.ObjectStoreException.Unavailable;
import dev.penstock.objectstore.transfer.Interrupts;
import dev.penstock.objectstore.transfer.PinnedStream;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/** The body of a GET. When its connection drops, it asks for the rest of the same version. */
final class ResumingDownload extends PinnedStream {
    private static final Logger LOG = LoggerFactory.getLogger(ResumingDownload.class);
    private static final int MAX_RESUMES = 4;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(50);

    /** This much progress earns the resumes back, so that a long download outlives many drops. */
    private static final long FORGIVING_BYTES = 1024 * 1024;

    private final Bucket bucket;
    private @Nullable ResponseInputStream<GetObjectResponse> body;
    private int resumes;
    private long lastDropPosition;

    private ResumingDownload(Bucket bucket, ObjectInfo version, long offset, long length) {
        super(bucket.locate(version.key()), version, offset, length);
        this.bucket = bucket;
    }

    static ResumingDownload ofCurrent(Bucket bucket, String key) throws ObjectStoreException {
        var body = bucket.read(
                key, client -> client.getObject(get -> get.bucket(bucket.name()).key(key)));
        GetObjectResponse response = body.response();
        if (response.contentLength() == null) {
            body.abort();
            throw new Unavailable("Cannot read " + bucket.locate(key) + ": the server gives no Content-Length.", null);
        }
        ObjectInfo version = Versions.of(key, response.contentLength(), response.eTag(), response.lastModified());
        var download = new ResumingDownload(bucket, version, 0, version.size());
        download.body = body;
        if (version.size() == 0) {
            download.confirmEnd();
        }
        return download;
    }

    static ResumingDownload ofRange(Bucket bucket, ObjectInfo version, long offset, long length)
            throws ObjectStoreException {
        var download = new ResumingDownload(bucket, version, offset, length);
        if (length > 0) {
            download.body = download.requestRest();
        }
        return download;
    }

    @Override
    protected int fetch(byte[] target, int offset, int length) throws ObjectStoreException {
        while (true) {
            if (body == null) {
                body = requestRest();
            }
            try {
                int count = body.read(target, offset, length);
                if (count <= 0) {
                    throw new EOFException("The response ended early.");
                }
                return count;
            } catch (IOException | SdkException e) {
                pauseBeforeResuming(e);
            }
        }
    }

    private void pauseBeforeResuming(Exception drop) throws Unavailable {
        release();
        Interrupts.check(location);
        if (position() - lastDropPosition >= FORGIVING_BYTES) {
            resumes = 0;
        }
        lastDropPosition = position();
        if (resumes == MAX_RESUMES) {
            throw new Unavailable(
                    "Cannot read " + location + ": the connection keeps dropping, last at byte " + position() + ".",
                    drop);
        }
        LOG.debug("Resuming {} at byte {}.", location, position(), drop);
        LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(FIRST_PAUSE.toNanos() << resumes));
        resumes++;
    }

    private ResponseInputStream<GetObjectResponse> requestRest() throws ObjectStoreException {
        String range = position() + "-" + (position() + remaining() - 1);
        GetObjectRequest request = GetObjectRequest.builder()
                .bucket(bucket.name())
                .key(version().key())
                .ifMatch('"' + version().etag() + '"')
                .range("bytes=" + range)
                .build();
        ResponseInputStream<GetObjectResponse> rest;
        try {
            rest = bucket.read(version().key(), client -> client.getObject(request));
        } catch (Missing deleted) {
            throw new Changed(location);
        }
        // A compatible store may ignore either header, so the answer is held to both.
        GetObjectResponse response = rest.response();
        if (!Versions.unquote(response.eTag()).equals(version().etag())) {
            rest.abort();
            throw new Changed(location);
        }
        if (!covers(response, range)) {
            rest.abort();
            throw new Unavailable(
                    "Cannot read " + location + ": the server did not send bytes " + range + " as asked.", null);
        }
        return rest;
    }

    private boolean covers(GetObjectResponse response, String range) {
        return response.contentRange() == null
                ? remaining() == version().size()
                : response.contentRange().startsWith("bytes " + range + "/");
    }

    /** Gives the connection back to the pool, where an abort would drop it. */
    @Override
    protected void confirmEnd() {
        if (body != null) {
            try {
                body.close();
                body = null;
            } catch (IOException | SdkException e) {
                LOG.debug("The connection failed after the last byte of {}.", location, e);
                release();
            }
        }
    }

    @Override
    protected void release() {
        if (body != null) {
            body.abort();
            body = null;
        }
    }
}
