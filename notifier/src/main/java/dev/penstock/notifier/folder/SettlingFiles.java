package dev.penstock.notifier.folder;

import dev.penstock.notifier.delivery.Arrival;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Holds back files until they stop changing. A file's wait doubles each time it grows after a pause, since its writer
 * may pause again. A steady copy never pauses, so it gets the shortest wait.
 *
 * <p>Any thread may {@link #touch} a file, but only one may call {@link #takeSettled}.
 */
final class SettlingFiles {
    private static final long FIRST_WAIT_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long MAX_WAIT_NANOS = Duration.ofSeconds(8).toNanos();
    private static final long PAUSE_NANOS = Duration.ofMillis(400).toNanos();
    private static final long REMEMBER_NANOS = Duration.ofSeconds(15).toNanos();

    private final Set<Path> touched = ConcurrentHashMap.newKeySet();
    private final Map<Path, TrackedFile> waiting = new LinkedHashMap<>();
    /** Recently reported files, remembered so that one which was reported too soon waits longer the next time. */
    private final Map<Path, TrackedFile> taken = new LinkedHashMap<>();

    private volatile int waitingCount;

    void touch(Path file) {
        touched.add(file);
    }

    int count() {
        return waitingCount;
    }

    /** Removes and returns the files that have stopped changing. Only touched or due files cost a stat. */
    List<Arrival> takeSettled(int limit) {
        forgetOldFiles();
        for (Path file : List.copyOf(touched)) {
            touched.remove(file);
            examine(file);
        }
        List<Arrival> settled = new ArrayList<>();
        Iterator<Map.Entry<Path, TrackedFile>> entries = waiting.entrySet().iterator();
        while (entries.hasNext() && settled.size() < limit) {
            Map.Entry<Path, TrackedFile> entry = entries.next();
            Path file = entry.getKey();
            TrackedFile tracked = entry.getValue();
            if (!tracked.isDue()) {
                tracked.markUnchanged();
                continue;
            }
            BasicFileAttributes present = regularFile(file);
            if (present == null) {
                entries.remove();
            } else if (!tracked.update(present)) {
                tracked.markUnchanged();
                entries.remove();
                taken.put(file, tracked);
                settled.add(new Arrival("file://" + file, present.size(), "", tracked.changedAt));
            }
        }
        waitingCount = waiting.size();
        return settled;
    }

    private void examine(Path file) {
        BasicFileAttributes present = regularFile(file);
        TrackedFile known = waiting.containsKey(file) ? waiting.get(file) : taken.remove(file);
        if (present == null) {
            waiting.remove(file);
        } else if (known == null) {
            waiting.put(file, new TrackedFile(present));
        } else {
            known.update(present);
            waiting.put(file, known);
        }
    }

    private void forgetOldFiles() {
        Iterator<TrackedFile> oldestFirst = taken.values().iterator();
        while (oldestFirst.hasNext() && System.nanoTime() - oldestFirst.next().unchangedNanos > REMEMBER_NANOS) {
            oldestFirst.remove();
        }
    }

    /** The attributes, or null if the path is missing, not a regular file, or unreadable (which a sweep reports). */
    private static @Nullable BasicFileAttributes regularFile(Path file) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return attributes.isRegularFile() ? attributes : null;
        } catch (IOException e) {
            return null;
        }
    }

    private static final class TrackedFile {
        private BasicFileAttributes seen;
        private Instant changedAt = Instant.now();
        private long changedNanos = System.nanoTime();
        /** When the file was last seen unchanged. Time after that does not count as a pause by its writer. */
        private long unchangedNanos = changedNanos;

        private long waitNanos = FIRST_WAIT_NANOS;

        TrackedFile(BasicFileAttributes seen) {
            this.seen = seen;
        }

        boolean isDue() {
            return System.nanoTime() - changedNanos >= waitNanos;
        }

        void markUnchanged() {
            unchangedNanos = System.nanoTime();
        }

        /** Starts the wait again if the file has changed, and says whether it has. */
        boolean update(BasicFileAttributes present) {
            boolean sameFile = Objects.equals(present.fileKey(), seen.fileKey());
            if (sameFile
                    && present.size() == seen.size()
                    && present.lastModifiedTime().equals(seen.lastModifiedTime())) {
                return false;
            }
            if (!sameFile || present.size() < seen.size()) {
                waitNanos = FIRST_WAIT_NANOS;
            } else if (present.size() > seen.size() && unchangedNanos - changedNanos >= PAUSE_NANOS) {
                waitNanos = Math.min(2 * waitNanos, MAX_WAIT_NANOS);
            }
            seen = present;
            changedAt = Instant.now();
            changedNanos = System.nanoTime();
            unchangedNanos = changedNanos;
            return true;
        }
    }
}
