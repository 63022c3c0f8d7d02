package dev.penstock.benchmarks.data;

import java.util.List;
import java.util.stream.Collectors;

/** A column of generated data, whose type is spelt alike by every loader. */
public record Field(String name, Type type) {
    public enum Type {
        BIGINT,
        DOUBLE,
        TIMESTAMP,
        VARCHAR
    }

    /** The columns as CREATE TABLE lists them. */
    public static String definitions(List<Field> fields) {
        return fields.stream().map(field -> field.name() + " " + field.type()).collect(Collectors.joining(", "));
    }

    /** Aggregates that every loader computes exactly, so that their tables can be compared. */
    public static String fingerprint(List<Field> fields) {
        return fields.stream().map(Field::aggregates).collect(Collectors.joining(", ", "COUNT(*), ", ""));
    }

    private String aggregates() {
        String sum = switch (type) {
            case BIGINT -> "SUM(%1$s)";
            case DOUBLE -> "SUM(CAST(FLOOR(%1$s * 1048576) AS BIGINT))";
            case TIMESTAMP -> "SUM(DAYOFYEAR(%1$s) * 86400 + HOUR(%1$s) * 3600 + MINUTE(%1$s) * 60 + SECOND(%1$s))";
            case VARCHAR -> "SUM(LENGTH(%1$s) * ASCII(%1$s)), COUNT(DISTINCT %1$s)";
        };
        return ("COUNT(%1$s), " + sum).formatted(name);
    }
}
