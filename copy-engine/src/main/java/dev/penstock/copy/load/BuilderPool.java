package dev.penstock.copy.load;

import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.copy.rows.Numbering;
import dev.penstock.copy.rows.RowBuilder;
import dev.penstock.copy.workers.Spares;

/** Pools {@link RowBuilder}s, so that a busy pipe's next slice finds its buffers already grown and in cache. */
final class BuilderPool {
    /**
     * A builder that has stopped dictionary-encoding a column never starts again, so it is discarded after this many
     * batches in case the data has changed.
     */
    private static final int MAX_BATCHES = 256;

    private final Numbering numbering;
    private final Spares<RowBuilder> spares;

    BuilderPool(int capacity, Numbering numbering) {
        this.numbering = numbering;
        this.spares = new Spares<>(capacity);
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
