package dev.penstock.copy.parquet;

import dev.penstock.copy.typed.TypedFiles;
import dev.penstock.store.types.ColumnType;
import java.util.UUID;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet column's type, from its LogicalType annotation, its legacy ConvertedType, or else its physical type.
 *
 * @param precision the digits of a decimal
 * @param scale the digits after the point, of a decimal or of a time's seconds
 */
record LogicalTypeInfo(Kind kind, int precision, int scale) {
    enum Kind {
        BOOLEAN,
        INTEGER,
        UNSIGNED,
        DECIMAL,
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

    static LogicalTypeInfo of(Kind kind) {
        return new LogicalTypeInfo(kind, 0, 0);
    }

    static LogicalTypeInfo of(SchemaElement column, boolean binaryAsText) {
        LogicalTypeInfo stated = column.isSetLogicalType() ? logical(column.getLogicalType(), column) : null;
        if (stated == null && column.isSetConverted_type()) {
            stated = converted(column);
        }
        LogicalTypeInfo logicalType = stated != null ? stated : of(physical(column.getType(), binaryAsText));
        ParquetReadException.check(
                logicalType.isValidFor(column.getType(), column.getType_length()),
                "column " + column.getName() + " cannot hold its logical type");
        return logicalType;
    }

    boolean isString() {
        return kind == Kind.STRING || kind == Kind.BYTES_AS_TEXT;
    }

    long unitsPerSecond() {
        return TypedFiles.unitsPerSecond(scale);
    }

    ColumnType columnType() {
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
            case STRING, BYTES_AS_TEXT, UUID -> ColumnType.Text.VARCHAR;
            case BINARY, INTERVAL -> ColumnType.Binary.BINARY;
            case JSON, VARIANT -> TypedFiles.VARIANT;
        };
    }

    /** Null for a type that leaves the stored values as they are, or that is newer than this reader. */
    private static @Nullable LogicalTypeInfo logical(LogicalType type, SchemaElement column) {
        if (!type.isSet()) {
            return null;
        }
        return switch (type.getSetField()) {
            case STRING, ENUM -> of(Kind.STRING);
            case JSON -> of(Kind.JSON);
            case BSON, GEOMETRY, GEOGRAPHY -> of(Kind.BINARY);
            case UUID -> of(Kind.UUID);
            case FLOAT16 -> of(Kind.FLOAT16);
            case DATE -> of(Kind.DATE);
            case INTEGER -> type.getINTEGER().isIsSigned() ? of(Kind.INTEGER) : unsigned(column);
            case DECIMAL ->
                new LogicalTypeInfo(
                        Kind.DECIMAL,
                        type.getDECIMAL().getPrecision(),
                        type.getDECIMAL().getScale());
            case TIME -> new LogicalTypeInfo(Kind.TIME, 0, digits(type.getTIME().getUnit()));
            case TIMESTAMP ->
                new LogicalTypeInfo(
                        type.getTIMESTAMP().isIsAdjustedToUTC() ? Kind.UTC_TIMESTAMP : Kind.LOCAL_TIMESTAMP,
                        0,
                        digits(type.getTIMESTAMP().getUnit()));
            default -> null;
        };
    }

    private static @Nullable LogicalTypeInfo converted(SchemaElement column) {
        return switch (column.getConverted_type()) {
            case UTF8, ENUM -> of(Kind.STRING);
            case JSON -> of(Kind.JSON);
            case BSON -> of(Kind.BINARY);
            case INTERVAL -> of(Kind.INTERVAL);
            case DATE -> of(Kind.DATE);
            case DECIMAL -> new LogicalTypeInfo(Kind.DECIMAL, column.getPrecision(), column.getScale());
            case UINT_8, UINT_16, UINT_32, UINT_64 -> unsigned(column);
            case TIME_MILLIS -> new LogicalTypeInfo(Kind.TIME, 0, 3);
            case TIME_MICROS -> new LogicalTypeInfo(Kind.TIME, 0, 6);
            case TIMESTAMP_MILLIS -> new LogicalTypeInfo(Kind.UTC_TIMESTAMP, 0, 3);
            case TIMESTAMP_MICROS -> new LogicalTypeInfo(Kind.UTC_TIMESTAMP, 0, 6);
            default -> null;
        };
    }

    private static Kind physical(Type type, boolean binaryAsText) {
        return switch (type) {
            case BOOLEAN -> Kind.BOOLEAN;
            case INT32, INT64 -> Kind.INTEGER;
            case INT96 -> Kind.INT96;
            case FLOAT -> Kind.FLOAT;
            case DOUBLE -> Kind.DOUBLE;
            case BYTE_ARRAY -> binaryAsText ? Kind.BYTES_AS_TEXT : Kind.BINARY;
            case FIXED_LEN_BYTE_ARRAY -> Kind.BINARY;
        };
    }

    private static LogicalTypeInfo unsigned(SchemaElement column) {
        return new LogicalTypeInfo(Kind.UNSIGNED, column.getType() == Type.INT64 ? 20 : 10, 0);
    }

    private static int digits(TimeUnit unit) {
        ParquetReadException.check(unit.isSet(), "a time has no known unit");
        return unit.isSetMILLIS() ? 3 : unit.isSetMICROS() ? 6 : 9;
    }

    private boolean isValidFor(Type stored, int width) {
        boolean whole = stored == Type.INT32 || stored == Type.INT64;
        boolean fixed = stored == Type.FIXED_LEN_BYTE_ARRAY;
        boolean bytes = stored == Type.BYTE_ARRAY || (fixed && width > 0);
        return switch (kind) {
            case INTEGER, UNSIGNED, TIME -> whole;
            case DECIMAL ->
                (whole || bytes)
                        && scale >= 0
                        && precision >= Math.max(1, scale)
                        && precision <= TypedFiles.MAX_DECLARED_DIGITS;
            case DATE -> stored == Type.INT32;
            case LOCAL_TIMESTAMP, UTC_TIMESTAMP -> stored == Type.INT64;
            case FLOAT16 -> fixed && width == Short.BYTES;
            case UUID -> fixed && width == 2 * Long.BYTES;
            case STRING, BYTES_AS_TEXT, BINARY, JSON, INTERVAL -> bytes;
            case BOOLEAN, FLOAT, DOUBLE, INT96, VARIANT -> true;
        };
    }
}
