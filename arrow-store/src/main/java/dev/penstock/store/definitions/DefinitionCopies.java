package dev.penstock.store.definitions;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Copies a definition of any kind with one component changed, by way of its stored JSON. */
public final class DefinitionCopies {
    private static final ObjectMapper JSON = new ObjectMapper();

    private DefinitionCopies() {}

    public static Definition withName(Definition definition, QualifiedName name) {
        return with(definition, "name", name);
    }

    public static Definition withComment(Definition definition, String comment) {
        return with(definition, "comment", comment);
    }

    private static Definition with(Definition definition, String component, Object value) {
        ObjectNode tree = JSON.valueToTree(definition);
        tree.set(component, JSON.valueToTree(value));
        return JSON.convertValue(tree, Definition.class);
    }
}
