package dev.penstock.copy.csv;

import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Selector;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The columns that a load wants, with tests of whether a CSV record fits them or a header names them. */
final class WantedColumns {
    private final RecordShape shape;
    private final int[] positions;
    private final int width;

    WantedColumns(RecordShape shape) {
        this.shape = shape;
        this.positions = shape.fields().stream()
                .mapToInt(field ->
                        field.selector() instanceof Selector.Position position ? position.index() : CsvLayout.ABSENT)
                .toArray();
        this.width = IntStream.of(positions).max().orElse(0) + 1;
    }

    RecordShape shape() {
        return shape;
    }

    boolean areNamed() {
        return shape.kind() == RecordShape.Kind.NAMED;
    }

    /** Each field's index in a record, in a load by position. */
    int[] positions() {
        return positions;
    }

    /** The number of fields that a record needs: the highest position plus one. */
    int width() {
        return width;
    }

    /** Whether the load takes one column, in which case a whole line is the value, separators included. */
    boolean areOneValue() {
        return width == 1 && shape.kind() != RecordShape.Kind.EVERY_FIELD;
    }

    /** Whether a record has a number of fields that the load could take. */
    boolean fit(SampleRecord record) {
        return switch (shape.kind()) {
            case WHOLE_ROW, LISTED -> record.hasWidth(width);
            case PICKED, QUERIED -> record.size() >= width;
            case NAMED, EVERY_FIELD -> record.size() > 1;
        };
    }

    /** The field that a load by position reads from this index. */
    Optional<RecordShape.Field> at(int position) {
        return IntStream.range(0, positions.length)
                .filter(field -> positions[field] == position)
                .mapToObj(shape.fields()::get)
                .findFirst();
    }

    /** How many of a record's fields are names of columns, counting no further than the limit. */
    int countNamedIn(SampleRecord record, int limit) {
        return (int) IntStream.range(0, record.size())
                .filter(position -> shape.indexOf(record.get(position)) >= 0)
                .limit(limit)
                .count();
    }

    /** Whether a record names every column of a load by position. */
    boolean areAllNamedIn(SampleRecord record) {
        // Test the first field alone, so that most records need no more decoding.
        return positions[0] < record.size()
                && shape.indexOf(record.get(positions[0])) >= 0
                && (positionsIn(record) != null
                        || IntStream.range(0, positions.length)
                                .allMatch(field -> positions[field] < record.size()
                                        && shape.indexOf(record.get(positions[field])) == field));
    }

    /** Each field's index in the record, if the record names exactly these fields; otherwise null. */
    int @Nullable [] positionsIn(SampleRecord record) {
        if (!record.hasWidth(positions.length)) {
            return null;
        }
        int[] named = new int[positions.length];
        Arrays.fill(named, CsvLayout.ABSENT);
        for (int position = 0; position < named.length; position++) {
            int field = shape.indexOf(record.get(position));
            if (field < 0 || named[field] != CsvLayout.ABSENT) {
                return null;
            }
            named[field] = position;
        }
        return named;
    }
}
