package dev.penstock.copy.plan;

import dev.penstock.copy.format.RecordShape;
import java.util.List;

/**
 * How a file's record becomes a table's row.
 *
 * @param sources one for each of the table's columns
 * @param labels how errors name each of those columns
 */
public record RowMapping(RecordShape shape, List<ColumnSource> sources, List<String> labels, boolean truncateText) {
    /** Whether METADATA$FILE_ROW_NUMBER is used, so that the slices of a file must be parsed in order. */
    public boolean countsRows() {
        return sources.stream().anyMatch(RowMapping::countsRows);
    }

    private static boolean countsRows(ColumnSource source) {
        return source.equals(new ColumnSource.OfFile(Metadata.FILE_ROW_NUMBER))
                || (source instanceof ColumnSource.Computed computed
                        && computed.operands().stream().anyMatch(operand -> countsRows(operand.source())));
    }
}
