package dev.penstock.copy.load;

import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.copy.rows.Numbering;
import dev.penstock.copy.rows.RowBuilder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;

/** The row builders that were used last, so that a busy pipe's next slice finds its buffers grown and in cache. */
final class BuilderPool {
    /** A builder never goes back to a dictionary that it has given up, so it is retired before data can drift far. */
    private static final int MOST_BATCHES = 256;

    private final int capacity;
    private final Numbering numbering;
    private final Deque<RowBuilder> newestFirst = new ArrayDeque<>();

    BuilderPool(int capacity, Numbering numbering) {
        this.numbering = numbering;
        this.capacity = capacity;
    }

    RowBuilder borrow(CopyPlan plan) {
        synchronized (this) {
            for (Iterator<RowBuilder> builders = newestFirst.iterator(); builders.hasNext(); ) {
                RowBuilder idle = builders.next();
                if (idle.plan().equals(plan)) {
                    builders.remove();
                    return idle;
                }
            }
        }
        return new RowBuilder(plan, numbering);
    }

    synchronized void giveBack(RowBuilder drained) {
        if (drained.batchesDrained() < MOST_BATCHES) {
            newestFirst.addFirst(drained);
        }
        if (newestFirst.size() > capacity) {
            newestFirst.removeLast();
        }
    }
}
