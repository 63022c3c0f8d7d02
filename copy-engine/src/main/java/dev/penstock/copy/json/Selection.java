package dev.penstock.copy.json;

import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Selector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The parts of a document that a load wants, as a tree. Each has a slot, in which the parser notes where it is. */
final class Selection {
    static final int NO_SLOT = -1;

    /** A place in a document that is wanted, or has wanted places below it. */
    static final class Node {
        final Map<String, Node> keys = new HashMap<>();
        final Map<Integer, Node> indexes = new HashMap<>();
        /** Its own slot and all below it. */
        final List<Integer> slotsWithin = new ArrayList<>();

        int slot = NO_SLOT;
        boolean named;
    }

    final RecordShape shape;
    final Node root = new Node();

    private final Map<String, Integer> slotsOfAnyCase = new HashMap<>();
    private final int[] slotsOfFields;
    private final int[] fieldsOfSlots;
    private int width;
    private boolean hasNames;

    Selection(RecordShape shape) {
        this.shape = shape;
        this.slotsOfFields = new int[shape.fields().size()];
        this.fieldsOfSlots = new int[slotsOfFields.length];
        for (int field = 0; field < slotsOfFields.length; field++) {
            slotsOfFields[field] = add(shape.fields().get(field).selector());
            fieldsOfSlots[slotsOfFields[field]] = field;
        }
    }

    /** How many slots a record has. */
    int width() {
        return width;
    }

    int slotOf(int field) {
        return slotsOfFields[field];
    }

    int fieldOf(int slot) {
        return fieldsOfSlots[slot];
    }

    boolean hasNames() {
        return hasNames;
    }

    /** The slot of the name that a top-level key matches without regard to case. */
    int slotOfAnyCase(String key) {
        return slotsOfAnyCase.isEmpty()
                ? NO_SLOT
                : slotsOfAnyCase.getOrDefault(shape.nameRule().normalize(key), NO_SLOT);
    }

    private int add(Selector selector) {
        if (selector instanceof Selector.Named name) {
            hasNames = true;
            if (!name.caseSensitive()) {
                return slotsOfAnyCase.computeIfAbsent(shape.nameRule().normalize(name.name()), unused -> width++);
            }
            Node node = add(List.of(new Selector.Key(name.name())));
            node.named = true;
            return node.slot;
        }
        if (selector instanceof Selector.Position position) {
            // A document is a record of one field, so the slot of any other stays empty.
            return position.index() == 0 ? add(List.of()).slot : width++;
        }
        return add(((Selector.Path) selector).steps()).slot;
    }

    private Node add(List<Selector.Step> steps) {
        List<Node> above = new ArrayList<>();
        Node node = root;
        for (Selector.Step step : steps) {
            node = step instanceof Selector.Key key
                    ? node.keys.computeIfAbsent(key.name(), unused -> new Node())
                    : node.indexes.computeIfAbsent(((Selector.Index) step).index(), unused -> new Node());
            above.add(node);
        }
        if (node.slot == NO_SLOT) {
            int slot = width++;
            node.slot = slot;
            above.forEach(each -> each.slotsWithin.add(slot));
        }
        return node;
    }
}
