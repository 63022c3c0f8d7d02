package dev.penstock.benchmarks.loaders;

import static java.util.stream.Collectors.joining;

import dev.penstock.benchmarks.data.DataSet;
import dev.penstock.benchmarks.data.DateStyle;
import dev.penstock.benchmarks.data.Field;
import java.util.function.Function;

/** What every loader is asked to do. */
public record Job(DataSet data, Mapping mapping, DateStyle dates) {
    /** How a record becomes a row. */
    public enum Mapping {
        /** A column for each field of CSV, or each key at the top of a record. */
        DIRECT,
        /** The same, leaving out rows that cannot be converted. */
        SKIPPING_BAD_ROWS,
        /** A column for each field, without its noise. */
        CLEANED,
        /** A column for each value, however deep. */
        BY_PATH,
        /** One column, {@code v}, that holds the checked record. */
        WHOLE
    }

    public Job(DataSet data, Mapping mapping) {
        this(data, mapping, DateStyle.ISO);
    }

    public Job(DataSet data) {
        this(data, Mapping.DIRECT);
    }

    /** The count of rows and then sums over every field, each of which the function finds in the table. */
    String fingerprint(Function<Field, String> value) {
        return data.fields().stream()
                .map(field -> field.fingerprint(value.apply(field)))
                .collect(joining(", ", "COUNT(*), ", ""));
    }

    String eachField(Function<Field, String> spelling) {
        return data.fields().stream().map(spelling).collect(joining(", "));
    }
}
