package dev.penstock.copy.parquet;

import dev.penstock.copy.format.NameMatches;
import dev.penstock.copy.format.NameRule;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Selector;
import dev.penstock.copy.typed.LogicalTypeInfo;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Maps the fields that a load wants to the nodes of one Parquet file's schema, and finds the columns to read. */
final class ParquetProjection {
    /**
     * The source of one field.
     *
     * @param node null if the file has no such column
     * @param rest the steps that go on into a list, a map or a JSON value, where the schema cannot follow them
     */
    record FieldSource(RecordShape.Field field, @Nullable SchemaNode node, List<Selector.Step> rest) {}

    private final SchemaNode.Struct root;
    private final NameRule nameRule;
    private final List<FieldSource> fieldSources = new ArrayList<>();
    private final Set<String> matchedNames = new HashSet<>();
    private final NameMatches names = new NameMatches();
    private final List<SchemaNode.Leaf> leaves;
    private final SchemaNode.Struct prunedSchema;

    ParquetProjection(SchemaNode.Struct root, RecordShape shape) {
        this.root = root;
        this.nameRule = shape.nameRule();
        for (RecordShape.Field field : shape.fields()) {
            fieldSources.add(
                    field.selector() instanceof Selector.Named named
                            ? new FieldSource(field, columnNamed(named), List.of())
                            : follow(field, ((Selector.Path) field.selector()).steps()));
        }
        root.fields().stream()
                .map(SchemaNode.Field::name)
                .filter(name -> !matchedNames.contains(name))
                .forEach(names::addOther);
        leaves = fieldSources.stream()
                .map(FieldSource::node)
                .filter(Objects::nonNull)
                .flatMap(node -> node.leaves().stream())
                .distinct()
                .toList();
        leaves.forEach(ParquetProjection::refuseUnsupported);
        prunedSchema = prune(root, new HashSet<>(leaves));
    }

    SchemaNode.Struct root() {
        return root;
    }

    List<FieldSource> fieldSources() {
        return fieldSources;
    }

    /** The stored columns that must be read. */
    List<SchemaNode.Leaf> leaves() {
        return leaves;
    }

    /** The schema without the columns that are not read. */
    SchemaNode.Struct prunedSchema() {
        return prunedSchema;
    }

    NameMatches names() {
        return names;
    }

    private FieldSource follow(RecordShape.Field field, List<Selector.Step> steps) {
        SchemaNode node = root;
        int taken = 0;
        for (; taken < steps.size() && node instanceof SchemaNode.Struct struct; taken++) {
            node = steps.get(taken) instanceof Selector.Key key ? child(struct, key.name()) : null;
        }
        return new FieldSource(field, node, steps.subList(taken, steps.size()));
    }

    private @Nullable SchemaNode columnNamed(Selector.Named wanted) {
        String name = wanted.caseSensitive() ? wanted.name() : matchingColumnName(wanted.name());
        SchemaNode column = child(root, name);
        if (column != null) {
            matchedNames.add(name);
            names.addMatch(fieldSources.size());
        }
        return column;
    }

    private String matchingColumnName(String name) {
        String comparable = nameRule.normalize(name);
        List<String> alike = root.fields().stream()
                .map(SchemaNode.Field::name)
                .filter(column -> nameRule.normalize(column).equals(comparable))
                .toList();
        if (alike.size() > 1) {
            throw new ParquetReadException("The file's columns " + String.join(" and ", alike) + " both match " + name
                    + ". Use MATCH_BY_COLUMN_NAME = CASE_SENSITIVE, or pick one in a SELECT.");
        }
        return alike.isEmpty() ? name : alike.get(0);
    }

    private static @Nullable SchemaNode child(SchemaNode.Struct struct, String name) {
        return struct.fields().stream()
                .filter(child -> child.name().equals(name))
                .map(SchemaNode.Field::node)
                .findFirst()
                .orElse(null);
    }

    /** Removes unread fields from structs. A list or a map is read whole or not at all. */
    private static SchemaNode.Struct prune(SchemaNode.Struct struct, Set<SchemaNode.Leaf> kept) {
        List<SchemaNode.Field> fields = struct.fields().stream()
                .filter(child -> child.node().leaves().stream().anyMatch(kept::contains))
                .map(child -> child.node() instanceof SchemaNode.Struct inner
                        ? new SchemaNode.Field(child.name(), prune(inner, kept))
                        : child)
                .toList();
        return new SchemaNode.Struct(
                fields,
                struct.definitionLevel(),
                struct.leaves().stream().filter(kept::contains).toList());
    }

    private static void refuseUnsupported(SchemaNode.Leaf leaf) {
        LogicalTypeInfo.Kind kind = leaf.logicalType().kind();
        if (kind == LogicalTypeInfo.Kind.INTERVAL || kind == LogicalTypeInfo.Kind.VARIANT) {
            throw ParquetReadException.unsupported(
                    "the type " + kind + " in column " + leaf.path(),
                    "Leave the column out, or write it as a string or as JSON.");
        }
    }
}
