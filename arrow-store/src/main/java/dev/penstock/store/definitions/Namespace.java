package dev.penstock.store.definitions;

/** The database and schema in which short names are looked up. */
public record Namespace(String database, String schema) {
    public static final String PUBLIC = "PUBLIC";
    public static final Namespace DEFAULT = new Namespace("MAIN", PUBLIC);

    public QualifiedName schemaName() {
        return QualifiedName.of(database, schema);
    }
}
