package dev.penstock.copy.avro;

import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/**
 * A schema's logical type. One that is unknown, or does not suit its schema, counts as none, as Avro's rules say.
 *
 * @param scale the digits after the point, of a decimal or of a time's seconds
 */
record Logical(Kind kind, int scale) {
    enum Kind {
        NONE,
        DECIMAL,
        BIG_DECIMAL,
        UUID,
        DATE,
        TIME,
        UTC_TIMESTAMP,
        LOCAL_TIMESTAMP,
        DURATION
    }

    private static final Logical NONE = new Logical(Kind.NONE, 0);

    static Logical of(Schema schema) {
        if (schema.getLogicalType() == null) {
            return NONE;
        }
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
            return new Logical(Kind.DECIMAL, decimal.getScale());
        }
        return switch (schema.getLogicalType().getName()) {
            case "big-decimal" -> new Logical(Kind.BIG_DECIMAL, 0);
            case "uuid" -> new Logical(Kind.UUID, 0);
            case "duration" -> new Logical(Kind.DURATION, 0);
            case "date" -> new Logical(Kind.DATE, 0);
            case "time-millis" -> new Logical(Kind.TIME, 3);
            case "time-micros" -> new Logical(Kind.TIME, 6);
            case "timestamp-millis" -> new Logical(Kind.UTC_TIMESTAMP, 3);
            case "timestamp-micros" -> new Logical(Kind.UTC_TIMESTAMP, 6);
            case "timestamp-nanos" -> new Logical(Kind.UTC_TIMESTAMP, 9);
            case "local-timestamp-millis" -> new Logical(Kind.LOCAL_TIMESTAMP, 3);
            case "local-timestamp-micros" -> new Logical(Kind.LOCAL_TIMESTAMP, 6);
            case "local-timestamp-nanos" -> new Logical(Kind.LOCAL_TIMESTAMP, 9);
            default -> NONE;
        };
    }
}
