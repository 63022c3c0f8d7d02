package dev.penstock.benchmarks.data;

/**
 * A value in a generated row.
 *
 * @param name with a dot if it is a member of a nested object
 * @param noise text that must be taken out of the value before it can be cast, or nothing
 */
public record Field(String name, Type type, String noise) {
    public enum Type {
        BIGINT,
        DOUBLE,
        DECIMAL,
        BOOLEAN,
        DATE,
        TIMESTAMP,
        VARCHAR;

        /** As both Penstock and DuckDB spell it. */
        public String sql() {
            return this == DECIMAL ? "DECIMAL(18, 4)" : name();
        }
    }

    public Field(String name, Type type) {
        this(name, type, "");
    }

    /** The key at the top of the record. */
    public String column() {
        return name.replaceFirst("[.].*", "");
    }

    /** The key inside {@link #column}, or nothing. */
    public String member() {
        return name.replaceFirst("[^.]*[.]?", "");
    }

    public String flatName() {
        return name.replace('.', '_');
    }

    /** The expression that gives this field from its text. */
    public String cleaned(String text) {
        return noise.isEmpty() ? text : "REPLACE(%s, '%s', '')::%s".formatted(text, noise, type.sql());
    }

    /** A whole number that stands for the value, and that Penstock and DuckDB both compute exactly. */
    public String term(String value) {
        String term = switch (type) {
            case BIGINT -> "%1$s";
            case DOUBLE -> "CAST(FLOOR(%1$s) + FLOOR((%1$s - FLOOR(%1$s)) * " + (1L << 49) + ") AS BIGINT)";
            case DECIMAL -> "CAST(%1$s * 10000 AS BIGINT)";
            case BOOLEAN -> "CASE WHEN %1$s THEN 1 ELSE 0 END";
            case DATE -> "DATEDIFF('day', DATE '1970-01-01', %1$s)";
            case TIMESTAMP -> "DATEDIFF('millisecond', TIMESTAMP '1970-01-01 00:00:00', %1$s)";
            case VARCHAR -> "LENGTH(%1$s) * ASCII(MD5(%1$s))";
        };
        return "(" + term.formatted(value) + ")";
    }
}
