package dev.penstock.store.definitions;

public record Schema(QualifiedName name, String comment) implements Definition {}
