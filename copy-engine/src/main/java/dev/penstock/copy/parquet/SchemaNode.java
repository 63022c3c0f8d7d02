package dev.penstock.copy.parquet;

import dev.penstock.copy.typed.LogicalTypeInfo;
import dev.penstock.copy.typed.TypedFiles;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** A node of a Parquet schema, with the several encodings of lists and maps normalized to one. */
sealed interface SchemaNode {
    /** The lowest definition level at which this node is not null. */
    int definitionLevel();

    /** The leaf columns under this node, in order. Only the root can have none. */
    List<Leaf> leaves();

    /**
     * A primitive column.
     *
     * @param index its index among the column chunks of a row group
     * @param width the bytes of a value of fixed length
     */
    record Leaf(
            int index,
            String path,
            Type physical,
            int width,
            LogicalTypeInfo logicalType,
            int definitionLevel,
            int maxRepetition)
            implements SchemaNode {
        @Override
        public List<Leaf> leaves() {
            return List.of(this);
        }

        boolean holdsBytes() {
            return physical == Type.BYTE_ARRAY || physical == Type.FIXED_LEN_BYTE_ARRAY || physical == Type.INT96;
        }
    }

    record Field(String name, SchemaNode node) {}

    record Struct(List<Field> fields, int definitionLevel, List<Leaf> leaves) implements SchemaNode {}

    /**
     * A list, or with a key, a map. It is empty at its own definition level, and has items above that.
     *
     * @param repetition the repetition level of every item after the first
     */
    record Repeated(@Nullable SchemaNode key, SchemaNode item, int definitionLevel, int repetition, List<Leaf> leaves)
            implements SchemaNode {}

    default ColumnType columnType() {
        if (this instanceof Leaf leaf) {
            return leaf.logicalType().columnType();
        }
        return this instanceof Repeated list && list.key() == null ? TypedFiles.ARRAY : TypedFiles.OBJECT;
    }
}
