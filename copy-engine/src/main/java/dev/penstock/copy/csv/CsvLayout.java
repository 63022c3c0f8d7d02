package dev.penstock.copy.csv;

import dev.penstock.copy.format.NameMatches;
import dev.penstock.copy.format.RecordShape;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * How one file is read: its format's options, and what its first lines showed.
 *
 * @param width how many fields a record should have
 * @param positions for each wanted field, where in a record it stands, or {@link #ABSENT}
 * @param trailingSeparator whether records may have a surplus empty last field
 * @param names how the header matched the fields, in a load by name; it no longer changes
 */
record CsvLayout(
        CsvOptions options,
        RecordShape shape,
        int width,
        FieldCount fieldCount,
        int[] positions,
        boolean trailingSeparator,
        NameMatches names) {
    /** How the number of fields in a record must compare with the width. */
    enum FieldCount {
        ANY,
        EXACT,
        AT_MOST
    }

    static final int ABSENT = -1;

    Dialect dialect() {
        return options.dialect();
    }

    /** How errors name the field at this place in a record. */
    String labelAt(int position) {
        int field = Arrays.stream(positions).boxed().toList().indexOf(position);
        return field < 0 ? "$" + (position + 1) : shape.fields().get(field).label();
    }

    boolean matchesAnyName() {
        return IntStream.of(positions).anyMatch(position -> position != ABSENT);
    }

    /** Whether so many fields suggest that the file is written in another way. */
    boolean misfits(int fields) {
        return fields < width || (fields > width && fieldCount != FieldCount.ANY);
    }

    /** Whether a record with so many fields is an error. */
    boolean refuses(int fields) {
        return !options.allowsAnyFieldCount()
                && switch (fieldCount) {
                    case ANY -> false;
                    case EXACT -> fields != width;
                    case AT_MOST -> fields > width;
                };
    }
}
