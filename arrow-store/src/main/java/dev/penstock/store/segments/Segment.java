package dev.penstock.store.segments;

import dev.penstock.store.definitions.TableColumn;
import java.util.List;
import java.util.Optional;

/**
 * An immutable Arrow IPC file of a table's rows.
 *
 * @param key its path below the warehouse
 * @param checksum the CRC32C of the whole file
 * @param ranges one for each column that the file has
 */
public record Segment(long id, String key, long rows, long bytes, long checksum, List<ColumnRange> ranges) {
    /** Empty if the column was added to the table after this segment was written, and is NULL in it. */
    public Optional<ColumnRange> range(TableColumn column) {
        return ranges.stream()
                .filter(range -> range.columnId() == column.id())
                .findFirst()
                .or(() -> Optional.ofNullable(column.whenAbsent())
                        .map(value -> ColumnRange.of(column, value.repeat(column.type(), 1))));
    }

    /** Whether any row of the file has NULL in the column, even one that has been removed. */
    public boolean hasNull(TableColumn column) {
        return range(column).map(range -> range.nulls() > 0).orElse(true);
    }
}
