package dev.penstock.objectstore.folder;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/**
 * Every change that a store makes to the file system, so that a test can fail each one and lose what was not synced.
 * A file's bytes survive a power cut only once the file is synced, and a name only once its folder is.
 */
public interface Disk {
    Disk REAL = new RealDisk();

    interface NewFile extends Closeable {
        /** Appends all that remains in the buffer. */
        void write(ByteBuffer bytes) throws IOException;

        void sync() throws IOException;
    }

    /** Fails if the name is taken. */
    NewFile createFile(Path file) throws IOException;

    /** Makes a folder in one that exists, unless it is there already. */
    void createFolder(Path folder) throws IOException;

    void syncFolder(Path folder) throws IOException;

    /** Replaces any file of the new name in a single step. */
    void rename(Path from, Path to) throws IOException;

    /** Fails with a {@link java.nio.file.FileAlreadyExistsException} if the new name is taken, even by a racing process. */
    void renameIfAbsent(Path from, Path to) throws IOException;

    /** Deletes a file or an empty folder, if there is one. */
    void delete(Path path) throws IOException;
}
