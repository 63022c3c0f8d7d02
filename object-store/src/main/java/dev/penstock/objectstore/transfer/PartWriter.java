package dev.penstock.objectstore.transfer;

import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.access.ObjectStoreException.Changed;
import dev.penstock.objectstore.access.ObjectStoreException.Unavailable;
import java.io.ByteArrayInputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;

/** A base for multipart uploads, which buffers at most one part. An object that fits in one part takes one request. */
public abstract class PartWriter extends AllOrNothingWriter {
    public static final int PART_BYTES = 8 * 1024 * 1024;
    private static final int MAX_PARTS = 10_000;

    private byte[] part = new byte[0];
    private int partLength;
    private int partsSent;

    protected PartWriter(Location location) {
        super(location);
    }

    /** Uploads the object in one request. Throws {@link Changed} if the {@code If-None-Match} condition fails. */
    protected abstract void sendWhole(RequestBody content, @Nullable String ifNoneMatch) throws ObjectStoreException;

    /** Uploads one part. Parts are numbered from 1. */
    protected abstract void sendPart(int number, RequestBody content) throws ObjectStoreException;

    /** Completes the multipart upload, with the same condition as {@link #sendWhole}. */
    protected abstract void joinParts(@Nullable String ifNoneMatch) throws ObjectStoreException;

    @Override
    protected final void append(byte[] source, int offset, int length) throws ObjectStoreException {
        int copied = 0;
        while (copied < length) {
            if (partLength == PART_BYTES) {
                flushPart();
            }
            int slice = Math.min(length - copied, PART_BYTES - partLength);
            if (partLength + slice > part.length) {
                part = Arrays.copyOf(part, Math.min(PART_BYTES, Math.max(partLength + slice, 2 * part.length)));
            }
            System.arraycopy(source, offset + copied, part, partLength, slice);
            partLength += slice;
            copied += slice;
        }
    }

    /** Sends the buffered part if it is full, and frees it. Only the last part may be smaller. */
    @Override
    protected final void sendBuffered() throws ObjectStoreException {
        if (partLength == PART_BYTES) {
            flushPart();
            part = new byte[0];
        }
    }

    @Override
    protected final boolean commit(boolean overwrite) throws ObjectStoreException {
        String ifNoneMatch = overwrite ? null : "*";
        try {
            if (partsSent == 0) {
                sendWhole(partAsBody(), ifNoneMatch);
            } else {
                if (partLength > 0) {
                    flushPart();
                }
                joinParts(ifNoneMatch);
            }
            return true;
        } catch (Changed taken) {
            if (overwrite) {
                throw taken;
            }
            return false;
        }
    }

    private void flushPart() throws ObjectStoreException {
        if (partsSent == MAX_PARTS) {
            throw new Unavailable("Cannot write " + location + ": an object is at most 10,000 parts of 8 MiB.", null);
        }
        sendPart(++partsSent, partAsBody());
        partLength = 0;
    }

    /** Unlike {@link RequestBody#fromBytes}, this makes no copy. */
    private RequestBody partAsBody() {
        return RequestBody.fromContentProvider(
                () -> new ByteArrayInputStream(part, 0, partLength), partLength, "application/octet-stream");
    }
}
