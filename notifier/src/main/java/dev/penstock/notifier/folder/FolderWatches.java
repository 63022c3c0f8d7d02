package dev.penstock.notifier.folder;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;

import java.io.File;
import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The operating system's watches, one for each folder. A watch follows its folder when it moves, and a link can give a
 * folder two paths, so paths are tracked here rather than read from the {@link WatchKey}.
 */
final class FolderWatches {
    private record Watch(
            Path folder, WatchKey key, @Nullable Object identity) {}

    /** Sorted by path as text, so that a folder's descendants form one range. */
    private final NavigableMap<String, Watch> byPath = new TreeMap<>();

    private final Map<WatchKey, Set<Path>> foldersByKey = new HashMap<>();
    private @Nullable WatchService service;
    private boolean closed;

    /** Waits until some folder has events. */
    WatchKey take() throws InterruptedException {
        return awaitService().take();
    }

    private synchronized WatchService awaitService() throws InterruptedException {
        while (service == null) {
            if (closed) {
                throw new ClosedWatchServiceException();
            }
            wait();
        }
        return service;
    }

    /** Opens the service lazily, so that hitting the inotify limit is handled like any other failure to watch. */
    private WatchService openService() throws IOException {
        if (closed) {
            throw new ClosedWatchServiceException();
        }
        if (service == null) {
            service = FileSystems.getDefault().newWatchService();
            notifyAll();
        }
        return service;
    }

    synchronized void add(Path folder) throws IOException {
        Object identity = identity(folder);
        WatchKey key = folder.register(openService(), ENTRY_CREATE, ENTRY_MODIFY, ENTRY_DELETE);
        Watch earlier = byPath.get(folder.toString());
        if (earlier != null && !earlier.key().equals(key)) {
            remove(earlier);
        }
        byPath.put(folder.toString(), new Watch(folder, key, identity));
        foldersByKey.computeIfAbsent(key, unused -> new HashSet<>()).add(folder);
    }

    synchronized List<Path> foldersOf(WatchKey key) {
        return List.copyOf(foldersByKey.getOrDefault(key, Set.of()));
    }

    /** Whether the folder that now has this path is watched, and not one that had it before. */
    synchronized boolean isCurrent(Path folder) {
        Watch watch = byPath.get(folder.toString());
        try {
            return watch != null && watch.key().isValid() && Objects.equals(watch.identity(), identity(folder));
        } catch (IOException e) {
            return false;
        }
    }

    synchronized void removeTree(Path top) {
        Watch watch = byPath.get(top.toString());
        if (watch != null) {
            String below = top + File.separator;
            List.copyOf(byPath.subMap(below, below + Character.MAX_VALUE).values())
                    .forEach(this::remove);
            remove(watch);
        }
    }

    synchronized void retain(Predicate<Path> wanted) {
        byPath.values().stream()
                .filter(watch -> !wanted.test(watch.folder()))
                .toList()
                .forEach(this::remove);
    }

    private void remove(Watch watch) {
        byPath.remove(watch.folder().toString());
        Set<Path> names = Objects.requireNonNull(foldersByKey.get(watch.key()));
        names.remove(watch.folder());
        if (names.isEmpty()) {
            foldersByKey.remove(watch.key());
            watch.key().cancel();
        }
    }

    private static @Nullable Object identity(Path folder) throws IOException {
        return Files.readAttributes(folder, BasicFileAttributes.class).fileKey();
    }

    synchronized void close() throws IOException {
        closed = true;
        notifyAll();
        if (service != null) {
            service.close();
        }
    }
}
