package dev.penstock.notifier.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.OVERFLOW;

import dev.penstock.notifier.retry.RetryingOperation;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Watches every folder under a set of roots, and reports each file that appears or changes there. */
final class WatchedTrees {
    private final Consumer<Path> changed;
    private final RetryingOperation watching;
    private final FolderWatches watches = new FolderWatches();
    /** Folders that could not be watched, and why. */
    private final Map<Path, String> unwatched = new ConcurrentHashMap<>();

    private final AtomicBoolean overflowed = new AtomicBoolean();
    private final AtomicBoolean eventsLost = new AtomicBoolean();
    private volatile Set<Path> roots = Set.of();

    WatchedTrees(Consumer<Path> changed, RetryingOperation watching) {
        this.changed = changed;
        this.watching = watching;
    }

    synchronized void replaceRoots(Set<Path> newRoots) {
        Set<Path> oldRoots = roots;
        roots = newRoots;
        watches.retain(this::isWanted);
        unwatched.keySet().removeIf(folder -> !isWanted(folder));
        newRoots.stream().filter(root -> !oldRoots.contains(root)).forEach(this::watchWithoutReporting);
        followRoots();
        updateStatus();
    }

    /** Waits for events and handles them. It must be quick, as the JDK queues only 512 events for a folder. */
    void handleNextEvents() throws InterruptedException {
        WatchKey key = watches.take();
        List<WatchEvent<?>> events = key.pollEvents();
        key.reset();
        for (Path folder : watches.foldersOf(key)) {
            if (isWanted(folder)) {
                events.forEach(event -> handle(folder, event));
            }
        }
    }

    private void handle(Path folder, WatchEvent<?> event) {
        if (event.kind().equals(OVERFLOW)) {
            overflowed.set(true);
            return;
        }
        Path entry = folder.resolve((Path) event.context());
        if (event.kind().equals(ENTRY_DELETE)) {
            watches.removeTree(entry);
        } else if (event.kind().equals(ENTRY_CREATE) && Files.isDirectory(entry, NOFOLLOW_LINKS)) {
            watchTree(entry, changed);
        } else {
            changed.accept(entry);
        }
    }

    /** Periodic work: watches roots that were created or replaced, and retries folders that could not be watched. */
    synchronized void refreshWatches() {
        followRoots();
        if (watching.isDue()) {
            for (Path folder : List.copyOf(unwatched.keySet())) {
                watchWithoutReporting(folder);
            }
            updateStatus();
        }
    }

    /** Restores any missed watches, and returns whether events were lost since the last call. */
    synchronized boolean recoverFromLoss() {
        if (overflowed.getAndSet(false)) {
            // Some of the lost events may have told of new folders.
            roots.forEach(this::watchWithoutReporting);
            eventsLost.set(true);
        }
        return eventsLost.getAndSet(false);
    }

    private void followRoots() {
        for (Path root : roots) {
            if (!unwatched.containsKey(root) && !watches.isCurrent(root)) {
                watches.removeTree(root);
                watchTree(root, changed);
            }
        }
    }

    /** Watches a tree without reporting the files that are already in it. */
    private void watchWithoutReporting(Path top) {
        watchTree(top, file -> {});
    }

    /** Each folder is watched before it is listed, so that no file falls between the two. */
    private void watchTree(Path top, Consumer<Path> found) {
        Deque<Path> folders = new ArrayDeque<>(List.of(top));
        while (!folders.isEmpty()) {
            Path folder = folders.remove();
            try {
                watches.add(folder);
                list(folder, folders::add, found);
                if (unwatched.remove(folder) != null) {
                    eventsLost.set(true);
                }
            } catch (NoSuchFileException e) {
                unwatched.remove(folder);
            } catch (IOException e) {
                if (e instanceof NotDirectoryException && !roots.contains(folder)) {
                    unwatched.remove(folder);
                } else if (unwatched.put(folder, explain(e)) == null) {
                    eventsLost.set(true);
                }
            }
        }
    }

    private static void list(Path folder, Consumer<Path> subfolders, Consumer<Path> files) throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
            for (Path entry : entries) {
                (Files.isDirectory(entry, NOFOLLOW_LINKS) ? subfolders : files).accept(entry);
            }
        } catch (DirectoryIteratorException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static String explain(IOException failure) {
        if (failure instanceof NotDirectoryException) {
            return "it is not a folder";
        }
        if (failure instanceof AccessDeniedException) {
            return "permission denied";
        }
        String message = String.valueOf(failure.getMessage());
        return message.contains("inotify")
                ? message + "; raise fs.inotify.max_user_watches or fs.inotify.max_user_instances"
                : message;
    }

    private void updateStatus() {
        unwatched.entrySet().stream()
                .findFirst()
                .ifPresentOrElse(
                        first -> watching.failed(new IOException(first.getKey() + ": " + first.getValue())),
                        watching::succeeded);
    }

    private boolean isWanted(Path folder) {
        return roots.stream().anyMatch(folder::startsWith);
    }

    void close() throws IOException {
        watches.close();
    }
}
