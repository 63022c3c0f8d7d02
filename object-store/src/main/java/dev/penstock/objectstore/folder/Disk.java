package dev.penstock.objectstore.folder;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/**
 * The file system calls that change anything, behind an interface so that tests can fail them and drop unsynced data. A
 * file's bytes are durable only once the file is synced, and its name only once its folder is.
 */
public interface Disk {
    Disk REAL = new RealDisk();

    interface NewFile extends Closeable {
        /** Appends all that remains in the buffer. */
        void write(ByteBuffer bytes) throws IOException;

        void sync() throws IOException;
    }

    /** Creates a file, and fails if the name is taken. */
    NewFile createFile(Path file) throws IOException;

    /** Creates a folder if it is absent. Its parent must exist. */
    void createFolder(Path folder) throws IOException;

    void syncFolder(Path folder) throws IOException;

    /** Renames atomically, replacing any file that has the new name. */
    void rename(Path from, Path to) throws IOException;

    /**
     * Fails with a {@link java.nio.file.FileAlreadyExistsException} if the new name is taken, even by a racing process.
     */
    void renameIfAbsent(Path from, Path to) throws IOException;

    /** Deletes a file or an empty folder, if there is one. */
    void delete(Path path) throws IOException;
}
