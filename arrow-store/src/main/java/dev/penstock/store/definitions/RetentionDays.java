package dev.penstock.store.definitions;

/** The DATA_RETENTION_TIME_IN_DAYS that a database or schema passes on to what is created in it. */
public final class RetentionDays {
    public static final int DEFAULT = 1;
    public static final int MAX = 90;

    private RetentionDays() {}

    /** That of the schema with this name, or failing that of the database, or failing that the default. */
    public static int of(QualifiedName container, Definitions definitions) {
        return definitions
                .find(Schema.class, container)
                .map(Schema::retentionDays)
                .or(() -> definitions
                        .find(Database.class, QualifiedName.of(container.parts().get(0)))
                        .map(Database::retentionDays))
                .orElse(DEFAULT);
    }
}
