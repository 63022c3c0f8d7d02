package dev.penstock.copy.csv;

import dev.penstock.copy.format.NameMatches;
import dev.penstock.copy.format.RecordShape;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * How one CSV file is read: the format's options, plus what was inferred from its first lines.
 *
 * @param width how many fields a record should have
 * @param positions for each wanted field, its index in a record, or {@link #ABSENT}
 * @param trailingSeparator whether records may have a surplus empty last field
 * @param names how the header matched the fields, in a load by name; read-only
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

    CsvDialect dialect() {
        return options.dialect();
    }

    /** The name that errors use for the field at this index in a record. */
    String labelAt(int position) {
        int field = Arrays.stream(positions).boxed().toList().indexOf(position);
        return field < 0 ? "$" + (position + 1) : shape.fields().get(field).label();
    }

    boolean matchesAnyName() {
        return IntStream.of(positions).anyMatch(position -> position != ABSENT);
    }

    /** Whether this field count suggests that the file is in a different dialect. */
    boolean suggestsOtherDialect(int fields) {
        return fields < width || (fields > width && fieldCount != FieldCount.ANY);
    }

    /** Whether this field count is an error. */
    boolean refuses(int fields) {
        return !options.allowsAnyFieldCount()
                && switch (fieldCount) {
                    case ANY -> false;
                    case EXACT -> fields != width;
                    case AT_MOST -> fields > width;
                };
    }
}
