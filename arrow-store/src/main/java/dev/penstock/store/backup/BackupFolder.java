package dev.penstock.store.backup;

import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.location.DataFolder;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Iterator;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The folder of a backup that is being written. Only its owner may read it. Until it is finished it holds a marker
 * file, which makes Penstock refuse to open it.
 */
final class BackupFolder {
    private static final Set<PosixFilePermission> PRIVATE_FOLDER = PosixFilePermissions.fromString("rwx------");
    private static final FileAttribute<?> PRIVATE_FILE =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));

    private final Path path;

    /** Takes a folder that is empty or does not exist. */
    BackupFolder(Path path) throws IOException {
        this.path = path;
        if (Files.exists(path)) {
            try (Stream<Path> entries = Files.list(path)) {
                if (entries.findAny().isPresent()) {
                    throw new StoreException("The folder " + path + " is not empty. Name a new one for each backup.");
                }
            }
        }
        Files.setPosixFilePermissions(Files.createDirectories(path), PRIVATE_FOLDER);
        // This fails if another backup has just taken the folder.
        Files.createFile(DataFolder.unfinishedMark(path), PRIVATE_FILE);
        sync(path);
    }

    Path path() {
        return path;
    }

    /** Makes an empty file below the folder, in place of any of that name. */
    Path create(Path file) throws IOException {
        Files.createDirectories(file.getParent(), PosixFilePermissions.asFileAttribute(PRIVATE_FOLDER));
        Files.deleteIfExists(file);
        return Files.createFile(file, PRIVATE_FILE);
    }

    OutputStream write(Path file) throws IOException {
        return new BufferedOutputStream(Files.newOutputStream(create(file)), 1 << 18);
    }

    /** Syncs all that was written, and only then takes the mark away. Gives the size in bytes. */
    long finish() throws IOException {
        long bytes = 0;
        try (Stream<Path> tree = Files.walk(path)) {
            for (Iterator<Path> entries = tree.iterator(); entries.hasNext(); ) {
                Path entry = entries.next();
                sync(entry);
                bytes += Files.isRegularFile(entry) ? Files.size(entry) : 0;
            }
        }
        Files.delete(DataFolder.unfinishedMark(path));
        sync(path);
        sync(path.resolve(".."));
        return bytes;
    }

    private static void sync(Path entry) throws IOException {
        try (FileChannel channel = FileChannel.open(entry)) {
            channel.force(true);
        }
    }
}
