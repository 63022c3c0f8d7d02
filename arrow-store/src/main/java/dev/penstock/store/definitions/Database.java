package dev.penstock.store.definitions;

public record Database(QualifiedName name, String comment) implements Definition {}
