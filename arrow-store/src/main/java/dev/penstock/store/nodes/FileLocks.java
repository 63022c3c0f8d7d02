package dev.penstock.store.nodes;

import dev.penstock.objectstore.access.Location;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/**
 * Cluster-wide locks on the files of internal stages. On a server that ignores conditional requests, only a lock can
 * make checking a file and changing it atomic.
 */
public final class FileLocks {
    private static final int STRIPES = 1024;

    @FunctionalInterface
    public interface Change {
        /** Says whether it changed the file. */
        boolean run() throws IOException;
    }

    private final Nodes nodes;
    private final List<ReentrantLock> stripes =
            Stream.generate(ReentrantLock::new).limit(STRIPES).toList();

    FileLocks(Nodes nodes) {
        this.nodes = nodes;
    }

    public boolean change(Location file, Change change) throws IOException {
        int stripe = Math.floorMod(file.toString().hashCode(), STRIPES);
        try {
            stripes.get(stripe).lockInterruptibly();
            try {
                return amongNodes("FILES " + stripe, change);
            } finally {
                stripes.get(stripe).unlock();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The wait for " + file + " was interrupted.");
        }
    }

    private boolean amongNodes(String lock, Change change) throws IOException, InterruptedException {
        nodes.lock(lock);
        try {
            return change.run();
        } finally {
            nodes.unlock(lock);
        }
    }
}
