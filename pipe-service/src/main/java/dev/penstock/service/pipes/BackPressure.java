package dev.penstock.service.pipes;

import dev.penstock.copy.workers.MemoryBudget;
import dev.penstock.service.runtime.EngineSettings;
import dev.penstock.service.runtime.HumanText;
import dev.penstock.service.runtime.IntakeLimits;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.queue.Announcement;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Slows or stops what pipes take in while the disk, the queue or memory is short, and says which it is. */
final class BackPressure {
    private static final Logger LOG = LoggerFactory.getLogger(BackPressure.class);

    /**
     * How long a listener waits for an overfull queue. Pipes share their listeners, so a long queue may slow them but
     * never stop them.
     */
    private static final Duration MAX_WAIT = Duration.ofSeconds(1);

    private final EngineSettings settings;
    private final MemoryBudget budget;
    private final IntakeLimits limits;
    private final Runnable makeRoom;
    private Set<QualifiedName> overfull = Set.of();
    private boolean diskWasShort;

    /** {@code makeRoom} frees what it can of the disk. */
    BackPressure(EngineSettings settings, MemoryBudget budget, Runnable makeRoom) {
        this.makeRoom = makeRoom;
        this.settings = settings;
        this.budget = budget;
        this.limits = settings.intake();
    }

    /** The reason to stop queueing and loading, if the disk is nearly full. */
    Optional<String> diskShortage() {
        long spare = settings.spareDiskBytes();
        if (spare < 0) {
            makeRoom.run();
            spare = settings.spareDiskBytes();
        }
        return spare >= 0
                ? Optional.empty()
                : Optional.of("The disk of " + settings.dataFolder() + " has "
                        + HumanText.describeBytes(spare + limits.minFreeDiskBytes())
                        + " free, which is under min-free-disk. Loading goes on once there is room.");
    }

    /** Why a running pipe with so many files waiting goes slower than it could, if it does. */
    Optional<String> slowdown(long waiting) {
        if (waiting > limits.maxQueuedFiles()) {
            return Optional.of(
                    "More files wait than max-queued-files, so events and listings are taken in more slowly.");
        }
        return waiting > 0 && budget.isShort()
                ? Optional.of("Loads are waiting for memory. A higher memory setting would run more at once.")
                : Optional.empty();
    }

    /** Returns when the files may be queued, or throws if they must be offered again later. */
    void admit(List<Announcement> files) throws IOException {
        if (!files.isEmpty()) {
            Optional<String> shortage = diskShortage();
            if (shortage.isPresent()) {
                throw new IOException(shortage.get());
            }
            awaitShorterQueues(files);
        }
    }

    /**
     * Takes the queue lengths of the pipes that are making progress. Waiting for any other pipe's queue would not help.
     */
    synchronized void update(Map<QualifiedName, Long> draining) {
        overfull = draining.entrySet().stream()
                .filter(queue -> queue.getValue() > limits.maxQueuedFiles())
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        notifyAll();
        Optional<String> shortage = diskShortage();
        if (shortage.isPresent() && !diskWasShort) {
            LOG.warn("The pipes have stopped. {}", shortage.get());
        } else if (shortage.isEmpty() && diskWasShort) {
            LOG.info("The disk has room again, and the pipes go on.");
        }
        diskWasShort = shortage.isPresent();
    }

    private synchronized void awaitShorterQueues(List<Announcement> files) throws InterruptedIOException {
        long deadline = System.nanoTime() + MAX_WAIT.toNanos();
        try {
            while (deadline - System.nanoTime() > 0
                    && files.stream().anyMatch(file -> overfull.contains(file.pipe()))) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The daemon is stopping.");
        }
    }
}
