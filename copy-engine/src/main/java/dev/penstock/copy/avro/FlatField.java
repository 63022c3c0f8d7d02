package dev.penstock.copy.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.copy.typed.DecodedValues;
import dev.penstock.copy.typed.LogicalTypeInfo;
import dev.penstock.copy.typed.TypedCopy;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.jspecify.annotations.Nullable;

/** Decodes a window's values of one Avro field that is a scalar, or a union of one scalar and null. */
final class FlatField implements TypedCopy.Source {
    private static final int NO_BRANCH = -1;

    private final CompiledSchema scalar;
    /** The scalar's index in the field's union, if it has one. */
    private final int branch;

    private final int branches;
    /** The padded text of each symbol of an enum. */
    private final byte[][] symbols;

    private final DecodedValues values;
    private final BitSet nulls = new BitSet();
    private int rows;

    private FlatField(CompiledSchema scalar, int branch, int branches, int maxRows) {
        this.scalar = scalar;
        this.branch = branch;
        this.branches = branches;
        this.symbols = (scalar.type == Schema.Type.ENUM ? scalar.schema.getEnumSymbols() : List.<String>of())
                .stream()
                        .map(symbol -> symbol.getBytes(UTF_8))
                        .map(text -> Arrays.copyOf(text, text.length + SliceBuffer.PADDING))
                        .toArray(byte[][]::new);
        this.values = new DecodedValues(
                switch (scalar.type) {
                    case STRING, ENUM, BYTES, FIXED -> true;
                    default -> false;
                });
        values.reserve(maxRows);
    }

    /** Null if the field can hold anything else. */
    static @Nullable FlatField of(CompiledSchema field, int maxRows) {
        List<CompiledSchema> all = field.type == Schema.Type.UNION ? List.of(field.children) : List.of(field);
        List<CompiledSchema> present =
                all.stream().filter(each -> each.type != Schema.Type.NULL).toList();
        if (present.size() != 1 || present.get(0).logical.kind() == LogicalTypeInfo.Kind.VARIANT) {
            return null;
        }
        int branch = field.type == Schema.Type.UNION ? all.indexOf(present.get(0)) : NO_BRANCH;
        return new FlatField(present.get(0), branch, all.size(), maxRows);
    }

    void clear() {
        rows = 0;
        nulls.clear();
    }

    /** Decodes the next row's value. Throws an unchecked exception or an {@link IOException} if it is corrupt. */
    void decode(BinaryDecoder in, DataBlock block) throws IOException {
        int row = rows++;
        if (branch != NO_BRANCH && Objects.checkIndex(in.readIndex(), branches) != branch) {
            nulls.set(row);
            values.clear(row);
            return;
        }
        switch (scalar.type) {
            case BOOLEAN -> values.numbers[row] = in.readBoolean() ? 1 : 0;
            case INT -> values.numbers[row] = in.readInt();
            case LONG -> values.numbers[row] = in.readLong();
            case FLOAT -> values.numbers[row] = Float.floatToRawIntBits(in.readFloat());
            case DOUBLE -> values.numbers[row] = Double.doubleToRawLongBits(in.readDouble());
            case ENUM -> {
                byte[] symbol = symbols[in.readEnum()];
                values.setBytes(row, symbol, 0, symbol.length - SliceBuffer.PADDING);
            }
            default -> {
                long length = scalar.type == Schema.Type.FIXED ? scalar.schema.getFixedSize() : in.readLong();
                int start = block.positionOf(in);
                Objects.checkFromIndexSize(start, length, block.end());
                in.skipFixed((int) length);
                values.setBytes(row, block.bytes(), start, (int) length);
            }
        }
    }

    @Override
    public LogicalTypeInfo logicalType() {
        return scalar.logical;
    }

    @Override
    public DecodedValues values() {
        return values;
    }

    @Override
    public boolean hasNulls() {
        return !nulls.isEmpty();
    }

    @Override
    public boolean isNull(int row) {
        return nulls.get(row);
    }

    @Override
    public boolean isUtf8() {
        return values.areUtf8(rows);
    }
}
