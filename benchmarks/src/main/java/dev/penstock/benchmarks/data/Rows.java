package dev.penstock.benchmarks.data;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A seeded source of lines of text. */
public interface Rows {
    DataSet.Format format();

    List<Field> fields();

    /** The next record, with its line break. */
    String next();

    /** What each file starts with. */
    default String header() {
        return format() == DataSet.Format.CSV
                ? fields().stream().map(Field::name).collect(joining(",", "", "\n"))
                : "";
    }
}
