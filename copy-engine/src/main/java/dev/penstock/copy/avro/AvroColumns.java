package dev.penstock.copy.avro;

import dev.penstock.copy.format.SourceColumn;
import dev.penstock.copy.typed.TypedFiles;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import java.util.UUID;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** Maps the fields of an Avro schema's top-level record to typed columns. */
final class AvroColumns {
    private AvroColumns() {}

    static List<SourceColumn> of(Schema schema) {
        List<Schema> tops = branches(schema);
        if (tops.size() != 1 || tops.get(0).getType() != Schema.Type.RECORD) {
            return List.of();
        }
        return tops.get(0).getFields().stream()
                .map(field -> new SourceColumn(
                        field.name(),
                        typeOf(field.schema()),
                        schema.isNullable() || field.schema().isNullable()))
                .toList();
    }

    /** The non-null branches of a union, or the schema itself if it is not a union. */
    private static List<Schema> branches(Schema schema) {
        return (schema.isUnion() ? schema.getTypes() : List.of(schema))
                .stream().filter(branch -> branch.getType() != Schema.Type.NULL).toList();
    }

    private static ColumnType typeOf(Schema schema) {
        List<ColumnType> types = branches(schema).stream()
                .map(AvroColumns::typeOfBranch)
                .distinct()
                .toList();
        return types.size() == 1 ? types.get(0) : TypedFiles.VARIANT;
    }

    private static ColumnType typeOfBranch(Schema schema) {
        LogicalTypeInfo logical = LogicalTypeInfo.of(schema);
        return switch (logical.kind()) {
            case DECIMAL -> {
                LogicalTypes.Decimal decimal = (LogicalTypes.Decimal) schema.getLogicalType();
                yield TypedFiles.decimal(decimal.getPrecision(), decimal.getScale());
            }
            case BIG_DECIMAL, UUID -> ColumnType.Text.VARCHAR;
            case DATE -> new ColumnType.Date();
            case TIME -> new ColumnType.Time(logical.scale());
            case UTC_TIMESTAMP -> new ColumnType.Timestamp(logical.scale(), true);
            case LOCAL_TIMESTAMP -> new ColumnType.Timestamp(logical.scale(), false);
            case DURATION -> TypedFiles.OBJECT;
            case NONE ->
                switch (schema.getType()) {
                    case BOOLEAN -> new ColumnType.Bool();
                    case INT, LONG -> ColumnType.Whole.INT;
                    case FLOAT, DOUBLE -> new ColumnType.Real();
                    case STRING, ENUM -> ColumnType.Text.VARCHAR;
                    case BYTES, FIXED -> ColumnType.Binary.BINARY;
                    case RECORD, MAP -> TypedFiles.OBJECT;
                    case ARRAY -> TypedFiles.ARRAY;
                    case UNION, NULL -> TypedFiles.VARIANT;
                };
        };
    }
}
