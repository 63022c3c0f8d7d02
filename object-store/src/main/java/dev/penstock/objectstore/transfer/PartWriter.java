package dev.penstock.objectstore.transfer;

import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.access.ObjectStoreException.Changed;
import dev.penstock.objectstore.access.ObjectStoreException.Unavailable;
import java.io.ByteArrayInputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;

/** Holds at most one part in memory. An object that fits in it takes a single request; others go part by part. */
public abstract class PartWriter extends AllOrNothingWriter {
    public static final int PART_BYTES = 8 * 1024 * 1024;
    private static final int MAX_PARTS = 10_000;

    private byte[] part = new byte[0];
    private int partLength;
    private int partsSent;

    protected PartWriter(Location location) {
        super(location);
    }

    /** Sends the condition as {@code If-None-Match}, if there is one, and throws {@link Changed} if it fails. */
    protected abstract void sendWhole(RequestBody content, @Nullable String ifNoneMatch) throws ObjectStoreException;

    /** Parts are numbered from 1. */
    protected abstract void sendPart(int number, RequestBody content) throws ObjectStoreException;

    /** Takes a condition as {@link #sendWhole} does. */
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

    /** Sends a part that is full, and lets its memory go. A smaller one can only be sent last. */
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
