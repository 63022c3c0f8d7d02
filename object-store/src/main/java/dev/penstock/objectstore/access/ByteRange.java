package dev.penstock.objectstore.access;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;

/** Consecutive bytes of an object. */
public record ByteRange(long offset, long length) {
    public static ByteRange between(long offset, long end) {
        return new ByteRange(offset, end - offset);
    }

    public long end() {
        return offset + length;
    }

    /** The ranges in order of offset, with those joined that overlap or have at most {@code maxGap} bytes between them. */
    public static List<ByteRange> merge(List<ByteRange> ranges, long maxGap) {
        Deque<ByteRange> merged = new ArrayDeque<>();
        ranges.stream().sorted(Comparator.comparingLong(ByteRange::offset)).forEach(range -> {
            ByteRange joined =
                    !merged.isEmpty() && range.offset - merged.getLast().end() <= maxGap ? merged.removeLast() : range;
            merged.add(between(joined.offset, Math.max(joined.end(), range.end())));
        });
        return List.copyOf(merged);
    }

    /** The bytes of an object of this size that are in none of the ranges, which must be sorted by offset. */
    public static List<ByteRange> complement(List<ByteRange> ranges, long size) {
        List<ByteRange> others = new ArrayList<>();
        long covered = 0;
        for (ByteRange range : ranges) {
            if (range.offset > covered) {
                others.add(between(covered, range.offset));
            }
            covered = Math.max(covered, range.end());
        }
        if (covered < size) {
            others.add(between(covered, size));
        }
        return others;
    }
}
