package dev.penstock.copy.avro;

import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/**
 * An Avro schema's logical type. As the specification requires, an unknown or invalid one is ignored.
 *
 * @param scale the digits after the point, of a decimal or of a time's seconds
 */
record LogicalTypeInfo(Kind kind, int scale) {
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

    private static final LogicalTypeInfo NONE = new LogicalTypeInfo(Kind.NONE, 0);

    static LogicalTypeInfo of(Schema schema) {
        if (schema.getLogicalType() == null) {
            return NONE;
        }
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
            return new LogicalTypeInfo(Kind.DECIMAL, decimal.getScale());
        }
        return switch (schema.getLogicalType().getName()) {
            case "big-decimal" -> new LogicalTypeInfo(Kind.BIG_DECIMAL, 0);
            case "uuid" -> new LogicalTypeInfo(Kind.UUID, 0);
            case "duration" -> new LogicalTypeInfo(Kind.DURATION, 0);
            case "date" -> new LogicalTypeInfo(Kind.DATE, 0);
            case "time-millis" -> new LogicalTypeInfo(Kind.TIME, 3);
            case "time-micros" -> new LogicalTypeInfo(Kind.TIME, 6);
            case "timestamp-millis" -> new LogicalTypeInfo(Kind.UTC_TIMESTAMP, 3);
            case "timestamp-micros" -> new LogicalTypeInfo(Kind.UTC_TIMESTAMP, 6);
            case "timestamp-nanos" -> new LogicalTypeInfo(Kind.UTC_TIMESTAMP, 9);
            case "local-timestamp-millis" -> new LogicalTypeInfo(Kind.LOCAL_TIMESTAMP, 3);
            case "local-timestamp-micros" -> new LogicalTypeInfo(Kind.LOCAL_TIMESTAMP, 6);
            case "local-timestamp-nanos" -> new LogicalTypeInfo(Kind.LOCAL_TIMESTAMP, 9);
            default -> NONE;
        };
    }
}
