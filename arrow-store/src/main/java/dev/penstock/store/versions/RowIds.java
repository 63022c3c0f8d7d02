package dev.penstock.store.versions;

import dev.penstock.store.segments.LineageRun;
import java.util.List;

/** Gives the ids of a segment's rows, for positions that never go back. */
public final class RowIds {
    private final List<LineageRun> lineage;
    private int index;

    public RowIds(List<LineageRun> lineage) {
        this.lineage = lineage;
    }

    public long at(int position) {
        while (lineage.get(index).endRow() <= position) {
            index++;
        }
        return lineage.get(index).rowIdAt(position);
    }
}
