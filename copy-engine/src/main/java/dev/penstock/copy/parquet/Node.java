package dev.penstock.copy.parquet;

import dev.penstock.copy.typed.TypedFiles;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** A part of a file's schema, with Parquet's several ways to write a list or a map reduced to one. */
sealed interface Node {
    /** The least definition level at which this is not null. */
    int definedAt();

    /** The stored columns that make it up, in order; at least one, unless it is the root. */
    List<Leaf> leaves();

    /**
     * A stored column.
     *
     * @param index among the chunks of a row group
     * @param width the bytes of a value of fixed length
     */
    record Leaf(int index, String path, Type physical, int width, Meaning meaning, int definedAt, int maxRepetition)
            implements Node {
        @Override
        public List<Leaf> leaves() {
            return List.of(this);
        }

        boolean holdsBytes() {
            return physical == Type.BYTE_ARRAY || physical == Type.FIXED_LEN_BYTE_ARRAY || physical == Type.INT96;
        }
    }

    record Member(String name, Node node) {}

    record Struct(List<Member> members, int definedAt, List<Leaf> leaves) implements Node {}

    /**
     * A list, or with a key, a map. It is empty at its own definition level, and has items above that.
     *
     * @param repetition the level that marks each item but the first
     */
    record Repeated(@Nullable Node key, Node item, int definedAt, int repetition, List<Leaf> leaves) implements Node {}

    default ColumnType columnType() {
        if (this instanceof Leaf leaf) {
            return leaf.meaning().columnType();
        }
        return this instanceof Repeated list && list.key() == null ? TypedFiles.ARRAY : TypedFiles.OBJECT;
    }
}
