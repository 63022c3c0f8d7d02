package dev.penstock.service.statements.objects;

import dev.penstock.expressions.names.Names;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.ObjectKind;
import dev.penstock.store.definitions.Database;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.FileFormat;
import dev.penstock.store.definitions.Integration;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.NotificationIntegration;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Schema;
import dev.penstock.store.definitions.Sequence;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.definitions.Stream;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.Task;
import dev.penstock.store.definitions.View;

/** Maps the kind of object that a statement names to the class of its definition. */
public final class DefinitionKinds {
    private DefinitionKinds() {}

    /** A plain INTEGRATION is a notification integration if one has the name, and otherwise a storage integration. */
    public static Class<? extends Definition> of(ObjectKind kind, Name name, Definitions definitions) {
        return switch (kind) {
            case DATABASE -> Database.class;
            case SCHEMA -> Schema.class;
            case TABLE -> Table.class;
            case STREAM -> Stream.class;
            case STAGE -> Stage.class;
            case FILE_FORMAT -> FileFormat.class;
            case VIEW -> View.class;
            case SEQUENCE -> Sequence.class;
            case PIPE -> Pipe.class;
            case TASK -> Task.class;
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

    /** The same, but TABLE also stands for a view, as it does in DESCRIBE, SHOW COLUMNS, COMMENT and GET_DDL. */
    public static Class<? extends Definition> orView(
            ObjectKind kind, Name name, Namespace namespace, Definitions definitions) {
        return kind == ObjectKind.TABLE
                        && definitions
                                .find(View.class, Names.qualify(View.class, name, namespace))
                                .isPresent()
                ? View.class
                : of(kind, name, definitions);
    }
}
