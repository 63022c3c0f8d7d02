package dev.penstock.copy.csv;

import dev.penstock.copy.format.RecordShape;
import java.util.Arrays;

/**
 * How one file is read: its format's options, and what its first lines showed.
 *
 * @param positions for each wanted field, where in a record it stands
 * @param trailingSeparator whether records may have a surplus empty last field
 */
record CsvLayout(CsvOptions options, Dialect dialect, RecordShape shape, int[] positions, boolean trailingSeparator) {
    int width() {
        return positions.length;
    }

    /** The wanted field that stands at this place in a record. */
    RecordShape.Field fieldAt(int position) {
        return shape.fields().get(Arrays.stream(positions).boxed().toList().indexOf(position));
    }

    /** Whether a record with another number of fields is an error. */
    boolean checksFieldCount() {
        return options.checkFieldCount() && shape.wholeRow();
    }
}
