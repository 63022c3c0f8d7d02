package dev.penstock.objectstore.folder;

import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.access.ObjectStoreException.Changed;
import dev.penstock.objectstore.transfer.PinnedStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;

/**
 * Reads a local file, and checks at the end that its version has not changed. A small file costs stat, open, read, stat
 * and close.
 */
final class FileStream extends PinnedStream {
    private final LocalFile file;
    private final FileChannel channel;

    private FileStream(LocalFile file, FileChannel channel, ObjectInfo version, long offset, long length) {
        super(file.location(), version, offset, length);
        this.file = file;
        this.channel = channel;
    }

    /** Opens a range of a file. The caller must have just checked that the version is current. */
    static FileStream open(LocalFile file, ObjectInfo version, long offset, long length) throws ObjectStoreException {
        try {
            return new FileStream(file, FileChannel.open(file.path()), version, offset, length);
        } catch (AccessDeniedException e) {
            throw file.unreadable(e);
        } catch (IOException e) {
            throw file.meansAbsent(e) ? new Changed(file.location()) : file.unavailable("read", e);
        }
    }

    /** Whether the whole file, not this range of it, has bytes after its last line feed. */
    boolean endsInsideLine() throws ObjectStoreException {
        ByteBuffer last = ByteBuffer.allocate(1);
        try {
            return version().size() > 0 && channel.read(last, version().size() - 1) == 1 && last.get(0) != '\n';
        } catch (IOException e) {
            throw file.unavailable("read", e);
        }
    }

    @Override
    protected int fetch(byte[] target, int offset, int length) throws ObjectStoreException {
        int count;
        try {
            var window = ByteBuffer.wrap(target, offset, Math.min(length, LocalFile.MAX_BYTES_PER_CALL));
            count = channel.read(window, position());
        } catch (IOException e) {
            throw file.unavailable("read", e);
        }
        if (count < 0) {
            throw new Changed(location);
        }
        return count;
    }

    @Override
    protected void confirmEnd() throws ObjectStoreException {
        file.requireCurrent(version());
    }

    @Override
    protected void release() throws ObjectStoreException {
        try {
            channel.close();
        } catch (IOException e) {
            throw file.unavailable("close", e);
        }
    }
}
