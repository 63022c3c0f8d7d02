package dev.penstock.store.definitions;

/** The definition of a schema, which holds tables, stages, file formats and pipes. */
public record Schema(QualifiedName name, String comment) implements Definition {}
