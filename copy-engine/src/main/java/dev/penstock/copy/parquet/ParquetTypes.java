package dev.penstock.copy.parquet;

import dev.penstock.copy.typed.LogicalTypeInfo;
import dev.penstock.copy.typed.LogicalTypeInfo.Kind;
import dev.penstock.copy.typed.TypedFiles;
import java.util.UUID;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Finds a Parquet column's type, from its LogicalType annotation, its legacy ConvertedType, or else its physical type. */
final class ParquetTypes {
    private ParquetTypes() {}

    static LogicalTypeInfo of(SchemaElement column, boolean binaryAsText) {
        LogicalTypeInfo stated = column.isSetLogicalType() ? logical(column.getLogicalType(), column) : null;
        if (stated == null && column.isSetConverted_type()) {
            stated = converted(column);
        }
        LogicalTypeInfo logicalType =
                stated != null ? stated : LogicalTypeInfo.of(physical(column.getType(), binaryAsText));
        ParquetReadException.check(
                isValidFor(logicalType, column.getType(), column.getType_length()),
                "column " + column.getName() + " cannot hold its logical type");
        return logicalType;
    }

    /** Null for a type that leaves the stored values as they are, or that is newer than this reader. */
    private static @Nullable LogicalTypeInfo logical(LogicalType type, SchemaElement column) {
        if (!type.isSet()) {
            return null;
        }
        return switch (type.getSetField()) {
            case STRING, ENUM -> LogicalTypeInfo.of(Kind.STRING);
            case JSON -> LogicalTypeInfo.of(Kind.JSON);
            case BSON, GEOMETRY, GEOGRAPHY -> LogicalTypeInfo.of(Kind.BINARY);
            case UUID -> LogicalTypeInfo.of(Kind.UUID);
            case FLOAT16 -> LogicalTypeInfo.of(Kind.FLOAT16);
            case DATE -> LogicalTypeInfo.of(Kind.DATE);
            case INTEGER -> type.getINTEGER().isIsSigned() ? LogicalTypeInfo.of(Kind.INTEGER) : unsigned(column);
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
            case UTF8, ENUM -> LogicalTypeInfo.of(Kind.STRING);
            case JSON -> LogicalTypeInfo.of(Kind.JSON);
            case BSON -> LogicalTypeInfo.of(Kind.BINARY);
            case INTERVAL -> LogicalTypeInfo.of(Kind.INTERVAL);
            case DATE -> LogicalTypeInfo.of(Kind.DATE);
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

    private static boolean isValidFor(LogicalTypeInfo type, Type stored, int width) {
        boolean whole = stored == Type.INT32 || stored == Type.INT64;
        boolean fixed = stored == Type.FIXED_LEN_BYTE_ARRAY;
        boolean bytes = stored == Type.BYTE_ARRAY || (fixed && width > 0);
        return switch (type.kind()) {
            case INTEGER, UNSIGNED, TIME -> whole;
            case DECIMAL ->
                (whole || bytes)
                        && type.scale() >= 0
                        && type.precision() >= Math.max(1, type.scale())
                        && type.precision() <= TypedFiles.MAX_DECLARED_DIGITS;
            case DATE -> stored == Type.INT32;
            case LOCAL_TIMESTAMP, UTC_TIMESTAMP -> stored == Type.INT64;
            case FLOAT16 -> fixed && width == Short.BYTES;
            case UUID -> fixed && width == 2 * Long.BYTES;
            case STRING, BYTES_AS_TEXT, BINARY, JSON, INTERVAL -> bytes;
            case BOOLEAN, FLOAT, DOUBLE, INT96, BIG_DECIMAL, VARIANT -> true;
        };
    }
}
