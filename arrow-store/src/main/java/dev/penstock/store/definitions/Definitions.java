package dev.penstock.store.definitions;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An immutable snapshot of all the definitions in the catalog. */
public sealed class Definitions permits Draft {
    record Key(Class<? extends Definition> kind, QualifiedName name) {
        static Key of(Definition definition) {
            return new Key(definition.getClass(), definition.name());
        }
    }

    final Map<Key, Definition> objects = new LinkedHashMap<>();
    private final long version;
    long nextId;

    Definitions(long version, long nextId, Collection<Definition> definitions) {
        this.version = version;
        this.nextId = nextId;
        definitions.forEach(definition -> objects.put(Key.of(definition), definition));
    }

    /** What a new catalog holds. */
    public static Definitions initial() {
        QualifiedName schema = Namespace.DEFAULT.schemaName();
        return new Definitions(0, 1, List.of(new Database(schema.parent(), ""), new Schema(schema, "")));
    }

    /** A counter that rises with each change of definitions. */
    public long version() {
        return version;
    }

    public <T extends Definition> Optional<T> find(Class<T> kind, QualifiedName name) {
        return Optional.ofNullable(objects.get(new Key(kind, name))).map(kind::cast);
    }

    public <T extends Definition> List<T> all(Class<T> kind) {
        return objects.values().stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    public Draft edit() {
        return new Draft(this);
    }
}
