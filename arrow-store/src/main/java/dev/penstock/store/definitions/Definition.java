package dev.penstock.store.definitions;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;

/** A named object of the catalog. It is stored as JSON, so the names of its components are part of the format. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Database.class, name = "database"),
    @JsonSubTypes.Type(value = Schema.class, name = "schema"),
    @JsonSubTypes.Type(value = Table.class, name = "table"),
    @JsonSubTypes.Type(value = Stream.class, name = "stream"),
    @JsonSubTypes.Type(value = Stage.class, name = "stage"),
    @JsonSubTypes.Type(value = FileFormat.class, name = "file format"),
    @JsonSubTypes.Type(value = View.class, name = "view"),
    @JsonSubTypes.Type(value = Sequence.class, name = "sequence"),
    @JsonSubTypes.Type(value = ConfigTables.class, name = "config tables"),
    @JsonSubTypes.Type(value = Pipe.class, name = "pipe"),
    @JsonSubTypes.Type(value = Task.class, name = "task"),
    @JsonSubTypes.Type(value = Integration.class, name = "integration"),
    @JsonSubTypes.Type(value = NotificationIntegration.class, name = "notification integration")
})
public sealed interface Definition
        permits Database,
                Schema,
                Table,
                Stream,
                Stage,
                FileFormat,
                View,
                Sequence,
                ConfigTables,
                Pipe,
                Task,
                Integration,
                NotificationIntegration {
    QualifiedName name();

    /** The kinds whose objects cannot have the same name as one of this kind, itself included. */
    static List<Class<? extends Definition>> sharingNamesWith(Class<? extends Definition> kind) {
        List<Class<? extends Definition>> relations = List.of(Table.class, View.class, Stream.class);
        return relations.contains(kind) ? relations : List.of(kind);
    }

    /** What users call this kind of object, in lower case. */
    static String kindName(Class<? extends Definition> kind) {
        for (JsonSubTypes.Type type :
                Definition.class.getAnnotation(JsonSubTypes.class).value()) {
            if (type.value() == kind) {
                return type.name();
            }
        }
        throw new IllegalArgumentException(kind + " is no kind of definition");
    }
}
