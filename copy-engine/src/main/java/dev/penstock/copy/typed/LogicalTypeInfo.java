package dev.penstock.copy.typed;

import dev.penstock.store.types.ColumnType;
import java.util.UUID;

/**
 * What the stored values of a Parquet column or an Avro field mean.
 *
 * @param precision the digits of a decimal or an unsigned integer
 * @param scale the digits after the point, of a decimal or of a time's seconds
 */
public record LogicalTypeInfo(Kind kind, int precision, int scale) {
    public enum Kind {
        BOOLEAN,
        INTEGER,
        UNSIGNED,
        DECIMAL,
        /** An Avro decimal whose values each have their own scale. */
        BIG_DECIMAL,
        FLOAT16,
        FLOAT,
        DOUBLE,
        DATE,
        TIME,
        LOCAL_TIMESTAMP,
        UTC_TIMESTAMP,
        INT96,
        STRING,
        /** Bytes with no annotation, which are read as text unless they go to a BINARY column. */
        BYTES_AS_TEXT,
        BINARY,
        UUID,
        JSON,
        INTERVAL,
        VARIANT
    }

    public static LogicalTypeInfo of(Kind kind) {
        return new LogicalTypeInfo(kind, 0, 0);
    }

    public boolean isString() {
        return kind == Kind.STRING || kind == Kind.BYTES_AS_TEXT;
    }

    public long unitsPerSecond() {
        return TypedFiles.unitsPerSecond(scale);
    }

    public ColumnType columnType() {
        return switch (kind) {
            case BOOLEAN -> new ColumnType.Bool();
            case INTEGER -> ColumnType.Whole.INT;
            case UNSIGNED -> precision > 19 ? TypedFiles.decimal(precision, 0) : ColumnType.Whole.INT;
            case DECIMAL -> TypedFiles.decimal(precision, scale);
            case FLOAT16, FLOAT, DOUBLE -> new ColumnType.Real();
            case DATE -> new ColumnType.Date();
            case TIME -> new ColumnType.Time(scale);
            case LOCAL_TIMESTAMP, UTC_TIMESTAMP -> new ColumnType.Timestamp(scale, kind == Kind.UTC_TIMESTAMP);
            // INT96 writers mean microseconds, and use years such as 9999 that 64-bit nanoseconds cannot hold.
            case INT96 -> new ColumnType.Timestamp(ColumnType.MICROSECONDS, true);
            case STRING, BYTES_AS_TEXT, UUID, BIG_DECIMAL -> ColumnType.Text.VARCHAR;
            case BINARY, INTERVAL -> ColumnType.Binary.BINARY;
            case JSON, VARIANT -> TypedFiles.VARIANT;
        };
    }
}
