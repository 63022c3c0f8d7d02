package dev.penstock.store.segments;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.types.ColumnType;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Binary;
import org.apache.arrow.flatbuf.Bool;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.DictionaryEncoding;
import org.apache.arrow.flatbuf.DictionaryKind;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Precision;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.flatbuf.Utf8;

/**
 * Writes a segment's schema in Arrow's FlatBuffers form. A dictionary-encoded column's dictionary has the column's id.
 * After the columns comes one further field for each TIMESTAMP_TZ column, which holds its offsets.
 */
record ArrowSchema(List<TableColumn> columns, BitSet coded) {
    static final int FORMAT_VERSION = 1;
    static final String FORMAT_KEY = "penstock.format";
    static final String COLUMN_ID_KEY = "penstock.column_id";

    /** The metadata that a field of offsets has in place of a column id: the id of the column that it belongs to. */
    static final String OFFSETS_OF_KEY = "penstock.offsets_of";

    private static final String OFFSETS_NAME_PREFIX = "penstock.offset.";

    private record ArrowType(byte tag, int offset) {}

    int writeTo(FlatBufferBuilder builder) {
        int[] fields = IntStream.concat(
                        IntStream.range(0, columns.size()).map(i -> field(builder, columns.get(i), coded.get(i))),
                        columns.stream()
                                .filter(column -> column.type() instanceof ColumnType.TimestampTz)
                                .mapToInt(column -> offsetsField(builder, column)))
                .toArray();
        int[] metadata = {keyValue(builder, FORMAT_KEY, FORMAT_VERSION)};
        return Schema.createSchema(
                builder,
                Endianness.Little,
                Schema.createFieldsVector(builder, fields),
                Schema.createCustomMetadataVector(builder, metadata),
                0);
    }

    static long number(KeyValue.Vector metadata, String key) throws IOException {
        return findNumber(metadata, key).orElseThrow(() -> new IOException("A segment's schema lacks " + key + "."));
    }

    static OptionalLong findNumber(KeyValue.Vector metadata, String key) {
        for (int i = 0; i < metadata.length(); i++) {
            if (metadata.get(i).key().equals(key)) {
                return OptionalLong.of(Long.parseLong(metadata.get(i).value()));
            }
        }
        return OptionalLong.empty();
    }

    static int bufferCount(Field field) {
        boolean hasOffsets = field.typeType() == Type.Utf8 || field.typeType() == Type.Binary;
        return hasOffsets && field.dictionary() == null ? 3 : 2;
    }

    private static int field(FlatBufferBuilder builder, TableColumn column, boolean coded) {
        int id = keyValue(builder, COLUMN_ID_KEY, column.id());
        int[] metadata = column.type() instanceof ColumnType.Json
                ? new int[] {
                    id,
                    keyValue(builder, "ARROW:extension:name", "arrow.json"),
                    keyValue(builder, "ARROW:extension:metadata", "")
                }
                : new int[] {id};
        int dictionary = coded
                ? DictionaryEncoding.createDictionaryEncoding(
                        builder,
                        column.id(),
                        Int.createInt(builder, Short.SIZE, true),
                        false,
                        DictionaryKind.DenseArray)
                : 0;
        ArrowType type = type(builder, column.type());
        return Field.createField(
                builder,
                builder.createString(column.name()),
                column.nullable(),
                type.tag(),
                type.offset(),
                dictionary,
                Field.createChildrenVector(builder, new int[0]),
                Field.createCustomMetadataVector(builder, metadata));
    }

    private static int offsetsField(FlatBufferBuilder builder, TableColumn column) {
        int[] metadata = {keyValue(builder, OFFSETS_OF_KEY, column.id())};
        return Field.createField(
                builder,
                builder.createString(OFFSETS_NAME_PREFIX + column.name()),
                true,
                Type.Int,
                Int.createInt(builder, Integer.SIZE, true),
                0,
                Field.createChildrenVector(builder, new int[0]),
                Field.createCustomMetadataVector(builder, metadata));
    }

    private static ArrowType type(FlatBufferBuilder builder, ColumnType type) {
        if (type instanceof ColumnType.TimestampTz timestamp) {
            return type(builder, timestamp.instantType());
        }
        if (type instanceof ColumnType.Whole) {
            return new ArrowType(Type.Int, Int.createInt(builder, Long.SIZE, true));
        }
        if (type instanceof ColumnType.Decimal decimal) {
            return new ArrowType(
                    Type.Decimal, Decimal.createDecimal(builder, decimal.precision(), decimal.scale(), 128));
        }
        if (type instanceof ColumnType.Real) {
            return new ArrowType(Type.FloatingPoint, FloatingPoint.createFloatingPoint(builder, Precision.DOUBLE));
        }
        if (type instanceof ColumnType.Date) {
            return new ArrowType(Type.Date, Date.createDate(builder, DateUnit.DAY));
        }
        if (type instanceof ColumnType.Time time) {
            return new ArrowType(Type.Time, Time.createTime(builder, unit(time.countsNanoseconds()), Long.SIZE));
        }
        if (type instanceof ColumnType.Timestamp timestamp) {
            int zone = timestamp.zoned() ? builder.createString("UTC") : 0;
            return new ArrowType(
                    Type.Timestamp, Timestamp.createTimestamp(builder, unit(timestamp.countsNanoseconds()), zone));
        }
        if (type instanceof ColumnType.Bool) {
            Bool.startBool(builder);
            return new ArrowType(Type.Bool, Bool.endBool(builder));
        }
        if (type instanceof ColumnType.Binary) {
            Binary.startBinary(builder);
            return new ArrowType(Type.Binary, Binary.endBinary(builder));
        }
        Utf8.startUtf8(builder);
        return new ArrowType(Type.Utf8, Utf8.endUtf8(builder));
    }

    private static short unit(boolean nanoseconds) {
        return nanoseconds ? TimeUnit.NANOSECOND : TimeUnit.MICROSECOND;
    }

    private static int keyValue(FlatBufferBuilder builder, String key, Object value) {
        return KeyValue.createKeyValue(builder, builder.createString(key), builder.createString(value.toString()));
    }
}
