package dev.penstock.service.pipes;

import dev.penstock.store.files.FileOutcome;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tells a single unreadable object from an outage of its store: the object fails time after time, while its pipe loads
 * other files in between.
 */
final class UnreadableFileDetector {
    /**
     * Failures before a file is given up. Even if every second request is throttled, only one file in a billion has
     * such a run.
     */
    private static final int MAX_STRIKES = 30;

    private record Strikes(int count, long batchesReadThen) {}

    private final Map<String, Strikes> strikes = new HashMap<>();
    private long batchesRead;

    /** Takes note of a batch, and gives the files in it to give up on. */
    synchronized Set<String> judge(List<FileOutcome> files) {
        if (files.stream().anyMatch(FileOutcome.Loaded.class::isInstance)) {
            batchesRead++;
        }
        Set<String> unreadable = new HashSet<>();
        for (FileOutcome file : files) {
            if (file instanceof FileOutcome.Postponed postponed && !postponed.wasTried()) {
                continue;
            }
            Strikes before = strikes.remove(file.location());
            if (file instanceof FileOutcome.Postponed && !file.waitsForWriter()) {
                int count = before == null ? 0 : before.count() + (before.batchesReadThen() < batchesRead ? 1 : 0);
                if (count < MAX_STRIKES) {
                    strikes.put(file.location(), new Strikes(count, batchesRead));
                } else {
                    unreadable.add(file.location());
                }
            }
        }
        return unreadable;
    }

    /** Forgets all counts. Call it when the queue is empty, since files may have left it without a batch. */
    synchronized void clear() {
        strikes.clear();
    }
}
