package dev.penstock.objectstore.transfer;

import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.access.ObjectStoreException.Changed;
import dev.penstock.objectstore.access.ObjectStoreException.Missing;
import dev.penstock.objectstore.access.ObjectStream;
import java.io.IOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.AbortableInputStream;

/** A base for stores that are read with HTTP GET. Downloads are pinned to one version, and resume if they drop. */
public abstract class HttpStore implements ObjectStore {
    /** The values of the headers {@code If-Match} and {@code Range}. */
    public record Pin(String ifMatch, String range) {}

    /** The body of a GET that succeeded, and its headers. */
    public record Response(
            AbortableInputStream body,
            @Nullable Long contentLength,
            @Nullable String contentRange,
            @Nullable String etag,
            @Nullable Instant modified) {}

    /** Sends a GET: for the whole current version if {@code pin} is null. Throws {@link Changed} if the pin fails. */
    protected abstract Response get(String key, @Nullable Pin pin) throws ObjectStoreException;

    @Override
    public final boolean isRemote() {
        return true;
    }

    @Override
    public final ObjectStream open(String key) throws IOException {
        if (key.isEmpty()) {
            throw new Missing(locate(key));
        }
        return ResumingDownload.ofCurrent(this, key);
    }

    @Override
    public final ObjectStream open(ObjectInfo version, long offset, long length) throws IOException {
        PinnedStream.checkRange(version, offset, length);
        // HTTP cannot ask for an empty range.
        if (length == 0
                && stat(version.key())
                        .filter(now -> now.etag().equals(version.etag()))
                        .isEmpty()) {
            throw new Changed(locate(version.key()));
        }
        return ResumingDownload.ofRange(this, version, offset, length);
    }
}
