package dev.penstock.service.statements.objects;

import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.ObjectKind;
import dev.penstock.store.definitions.Database;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.FileFormat;
import dev.penstock.store.definitions.Integration;
import dev.penstock.store.definitions.NotificationIntegration;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Schema;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.definitions.Table;

/** Which definitions each kind of object in a statement stands for. */
final class Kinds {
    private Kinds() {}

    /** A plain INTEGRATION is of whichever kind has the name. */
    static Class<? extends Definition> of(ObjectKind kind, Name name, Definitions definitions) {
        return switch (kind) {
            case DATABASE -> Database.class;
            case SCHEMA -> Schema.class;
            case TABLE -> Table.class;
            case STAGE -> Stage.class;
            case FILE_FORMAT -> FileFormat.class;
            case PIPE -> Pipe.class;
            case STORAGE_INTEGRATION -> Integration.class;
            case NOTIFICATION_INTEGRATION -> NotificationIntegration.class;
            case INTEGRATION ->
                definitions
                                .find(NotificationIntegration.class, new QualifiedName(name.parts()))
                                .isPresent()
                        ? NotificationIntegration.class
                        : Integration.class;
        };
    }
}
