package dev.penstock.copy.load;

import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.copy.rows.AutoIncrementSource;
import dev.penstock.copy.rows.RowBuilder;
import dev.penstock.copy.workers.ObjectPool;

/** Pools {@link RowBuilder}s, so that a busy pipe's next slice finds its buffers already grown and in cache. */
final class BuilderPool {
    /**
     * A builder that has stopped dictionary-encoding a column never starts again, so it is discarded after this many
     * batches in case the data has changed.
     */
    private static final int MAX_BATCHES = 256;

    private final AutoIncrementSource numbering;
    private final ObjectPool<RowBuilder> spares;

    BuilderPool(int capacity, AutoIncrementSource numbering) {
        this.numbering = numbering;
        this.spares = new ObjectPool<>(capacity);
    }

    RowBuilder borrow(CopyPlan plan) {
        return spares.take(idle -> idle.plan().equals(plan)).orElseGet(() -> new RowBuilder(plan, numbering));
    }

    void giveBack(RowBuilder drained) {
        if (drained.batchesDrained() < MAX_BATCHES) {
            spares.put(drained);
        }
    }
}
