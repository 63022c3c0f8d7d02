package dev.penstock.store.history;

import dev.penstock.objectstore.access.ByteRange;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The checksum of a loaded file's content.
 *
 * @param gaps the ranges that it leaves out because the load did not read them, such as Parquet columns that were not
 *     wanted; in the file's order
 */
public record Checksum(long value, List<ByteRange> gaps) {
    /** For a file that was not read to its end. */
    public static final Checksum NONE = new Checksum(0, List.of());

    /** The gaps as the catalog stores them, such as {@code 4+900000,1200000+500000}, or null if there are none. */
    @Nullable
    String gapsAsText() {
        return gaps.isEmpty()
                ? null
                : gaps.stream().map(gap -> gap.offset() + "+" + gap.length()).collect(Collectors.joining(","));
    }

    static Checksum of(long value, @Nullable String gapsAsText) {
        return new Checksum(
                value,
                gapsAsText == null
                        ? List.of()
                        : Arrays.stream(gapsAsText.split(","))
                                .map(gap -> gap.split("[+]"))
                                .map(gap -> new ByteRange(Long.parseLong(gap[0]), Long.parseLong(gap[1])))
                                .toList());
    }
}
