package dev.penstock.objectstore.transfer;

import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.access.ObjectStoreException.Changed;
import dev.penstock.objectstore.access.ObjectStoreException.Missing;
import dev.penstock.objectstore.access.ObjectStoreException.Unavailable;
import dev.penstock.objectstore.transfer.HttpStore.Pin;
import dev.penstock.objectstore.transfer.HttpStore.Response;
import java.io.EOFException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.AbortableInputStream;

/** A download that resumes with a range request for the same version when its connection drops or stalls. */
final class ResumingDownload extends PinnedStream {
    private static final Logger LOG = LoggerFactory.getLogger(ResumingDownload.class);
    private static final int MAX_RESUMES = 4;

    /** This much progress resets the count of resumes, so that a long download survives many drops. */
    private static final long PROGRESS_TO_RESET_RESUMES = 1024 * 1024;

    private final HttpStore store;
    private @Nullable AbortableInputStream body;
    private int resumes;
    private long lastDropPosition;

    private ResumingDownload(HttpStore store, ObjectInfo version, long offset, long length) {
        super(store.locate(version.key()), version, offset, length);
        this.store = store;
    }

    static ResumingDownload ofCurrent(HttpStore store, String key) throws ObjectStoreException {
        Response response = store.get(key, null);
        if (response.contentLength() == null) {
            response.body().abort();
            throw new Unavailable("Cannot read " + store.locate(key) + ": the server gives no Content-Length.", null);
        }
        ObjectInfo version = ObjectInfos.of(key, response.contentLength(), response.etag(), response.modified());
        var download = new ResumingDownload(store, version, 0, version.size());
        download.body = response.body();
        if (version.size() == 0) {
            download.confirmEnd();
        }
        return download;
    }

    static ResumingDownload ofRange(HttpStore store, ObjectInfo version, long offset, long length)
            throws ObjectStoreException {
        var download = new ResumingDownload(store, version, offset, length);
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
        if (position() - lastDropPosition >= PROGRESS_TO_RESET_RESUMES) {
            resumes = 0;
        }
        lastDropPosition = position();
        if (resumes == MAX_RESUMES) {
            String reason = drop instanceof WatchedRequest.StalledException
                    ? "the download keeps stalling, last at byte " + position() + ": " + drop.getMessage()
                    : "the connection keeps dropping, last at byte " + position() + ".";
            throw new Unavailable("Cannot read " + location + ": " + reason, drop);
        }
        LOG.debug("Resuming {} at byte {}.", location, position(), drop);
        Connections.pause(resumes++);
    }

    private AbortableInputStream requestRest() throws ObjectStoreException {
        String range = position() + "-" + (position() + remaining() - 1);
        Response rest;
        try {
            rest = store.get(version().key(), new Pin('"' + version().etag() + '"', "bytes=" + range));
        } catch (Missing deleted) {
            throw new Changed(location);
        }
        // An S3-compatible server may ignore If-Match or Range, so check the response against both.
        if (!ObjectInfos.unquote(rest.etag()).equals(version().etag())) {
            rest.body().abort();
            throw new Changed(location);
        }
        if (!covers(rest, range)) {
            rest.body().abort();
            throw new Unavailable(
                    "Cannot read " + location + ": the server did not send bytes " + range + " as asked.", null);
        }
        return rest.body();
    }

    /**
     * Whether the response has the range asked for. The total size is checked too, as the first response's
     * Content-Length may have been cut short.
     */
    private boolean covers(Response response, String range) {
        long size = version().size();
        return response.contentRange() == null
                ? remaining() == size && (response.contentLength() == null || response.contentLength() == size)
                : response.contentRange().equals("bytes " + range + "/" + size);
    }

    /** Closes the body, which returns the connection to the pool. An abort would drop it. */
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
