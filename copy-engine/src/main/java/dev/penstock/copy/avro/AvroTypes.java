package dev.penstock.copy.avro;

import dev.penstock.copy.format.SourceColumn;
import dev.penstock.copy.typed.LogicalTypeInfo;
import dev.penstock.copy.typed.LogicalTypeInfo.Kind;
import dev.penstock.copy.typed.TypedFiles;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** Maps an Avro schema to logical types and columns. */
final class AvroTypes {
    private AvroTypes() {}

    /** The fields of the top-level record. */
    static List<SourceColumn> columnsOf(Schema schema) {
        List<Schema> tops = branches(schema);
        if (tops.size() != 1 || tops.get(0).getType() != Schema.Type.RECORD) {
            return List.of();
        }
        return tops.get(0).getFields().stream()
                .map(field -> new SourceColumn(
                        field.name(),
                        columnType(field.schema()),
                        schema.isNullable() || field.schema().isNullable()))
                .toList();
    }

    /** As the specification requires, a logical type that is unknown or invalid is ignored. */
    static LogicalTypeInfo of(Schema schema) {
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
            return new LogicalTypeInfo(Kind.DECIMAL, decimal.getPrecision(), decimal.getScale());
        }
        return switch (schema.getLogicalType() == null
                ? ""
                : schema.getLogicalType().getName()) {
            case "big-decimal" -> LogicalTypeInfo.of(Kind.BIG_DECIMAL);
            case "uuid" -> LogicalTypeInfo.of(schema.getType() == Schema.Type.STRING ? Kind.STRING : Kind.UUID);
            case "duration" -> LogicalTypeInfo.of(Kind.INTERVAL);
            case "date" -> LogicalTypeInfo.of(Kind.DATE);
            case "time-millis" -> new LogicalTypeInfo(Kind.TIME, 0, 3);
            case "time-micros" -> new LogicalTypeInfo(Kind.TIME, 0, 6);
            case "timestamp-millis" -> new LogicalTypeInfo(Kind.UTC_TIMESTAMP, 0, 3);
            case "timestamp-micros" -> new LogicalTypeInfo(Kind.UTC_TIMESTAMP, 0, 6);
            case "timestamp-nanos" -> new LogicalTypeInfo(Kind.UTC_TIMESTAMP, 0, 9);
            case "local-timestamp-millis" -> new LogicalTypeInfo(Kind.LOCAL_TIMESTAMP, 0, 3);
            case "local-timestamp-micros" -> new LogicalTypeInfo(Kind.LOCAL_TIMESTAMP, 0, 6);
            case "local-timestamp-nanos" -> new LogicalTypeInfo(Kind.LOCAL_TIMESTAMP, 0, 9);
            default -> LogicalTypeInfo.of(kindOf(schema.getType()));
        };
    }

    private static Kind kindOf(Schema.Type type) {
        return switch (type) {
            case BOOLEAN -> Kind.BOOLEAN;
            case INT, LONG -> Kind.INTEGER;
            case FLOAT -> Kind.FLOAT;
            case DOUBLE -> Kind.DOUBLE;
            case STRING, ENUM -> Kind.STRING;
            case BYTES, FIXED -> Kind.BINARY;
            case RECORD, MAP, ARRAY, UNION, NULL -> Kind.VARIANT;
        };
    }

    /** The non-null branches of a union, or the schema itself if it is not a union. */
    private static List<Schema> branches(Schema schema) {
        return (schema.isUnion() ? schema.getTypes() : List.of(schema))
                .stream().filter(branch -> branch.getType() != Schema.Type.NULL).toList();
    }

    private static ColumnType columnType(Schema schema) {
        List<ColumnType> types = branches(schema).stream()
                .map(AvroTypes::columnTypeOfBranch)
                .distinct()
                .toList();
        return types.size() == 1 ? types.get(0) : TypedFiles.VARIANT;
    }

    private static ColumnType columnTypeOfBranch(Schema schema) {
        LogicalTypeInfo logical = of(schema);
        return switch (schema.getType()) {
            case RECORD, MAP -> TypedFiles.OBJECT;
            case ARRAY -> TypedFiles.ARRAY;
            default -> logical.kind() == Kind.INTERVAL ? TypedFiles.OBJECT : logical.columnType();
        };
    }
}
