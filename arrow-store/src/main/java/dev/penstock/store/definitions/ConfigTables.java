package dev.penstock.store.definitions;

import java.util.List;

/**
 * The tables and columns that the config declares, by name. SQL may not rename or change them, since the next start
 * would undo that. The catalog holds one such record, or none if no table is declared.
 */
public record ConfigTables(QualifiedName name, List<ConfigTables.Declared> tables) implements Definition {
    private static final QualifiedName NAME = QualifiedName.of("CONFIG");

    /** A table that is declared with IF NOT EXISTS has no columns here, because the config never changes it. */
    public record Declared(QualifiedName table, List<String> columns) {}

    public static ConfigTables of(Definitions definitions) {
        return definitions.find(ConfigTables.class, NAME).orElse(new ConfigTables(NAME, List.of()));
    }

    public static void put(Draft draft, List<Declared> tables) {
        ConfigTables declared = new ConfigTables(NAME, List.copyOf(tables));
        if (tables.isEmpty()) {
            draft.remove(declared);
        } else {
            draft.put(declared);
        }
    }

    public boolean declares(QualifiedName table) {
        return tables.stream().anyMatch(declared -> declared.table().equals(table));
    }

    public boolean declares(QualifiedName table, String column) {
        return tables.stream()
                .anyMatch(declared ->
                        declared.table().equals(table) && declared.columns().contains(column));
    }
}
