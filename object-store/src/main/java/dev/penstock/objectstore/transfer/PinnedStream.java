package dev.penstock.objectstore.transfer;

import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.access.ObjectStoreException.Unavailable;
import dev.penstock.objectstore.access.ObjectStream;
import java.io.IOException;
import java.util.Objects;

/** A base for streams over a byte range of one version. It counts bytes, so a source that ends early is an error. */
public abstract class PinnedStream extends ObjectStream {
    protected final Location location;
    private final ObjectInfo version;
    private final long end;
    private long position;
    private boolean ended;
    private boolean closed;

    protected PinnedStream(Location location, ObjectInfo version, long offset, long length) {
        this.location = location;
        this.version = version;
        this.position = offset;
        this.end = offset + length;
    }

    /** Throws an unchecked exception for a range outside the object, which is the caller's bug. */
    public static void checkRange(ObjectInfo version, long offset, long length) {
        Objects.checkFromToIndex(offset, offset + length, version.size());
    }

    /** Reads at least one byte from {@link #position}. It is never asked for more than remain. */
    protected abstract int fetch(byte[] target, int offset, int length) throws ObjectStoreException;

    /** Verifies the read. Called before the last bytes are returned, since the caller may never read to EOF. */
    protected abstract void confirmEnd() throws ObjectStoreException;

    /** Closes the source without reading the rest. */
    protected abstract void release() throws ObjectStoreException;

    protected final long position() {
        return position;
    }

    protected final long remaining() {
        return end - position;
    }

    @Override
    public final ObjectInfo version() {
        return version;
    }

    @Override
    public final int read(byte[] target, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, target.length);
        if (closed) {
            throw new Unavailable("Cannot read " + location + ": its stream is closed.", null);
        }
        if (length == 0) {
            return 0;
        }
        Interrupts.check(location);
        int count = remaining() == 0 ? 0 : fetch(target, offset, (int) Math.min(length, remaining()));
        if (count == remaining() && !ended) {
            confirmEnd();
            ended = true;
        }
        position += count;
        return count == 0 ? -1 : count;
    }

    @Override
    public final int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    /** Also serves {@link #readAllBytes}, which would otherwise fetch 8 KiB at a time and copy it all again. */
    @Override
    public final byte[] readNBytes(int length) throws IOException {
        if (length <= 0 || remaining() == 0) {
            return super.readNBytes(length);
        }
        byte[] bytes = new byte[(int) Math.min(length, remaining())];
        readNBytes(bytes, 0, bytes.length);
        return bytes;
    }

    @Override
    public final void close() throws IOException {
        if (!closed) {
            closed = true;
            release();
        }
    }
}
