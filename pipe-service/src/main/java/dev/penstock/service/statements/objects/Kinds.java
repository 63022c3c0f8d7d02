package dev.penstock.service.statements.objects;

import dev.penstock.sql.tree.ObjectKind;
import dev.penstock.store.definitions.Database;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.FileFormat;
import dev.penstock.store.definitions.Integration;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.Schema;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.definitions.Table;

/** Which definitions each kind of object in a statement stands for. */
final class Kinds {
    private Kinds() {}

    static Class<? extends Definition> of(ObjectKind kind) {
        return switch (kind) {
            case DATABASE -> Database.class;
            case SCHEMA -> Schema.class;
            case TABLE -> Table.class;
            case STAGE -> Stage.class;
            case FILE_FORMAT -> FileFormat.class;
            case PIPE -> Pipe.class;
            case INTEGRATION -> Integration.class;
        };
    }
}
