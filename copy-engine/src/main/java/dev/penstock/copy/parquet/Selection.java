package dev.penstock.copy.parquet;

import dev.penstock.copy.format.NameMatches;
import dev.penstock.copy.format.NameRule;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Selector;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where in one file's schema the fields of a load are. */
final class Selection {
    /**
     * The source of one field.
     *
     * @param node null if the file has no such column
     * @param rest the steps that go on into a list, a map or a JSON value, where the schema cannot follow them
     */
    record Pick(RecordShape.Field field, @Nullable Node node, List<Selector.Step> rest) {}

    private final Node.Struct root;
    private final NameRule nameRule;
    private final List<Pick> picks = new ArrayList<>();
    private final Set<String> matchedNames = new HashSet<>();
    private final NameMatches names = new NameMatches();
    private final List<Node.Leaf> leaves;
    private final Node.Struct partRead;

    Selection(Node.Struct root, RecordShape shape) {
        this.root = root;
        this.nameRule = shape.nameRule();
        for (RecordShape.Field field : shape.fields()) {
            picks.add(
                    field.selector() instanceof Selector.Named named
                            ? new Pick(field, columnNamed(named), List.of())
                            : follow(field, ((Selector.Path) field.selector()).steps()));
        }
        root.members().stream()
                .map(Node.Member::name)
                .filter(name -> !matchedNames.contains(name))
                .forEach(names::addOther);
        leaves = picks.stream()
                .map(Pick::node)
                .filter(Objects::nonNull)
                .flatMap(node -> node.leaves().stream())
                .distinct()
                .toList();
        leaves.forEach(Selection::refuseUnsupported);
        partRead = prune(root, new HashSet<>(leaves));
    }

    Node.Struct root() {
        return root;
    }

    List<Pick> picks() {
        return picks;
    }

    /** The stored columns that must be read. */
    List<Node.Leaf> leaves() {
        return leaves;
    }

    /** The schema less the columns that are not read. */
    Node.Struct partRead() {
        return partRead;
    }

    NameMatches names() {
        return names;
    }

    private Pick follow(RecordShape.Field field, List<Selector.Step> steps) {
        Node node = root;
        int taken = 0;
        for (; taken < steps.size() && node instanceof Node.Struct struct; taken++) {
            node = steps.get(taken) instanceof Selector.Key key ? member(struct, key.name()) : null;
        }
        return new Pick(field, node, steps.subList(taken, steps.size()));
    }

    private @Nullable Node columnNamed(Selector.Named wanted) {
        String name = wanted.caseSensitive() ? wanted.name() : spellingOf(wanted.name());
        Node column = member(root, name);
        if (column != null) {
            matchedNames.add(name);
            names.addMatch(picks.size());
        }
        return column;
    }

    private String spellingOf(String name) {
        String comparable = nameRule.normalize(name);
        List<String> alike = root.members().stream()
                .map(Node.Member::name)
                .filter(column -> nameRule.normalize(column).equals(comparable))
                .toList();
        if (alike.size() > 1) {
            throw new Unreadable("The file's columns " + String.join(" and ", alike) + " both match " + name
                    + ". Use MATCH_BY_COLUMN_NAME = CASE_SENSITIVE, or pick one in a SELECT.");
        }
        return alike.isEmpty() ? name : alike.get(0);
    }

    private static @Nullable Node member(Node.Struct struct, String name) {
        return struct.members().stream()
                .filter(member -> member.name().equals(name))
                .map(Node.Member::node)
                .findFirst()
                .orElse(null);
    }

    /** A list or a map is read whole or not at all, so only structs lose members. */
    private static Node.Struct prune(Node.Struct struct, Set<Node.Leaf> kept) {
        List<Node.Member> members = struct.members().stream()
                .filter(member -> member.node().leaves().stream().anyMatch(kept::contains))
                .map(member -> member.node() instanceof Node.Struct inner
                        ? new Node.Member(member.name(), prune(inner, kept))
                        : member)
                .toList();
        return new Node.Struct(
                members,
                struct.definedAt(),
                struct.leaves().stream().filter(kept::contains).toList());
    }

    private static void refuseUnsupported(Node.Leaf leaf) {
        Meaning.Kind kind = leaf.meaning().kind();
        if (kind == Meaning.Kind.INTERVAL || kind == Meaning.Kind.VARIANT) {
            throw Unreadable.unsupported(
                    "the type " + kind + " in column " + leaf.path(),
                    "Leave the column out, or write it as a string or as JSON.");
        }
    }
}
