package dev.penstock.objectstore.folder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;

/**
 * Makes folders that survive a power cut. That a folder exists proves nothing, since whoever made it may have failed or
 * died before syncing its name. So each name on the way to it is synced once by this process.
 */
final class DurableFolders {
    private static final int MAX_REMEMBERED = 10_000;

    private final Disk disk;
    private final Set<Path> synced = new HashSet<>();

    DurableFolders(Disk disk) {
        this.disk = disk;
    }

    static Path folderOf(Path path) {
        return Objects.requireNonNullElse(path.getParent(), path);
    }

    /** Synchronized, so that no writer can finish in a folder that another has made and not yet synced. */
    synchronized void create(Path folder) throws IOException {
        Path parent = folderOf(folder);
        boolean exists = Files.isDirectory(folder);
        if (exists && (synced.contains(folder) || !couldHaveMade(folder))) {
            return;
        }
        synced.remove(folder);
        create(parent);
        if (!exists) {
            disk.createFolder(folder);
        }
        disk.syncFolder(parent);
        if (synced.size() == MAX_REMEMBERED) {
            synced.clear();
        }
        synced.add(folder);
    }

    /** Others' folders, and those on a read-only file system, need no sync and may refuse one. */
    private static boolean couldHaveMade(Path folder) {
        Path parent = folder.getParent();
        return parent != null && Files.isWritable(parent) && Files.isReadable(parent);
    }
}
