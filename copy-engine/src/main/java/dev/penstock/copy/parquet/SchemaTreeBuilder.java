package dev.penstock.copy.parquet;

import dev.penstock.copy.typed.LogicalTypeInfo;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/** Builds a tree of {@link SchemaNode}s from the flat list of schema elements in a Parquet footer. */
final class SchemaTreeBuilder {
    private static final int INT96_BYTES = 12;

    /** An element's path and depth, with its definition and repetition levels. */
    private record Position(String path, int depth, int definition, int repetition, boolean inVariant) {}

    private final Deque<SchemaElement> elements;
    private final ParquetOptions options;
    private int leafCount;

    private SchemaTreeBuilder(List<SchemaElement> elements, ParquetOptions options) {
        this.elements = new ArrayDeque<>(elements);
        this.options = options;
    }

    static SchemaNode.Struct read(List<SchemaElement> elements, ParquetOptions options) {
        SchemaTreeBuilder reader = new SchemaTreeBuilder(elements, options);
        SchemaNode.Struct root = reader.struct(reader.next(), new Position("", 0, 0, 0, false));
        ParquetReadException.check(reader.elements.isEmpty(), "its schema has columns that belong nowhere");
        return root;
    }

    private SchemaElement next() {
        ParquetReadException.check(!elements.isEmpty(), "its schema ends too soon");
        return elements.removeFirst();
    }

    /** Builds a field's node. A repeated field outside any LIST or MAP annotation becomes a list of its type. */
    private SchemaNode field(SchemaElement element, Position parent) {
        Position position = enter(element, parent);
        SchemaNode node = content(element, position);
        return isRepeated(element)
                ? new SchemaNode.Repeated(null, node, parent.definition(), position.repetition(), node.leaves())
                : node;
    }

    private Position enter(SchemaElement element, Position parent) {
        if (parent.depth() >= options.maxNesting()) {
            throw ParquetReadException.unsupported(
                    "nesting deeper than " + options.maxNesting(), "Flatten its schema.");
        }
        ParquetReadException.check(element.isSetRepetition_type(), "a column does not say whether it is required");
        return new Position(
                parent.depth() == 0 ? element.getName() : parent.path() + "." + element.getName(),
                parent.depth() + 1,
                parent.definition() + (element.getRepetition_type() == FieldRepetitionType.REQUIRED ? 0 : 1),
                parent.repetition() + (isRepeated(element) ? 1 : 0),
                parent.inVariant()
                        || (element.isSetLogicalType()
                                && element.getLogicalType().isSetVARIANT()));
    }

    private SchemaNode content(SchemaElement element, Position position) {
        if (element.getNum_children() <= 0) {
            return leaf(element, position);
        }
        boolean wrapsRepeated =
                element.getNum_children() == 1 && !elements.isEmpty() && isRepeated(elements.getFirst());
        return wrapsRepeated && (isList(element) || isMap(element))
                ? collection(element, position)
                : struct(element, position);
    }

    private SchemaNode.Leaf leaf(SchemaElement element, Position position) {
        ParquetReadException.check(element.isSetType(), "column " + position.path() + " has no type");
        return new SchemaNode.Leaf(
                leafCount++,
                position.path(),
                element.getType(),
                switch (element.getType()) {
                    case INT32, FLOAT -> Integer.BYTES;
                    case INT64, DOUBLE -> Long.BYTES;
                    case INT96 -> INT96_BYTES;
                    case FIXED_LEN_BYTE_ARRAY -> element.getType_length();
                    case BOOLEAN, BYTE_ARRAY -> 0;
                },
                position.inVariant()
                        ? LogicalTypeInfo.of(LogicalTypeInfo.Kind.VARIANT)
                        : ParquetTypes.of(element, options.binaryAsText()),
                position.definition(),
                position.repetition());
    }

    private SchemaNode.Struct struct(SchemaElement group, Position position) {
        List<SchemaNode.Field> fields = new ArrayList<>();
        List<SchemaNode.Leaf> leaves = new ArrayList<>();
        for (int i = 0; i < group.getNum_children(); i++) {
            SchemaElement child = next();
            SchemaNode node = field(child, position);
            fields.add(new SchemaNode.Field(child.getName(), node));
            leaves.addAll(node.leaves());
        }
        return new SchemaNode.Struct(fields, position.definition(), leaves);
    }

    private SchemaNode collection(SchemaElement group, Position position) {
        SchemaElement repeated = next();
        Position inner = enter(repeated, position);
        SchemaNode key = null;
        SchemaNode item;
        if (isMap(group) && repeated.getNum_children() == 2) {
            key = field(next(), inner);
            item = field(next(), inner);
        } else {
            item = isLegacyTwoLevelList(repeated, group) ? content(repeated, inner) : field(next(), inner);
        }
        List<SchemaNode.Leaf> leaves = new ArrayList<>(key == null ? List.of() : key.leaves());
        leaves.addAll(item.leaves());
        return new SchemaNode.Repeated(key, item, position.definition(), inner.repetition(), leaves);
    }

    /** Parquet's backward-compatibility rules: whether the repeated element is itself the list's item. */
    private boolean isLegacyTwoLevelList(SchemaElement repeated, SchemaElement list) {
        return repeated.getNum_children() != 1
                || (!elements.isEmpty() && isRepeated(elements.getFirst()))
                || repeated.getName().equals("array")
                || repeated.getName().equals(list.getName() + "_tuple");
    }

    private static boolean isRepeated(SchemaElement element) {
        return element.getRepetition_type() == FieldRepetitionType.REPEATED;
    }

    private static boolean isList(SchemaElement group) {
        return group.getConverted_type() == ConvertedType.LIST
                || (group.isSetLogicalType() && group.getLogicalType().isSetLIST());
    }

    private static boolean isMap(SchemaElement group) {
        return group.getConverted_type() == ConvertedType.MAP
                || group.getConverted_type() == ConvertedType.MAP_KEY_VALUE
                || (group.isSetLogicalType() && group.getLogicalType().isSetMAP());
    }
}
