package dev.penstock.store.definitions;

/** The definition of a database, which holds schemas. */
public record Database(QualifiedName name, String comment) implements Definition {}
