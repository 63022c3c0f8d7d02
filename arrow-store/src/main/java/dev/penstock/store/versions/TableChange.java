package dev.penstock.store.versions;

import dev.penstock.store.definitions.Table;
import dev.penstock.store.segments.WrittenSegment;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** What one transaction does to the rows of one table. It raises that table's version by one. */
public record TableChange(Table table, Reason reason, List<WrittenSegment> added, Removal removed) {
    /** Why a table changed. The names are stored in {@code table_changes}. */
    public enum Reason {
        LOAD,
        INSERT,
        DELETE,
        UPDATE,
        TRUNCATE,
        COMPACTION
    }

    /** The rows that a change takes out of its table. */
    public sealed interface Removal {
        Removal NONE = new Positions(Map.of());

        /** Rows that a statement found in a snapshot, by segment id. It is a conflict if any has gone or moved since. */
        record Positions(Map<Long, RoaringBitmap> bySegment) implements Removal {}

        /**
         * Rows of earlier loads. They are looked up in the commit itself, so a load never loses to a DELETE or a compaction
         * that merely touched them.
         *
         * @param whole loads whose rows all go
         * @param lastRowOnly loads whose last row goes; it is a conflict if that row was updated or deleted
         */
        record Loads(Set<Long> whole, Set<Long> lastRowOnly) implements Removal {}

        /** Every row. If a version is given, it is a conflict if rows have changed since, as those would be lost unseen. */
        record All(@Nullable Long unchangedSince) implements Removal {}

        /**
         * Segments whose visible rows are all in the change's added segments, in order, so that no row changes. It is a
         * conflict if any has been rewritten or truncated since it was read.
         *
         * @param readVersion the table's version when the inputs were read
         * @param past copies of the inputs' removed rows that older versions still need
         */
        record Compacted(List<TableSegment> inputs, long readVersion, int merges, List<PastRows> past)
                implements Removal {}
    }

    /** A segment that holds only removed rows, with their positions by the version that removed them. */
    public record PastRows(WrittenSegment written, NavigableMap<Long, RoaringBitmap> removals) {}

    /** An empty change, such as that of a batch whose files all failed, makes no version. */
    public boolean isEmpty() {
        return added.isEmpty()
                && (removed.equals(Removal.NONE) || removed.equals(new Removal.Loads(Set.of(), Set.of())));
    }

    public static TableChange insert(Table table, List<WrittenSegment> added) {
        return new TableChange(table, Reason.INSERT, added, Removal.NONE);
    }
}
