package dev.penstock.store.versions;

import dev.penstock.store.segments.Segment;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.roaringbitmap.RoaringBitmap;

/**
 * Carries removals over from some segments to copies of their rows. Positions here count through all the copied rows, as
 * if those made one segment.
 */
public final class CopiedRemovals {
    private final NavigableMap<Long, RoaringBitmap> byVersion = new TreeMap<>();
    private long rowsAdded;
    private long rowsTaken;

    /** Adds the next segment: the positions that were copied, and those among them that each version removed. */
    public void add(RoaringBitmap copied, Map<Long, RoaringBitmap> removals) {
        removals.forEach((version, positions) -> {
            RoaringBitmap moved = byVersion.computeIfAbsent(version, none -> new RoaringBitmap());
            positions.stream().forEach(position -> moved.add(Math.toIntExact(rowsAdded + copied.rank(position) - 1)));
        });
        rowsAdded += copied.getLongCardinality();
    }

    /** The removals in the next of the copies, by version, with positions counted from its first row. */
    public NavigableMap<Long, RoaringBitmap> takeFor(Segment copy) {
        RoaringBitmap rows = RoaringBitmap.bitmapOfRange(rowsTaken, rowsTaken + copy.rows());
        NavigableMap<Long, RoaringBitmap> within = new TreeMap<>();
        byVersion.forEach((version, positions) -> {
            if (RoaringBitmap.intersects(positions, rows)) {
                within.put(version, RoaringBitmap.addOffset(RoaringBitmap.and(positions, rows), -rowsTaken));
            }
        });
        rowsTaken += copy.rows();
        return within;
    }
}
