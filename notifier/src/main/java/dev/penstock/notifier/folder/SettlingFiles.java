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
 * Holds files until they stand still. A file's wait doubles each time that it grows after a pause, which marks a
 * writer that may pause again; a steady copy never pauses, and so waits the least however long it takes.
 *
 * <p>Any thread may {@link #touch} a file; one thread takes them.
 */
final class SettlingFiles {
    private static final long FIRST_WAIT_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long LONGEST_WAIT_NANOS = Duration.ofSeconds(8).toNanos();
    private static final long PAUSE_NANOS = Duration.ofMillis(400).toNanos();
    private static final long REMEMBER_NANOS = Duration.ofSeconds(15).toNanos();

    private final Set<Path> touched = ConcurrentHashMap.newKeySet();
    private final Map<Path, Candidate> waiting = new LinkedHashMap<>();
    /** Kept for a while, so that a file which was taken too soon waits longer the next time. */
    private final Map<Path, Candidate> taken = new LinkedHashMap<>();

    private volatile int waitingCount;

    void touch(Path file) {
        touched.add(file);
    }

    int count() {
        return waitingCount;
    }

    /** The disk is asked only about files that were touched or are due. */
    List<Arrival> takeSettled(int limit) {
        forgetOldFiles();
        for (Path file : List.copyOf(touched)) {
            touched.remove(file);
            examine(file);
        }
        List<Arrival> settled = new ArrayList<>();
        Iterator<Map.Entry<Path, Candidate>> entries = waiting.entrySet().iterator();
        while (entries.hasNext() && settled.size() < limit) {
            Map.Entry<Path, Candidate> entry = entries.next();
            Path file = entry.getKey();
            Candidate candidate = entry.getValue();
            if (!candidate.isDue()) {
                candidate.markStill();
                continue;
            }
            BasicFileAttributes present = regularFile(file);
            if (present == null) {
                entries.remove();
            } else if (!candidate.update(present)) {
                candidate.markStill();
                entries.remove();
                taken.put(file, candidate);
                settled.add(new Arrival("file://" + file, present.size(), "", candidate.changedAt));
            }
        }
        waitingCount = waiting.size();
        return settled;
    }

    private void examine(Path file) {
        BasicFileAttributes present = regularFile(file);
        Candidate known = waiting.containsKey(file) ? waiting.get(file) : taken.remove(file);
        if (present == null) {
            waiting.remove(file);
        } else if (known == null) {
            waiting.put(file, new Candidate(present));
        } else {
            known.update(present);
            waiting.put(file, known);
        }
    }

    private void forgetOldFiles() {
        Iterator<Candidate> oldestFirst = taken.values().iterator();
        while (oldestFirst.hasNext() && System.nanoTime() - oldestFirst.next().stillNanos > REMEMBER_NANOS) {
            oldestFirst.remove();
        }
    }

    /** Null for what is gone, is no file or cannot be looked at; the last is for a listing to report. */
    private static @Nullable BasicFileAttributes regularFile(Path file) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return attributes.isRegularFile() ? attributes : null;
        } catch (IOException e) {
            return null;
        }
    }

    private static final class Candidate {
        private BasicFileAttributes seen;
        private Instant changedAt = Instant.now();
        private long changedNanos = System.nanoTime();
        /** When it was last known to be still. Time in which nobody looked must not count as the writer's pause. */
        private long stillNanos = changedNanos;

        private long waitNanos = FIRST_WAIT_NANOS;

        Candidate(BasicFileAttributes seen) {
            this.seen = seen;
        }

        boolean isDue() {
            return System.nanoTime() - changedNanos >= waitNanos;
        }

        void markStill() {
            stillNanos = System.nanoTime();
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
            } else if (present.size() > seen.size() && stillNanos - changedNanos >= PAUSE_NANOS) {
                waitNanos = Math.min(2 * waitNanos, LONGEST_WAIT_NANOS);
            }
            seen = present;
            changedAt = Instant.now();
            changedNanos = System.nanoTime();
            stillNanos = changedNanos;
            return true;
        }
    }
}
