package dev.penstock.copy.parquet;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/** Turns the footer's flat list of schema elements into a tree. */
final class SchemaReader {
    private static final int INT96_BYTES = 12;

    /** Where an element stands, with the levels of the groups around it. */
    private record Position(String path, int depth, int definition, int repetition, boolean inVariant) {}

    private final Deque<SchemaElement> elements;
    private final ParquetOptions options;
    private int leafCount;

    private SchemaReader(List<SchemaElement> elements, ParquetOptions options) {
        this.elements = new ArrayDeque<>(elements);
        this.options = options;
    }

    static Node.Struct read(List<SchemaElement> elements, ParquetOptions options) {
        SchemaReader reader = new SchemaReader(elements, options);
        Node.Struct root = reader.struct(reader.next(), new Position("", 0, 0, 0, false));
        Unreadable.check(reader.elements.isEmpty(), "its schema has columns that belong nowhere");
        return root;
    }

    private SchemaElement next() {
        Unreadable.check(!elements.isEmpty(), "its schema ends too soon");
        return elements.removeFirst();
    }

    /** A repeated field that no LIST or MAP stands over is a list of itself. */
    private Node field(SchemaElement element, Position parent) {
        Position position = enter(element, parent);
        Node node = content(element, position);
        return isRepeated(element)
                ? new Node.Repeated(null, node, parent.definition(), position.repetition(), node.leaves())
                : node;
    }

    private Position enter(SchemaElement element, Position parent) {
        if (parent.depth() >= options.maxNesting()) {
            throw Unreadable.unsupported("nesting deeper than " + options.maxNesting(), "Flatten its schema.");
        }
        Unreadable.check(element.isSetRepetition_type(), "a column does not say whether it is required");
        return new Position(
                parent.depth() == 0 ? element.getName() : parent.path() + "." + element.getName(),
                parent.depth() + 1,
                parent.definition() + (element.getRepetition_type() == FieldRepetitionType.REQUIRED ? 0 : 1),
                parent.repetition() + (isRepeated(element) ? 1 : 0),
                parent.inVariant()
                        || (element.isSetLogicalType()
                                && element.getLogicalType().isSetVARIANT()));
    }

    private Node content(SchemaElement element, Position position) {
        if (element.getNum_children() <= 0) {
            return leaf(element, position);
        }
        boolean wrapsRepeated =
                element.getNum_children() == 1 && !elements.isEmpty() && isRepeated(elements.getFirst());
        return wrapsRepeated && (isList(element) || isMap(element))
                ? collection(element, position)
                : struct(element, position);
    }

    private Node.Leaf leaf(SchemaElement element, Position position) {
        Unreadable.check(element.isSetType(), "column " + position.path() + " has no type");
        return new Node.Leaf(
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
                position.inVariant() ? Meaning.of(Meaning.Kind.VARIANT) : Meaning.of(element, options.binaryAsText()),
                position.definition(),
                position.repetition());
    }

    private Node.Struct struct(SchemaElement group, Position position) {
        List<Node.Member> members = new ArrayList<>();
        List<Node.Leaf> leaves = new ArrayList<>();
        for (int i = 0; i < group.getNum_children(); i++) {
            SchemaElement child = next();
            Node node = field(child, position);
            members.add(new Node.Member(child.getName(), node));
            leaves.addAll(node.leaves());
        }
        return new Node.Struct(members, position.definition(), leaves);
    }

    private Node collection(SchemaElement group, Position position) {
        SchemaElement repeated = next();
        Position inner = enter(repeated, position);
        Node key = null;
        Node item;
        if (isMap(group) && repeated.getNum_children() == 2) {
            key = field(next(), inner);
            item = field(next(), inner);
        } else {
            item = isItsOwnItem(repeated, group) ? content(repeated, inner) : field(next(), inner);
        }
        List<Node.Leaf> leaves = new ArrayList<>(key == null ? List.of() : key.leaves());
        leaves.addAll(item.leaves());
        return new Node.Repeated(key, item, position.definition(), inner.repetition(), leaves);
    }

    /** The older forms of a list have two levels, where the present one has a third around each item. */
    private boolean isItsOwnItem(SchemaElement repeated, SchemaElement list) {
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
