package dev.penstock.notifier.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.OVERFLOW;

import dev.penstock.notifier.retry.Activity;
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

/** Keeps every folder below some roots watched, and tells of each file that appears or changes there. */
final class WatchedTrees {
    private final Consumer<Path> changed;
    private final Activity watching;
    private final Watches watches = new Watches();
    /** Folders that could not be watched, and why. */
    private final Map<Path, String> unwatched = new ConcurrentHashMap<>();

    private final AtomicBoolean overflowed = new AtomicBoolean();
    private final AtomicBoolean eventsLost = new AtomicBoolean();
    private volatile Set<Path> roots = Set.of();

    WatchedTrees(Consumer<Path> changed, Activity watching) {
        this.changed = changed;
        this.watching = watching;
    }

    synchronized void replaceRoots(Set<Path> newRoots) {
        Set<Path> oldRoots = roots;
        roots = newRoots;
        watches.retain(this::isWanted);
        unwatched.keySet().removeIf(folder -> !isWanted(folder));
        newRoots.stream().filter(root -> !oldRoots.contains(root)).forEach(this::watchQuietly);
        followRoots();
        showTrouble();
    }

    /** Waits for events and handles them. It does little else, as the JDK holds only 512 events for a folder. */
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

    /** Does what no event prompts: finds roots that came or were replaced, and tries unwatched folders again. */
    synchronized void mend() {
        followRoots();
        if (watching.isDue()) {
            for (Path folder : List.copyOf(unwatched.keySet())) {
                watchQuietly(folder);
            }
            showTrouble();
        }
    }

    /** Whether events were lost since the last call. When it returns, a listing would leave no gap. */
    synchronized boolean recoverFromLoss() {
        if (overflowed.getAndSet(false)) {
            // Some of the lost events may have told of new folders.
            roots.forEach(this::watchQuietly);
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

    /** Leaves the files that are already there to a listing. */
    private void watchQuietly(Path top) {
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

    private void showTrouble() {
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
