package dev.penstock.copy.csv;

import dev.penstock.copy.format.RecordShape;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * How one file is read: its format's options, and what its first lines showed.
 *
 * @param width how many fields a record should have
 * @param positions for each wanted field, where in a record it stands, or {@link #ABSENT}
 * @param trailingSeparator whether records may have a surplus empty last field
 * @param otherNames whether the header has a name that no field takes
 */
record CsvLayout(
        CsvOptions options,
        Dialect dialect,
        RecordShape shape,
        int width,
        int[] positions,
        boolean trailingSeparator,
        boolean otherNames) {
    static final int ABSENT = -1;

    /** How errors name the field at this place in a record. */
    String labelAt(int position) {
        int field = Arrays.stream(positions).boxed().toList().indexOf(position);
        return field < 0 ? "$" + (position + 1) : shape.fields().get(field).label();
    }

    boolean matchesAnyName() {
        return IntStream.of(positions).anyMatch(position -> position != ABSENT);
    }

    /** Whether the table or the header says exactly how many fields a record has. */
    boolean hasExactWidth() {
        return shape.wholeRow() || shape.kind() == RecordShape.Kind.NAMED;
    }

    /** Whether a record with another number of fields is an error. */
    boolean checksFieldCount() {
        return options.checkFieldCount() && hasExactWidth();
    }
}
