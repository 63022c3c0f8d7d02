package dev.penstock.store.definitions;

/** A named way to read files: its options, as SQL. */
public record FileFormat(QualifiedName name, String options, String comment) implements Definition {}
