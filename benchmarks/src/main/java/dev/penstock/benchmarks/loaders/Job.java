package dev.penstock.benchmarks.loaders;

import static java.util.stream.Collectors.joining;

import dev.penstock.benchmarks.data.DataSet;
import dev.penstock.benchmarks.data.DateStyle;
import dev.penstock.benchmarks.data.Field;
import java.util.function.Function;

/** What every loader is asked to do. */
public record Job(DataSet data, Mapping mapping, DateStyle dates) {
    private static final int MAX_FIELDS_MIXED = 16;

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

    /**
     * A query for the count of rows, a count and a sum of each field, and a sum that changes if values change rows. The
     * function finds a field in the table.
     */
    String fingerprint(String table, Function<Field, String> value) {
        String terms = eachField(field -> field.term(value.apply(field)) + " AS " + field.flatName());
        String row = data.fields().stream()
                .limit(MAX_FIELDS_MIXED)
                .map(field -> "COALESCE(" + field.flatName() + " % 1009, 0)")
                .collect(joining(" + "));
        return "SELECT COUNT(*), SUM(ABS(" + row + ") % 997), "
                + eachField(field -> "COUNT(%1$s), SUM(%1$s)".formatted(field.flatName())) + " FROM (SELECT " + terms
                + " FROM " + table + " loaded) terms";
    }

    String eachField(Function<Field, String> spelling) {
        return data.fields().stream().map(spelling).collect(joining(", "));
    }
}
