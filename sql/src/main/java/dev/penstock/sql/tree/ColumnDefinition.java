package dev.penstock.sql.tree;

/** A column of CREATE TABLE. */
public record ColumnDefinition(String name, TypeName type, boolean nullable, Position position) {}
