package dev.penstock.copy.json;

import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Selector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The paths that a load wants from each JSON document, as a tree. Each has a slot, in which {@link DocumentParser}
 * records the position of its value.
 */
final class JsonProjection {
    static final int NO_SLOT = -1;

    /** A path that is wanted, or has wanted paths below it. */
    static final class Node {
        final Map<String, Node> keys = new HashMap<>();
        final Map<Integer, Node> indexes = new HashMap<>();
        /** The slots of this node and its descendants. */
        final List<Integer> slotsWithin = new ArrayList<>();

        int slot = NO_SLOT;
        boolean named;
    }

    final RecordShape shape;
    final Node root = new Node();

    private final Map<String, Integer> caseInsensitiveSlots = new HashMap<>();
    private final int[] slotsOfFields;
    private final int[] fieldsOfSlots;
    private int width;
    private boolean hasNames;

    JsonProjection(RecordShape shape) {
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

    /** The slot of the field that a top-level key matches case-insensitively, or NO_SLOT. */
    int caseInsensitiveSlot(String key) {
        return caseInsensitiveSlots.isEmpty()
                ? NO_SLOT
                : caseInsensitiveSlots.getOrDefault(shape.nameRule().normalize(key), NO_SLOT);
    }

    private int add(Selector selector) {
        if (selector instanceof Selector.Named name) {
            hasNames = true;
            if (!name.caseSensitive()) {
                return caseInsensitiveSlots.computeIfAbsent(shape.nameRule().normalize(name.name()), unused -> width++);
            }
            Node node = add(List.of(new Selector.Key(name.name())));
            node.named = true;
            return node.slot;
        }
        if (selector instanceof Selector.Position position) {
            // $1 is the whole document. Any other position gets a slot that is never filled, and so is NULL.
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
