package dev.penstock.objectstore.folder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;

/**
 * Creates folders durably. An existing folder may not be durable, because its creator may have crashed before the sync,
 * so this process syncs each folder's parent once.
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

    /** Synchronized, so that no writer finishes a file in a folder that another has created but not yet synced. */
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

    /** False if the parent is not ours to write, in which case a sync is needless and may fail. */
    private static boolean couldHaveMade(Path folder) {
        Path parent = folder.getParent();
        return parent != null && Files.isWritable(parent) && Files.isReadable(parent);
    }
}
