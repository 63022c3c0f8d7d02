package dev.penstock.copy.plan;

import dev.penstock.copy.format.RecordShape;
import java.util.List;

/**
 * How a record becomes a row.
 *
 * @param sources one for each of the table's columns
 * @param labels likewise, how errors name it
 */
public record RowRecipe(RecordShape shape, List<ColumnSource> sources, List<String> labels, boolean truncateText) {
    /** Whether a row depends on how many came before it in its file, so that slices must be parsed in turn. */
    public boolean countsRows() {
        return sources.stream().anyMatch(RowRecipe::countsRows);
    }

    private static boolean countsRows(ColumnSource source) {
        return source.equals(new ColumnSource.OfFile(Metadata.FILE_ROW_NUMBER))
                || (source instanceof ColumnSource.Computed computed
                        && computed.operands().stream().anyMatch(operand -> countsRows(operand.source())));
    }
}
