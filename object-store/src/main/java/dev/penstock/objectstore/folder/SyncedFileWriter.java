package dev.penstock.objectstore.folder;

import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.transfer.AllOrNothingWriter;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Writes a new file in place. Small writes are gathered, and large ones go straight to the disk. */
final class SyncedFileWriter extends AllOrNothingWriter {
    private static final int GATHERED_BYTES = 32 * 1024;

    /** The step that follows the sync of a file's bytes, and makes its name last. */
    @FunctionalInterface
    interface Naming {
        /** Returns false if the name is taken and may not be overwritten. */
        boolean run(boolean overwrite) throws IOException;
    }

    private final LocalFile file;
    private final Naming naming;
    private final Disk disk;
    private final Disk.NewFile output;
    private final byte[] gathered = new byte[GATHERED_BYTES];
    private int gatheredLength;

    private SyncedFileWriter(Disk disk, LocalFile file, Naming naming) throws IOException {
        super(file.location());
        this.file = file;
        this.naming = naming;
        this.disk = disk;
        this.output = disk.createFile(file.path());
    }

    static SyncedFileWriter create(Disk disk, DurableFolders folders, LocalFile file, Naming naming)
            throws ObjectStoreException {
        try {
            folders.create(DurableFolders.folderOf(file.path()));
            return new SyncedFileWriter(disk, file, naming);
        } catch (IOException e) {
            throw file.unavailable("write", e);
        }
    }

    @Override
    protected void append(byte[] source, int offset, int length) throws ObjectStoreException {
        if (length > gathered.length - gatheredLength) {
            writeGathered();
        }
        if (length >= gathered.length) {
            writeToDisk(source, offset, length);
        } else {
            System.arraycopy(source, offset, gathered, gatheredLength, length);
            gatheredLength += length;
        }
    }

    @Override
    protected boolean commit(boolean overwrite) throws ObjectStoreException {
        writeGathered();
        try (output) {
            output.sync();
            return naming.run(overwrite);
        } catch (IOException e) {
            throw file.unavailable("save", e);
        }
    }

    @Override
    protected void discard() throws ObjectStoreException {
        try (output) {
            disk.delete(file.path());
        } catch (IOException e) {
            throw file.unavailable("discard", e);
        }
    }

    private void writeGathered() throws ObjectStoreException {
        writeToDisk(gathered, 0, gatheredLength);
        gatheredLength = 0;
    }

    private void writeToDisk(byte[] source, int offset, int length) throws ObjectStoreException {
        try {
            int written = 0;
            while (written < length) {
                int slice = Math.min(length - written, LocalFile.MAX_BYTES_PER_CALL);
                output.write(ByteBuffer.wrap(source, offset + written, slice));
                written += slice;
            }
        } catch (IOException e) {
            throw file.unavailable("write", e);
        }
    }
}
