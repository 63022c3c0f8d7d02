package dev.penstock.expressions.names;

import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Persistence;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Database;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Integration;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.NotificationIntegration;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Schema;
import dev.penstock.store.definitions.TemporaryNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Resolves the names in statements to databases, schemas, tables and other objects. */
public final class Names {
    private Names() {}

    /** Completes a name from the namespace. If the session has a temporary object of that name, it means that one. */
    public static QualifiedName qualify(Class<? extends Definition> kind, Name name, Namespace namespace) {
        QualifiedName permanent = complete(kind, name, namespace);
        TemporaryNames temporaries = namespace.temporaries();
        if (!temporaries.hides(kind, permanent)) {
            return permanent;
        }
        if (!temporaries.usable()) {
            throw SqlException.invalid(
                    permanent
                            + " is temporary, so nothing that outlives the session can depend on it. Use a permanent object.",
                    name.position());
        }
        return permanent.inSession(temporaries.session());
    }

    /** The name that a new object gets. A temporary one belongs to the namespace's session. */
    public static QualifiedName ofNew(
            Class<? extends Definition> kind, Statement.Creation create, Namespace namespace) {
        QualifiedName name = complete(kind, create.name(), namespace);
        if (create.persistence() != Persistence.TEMPORARY) {
            return name;
        }
        if (namespace.temporaries().session() == null) {
            throw SqlException.invalid(
                    "A TEMPORARY object needs a session, and setup has none. Leave the word out.",
                    create.name().position());
        }
        return name.inSession(namespace.temporaries().session());
    }

    /** Completes a name from the namespace, as that of a permanent object. */
    public static QualifiedName complete(Class<? extends Definition> kind, Name name, Namespace namespace) {
        int depth = kind == Database.class || kind == Integration.class || kind == NotificationIntegration.class
                ? 1
                : kind == Schema.class ? 2 : 3;
        int missing = depth - name.parts().size();
        if (missing < 0) {
            throw SqlException.invalid(
                    name + " has too many parts for the name of a " + Definition.kindName(kind) + ".", name.position());
        }
        List<String> parts = new ArrayList<>(namespace.schemaName().parts().subList(0, missing));
        parts.addAll(name.parts());
        return new QualifiedName(parts);
    }

    public static <T extends Definition> T resolve(
            Class<T> kind, Name name, Namespace namespace, Definitions definitions) {
        return require(kind, qualify(kind, name, namespace), name.position(), definitions);
    }

    /** The object, or an error that names the outermost part which does not exist. */
    public static <T extends Definition> T require(
            Class<T> kind, QualifiedName name, @Nullable Position position, Definitions definitions) {
        Optional<T> found = definitions.find(kind, name);
        if (found.isPresent()) {
            return found.get();
        }
        requireContainer(name, position, definitions);
        for (Class<? extends Definition> other : Definition.sharingNamesWith(kind)) {
            if (definitions.find(other, name).isPresent()) {
                throw new SqlException(
                        "002203",
                        "42601",
                        name + " is a " + Definition.kindName(other) + ", not a " + Definition.kindName(kind) + ".",
                        position);
            }
        }
        List<String> siblings = definitions.all(kind).stream()
                .map(Definition::name)
                .filter(other -> !other.temporary() && other.parent().equals(name.parent()))
                .map(other -> QualifiedName.of(other.last()).toString())
                .toList();
        String message =
                title(kind) + " '" + name + "' does not exist." + Suggestions.didYouMean(name.last(), siblings);
        throw new SqlException("002003", "42S02", message, position);
    }

    /** Checks that the database or schema which is to hold the name exists. */
    public static void requireContainer(QualifiedName name, @Nullable Position position, Definitions definitions) {
        if (name.parts().size() > 1) {
            Class<? extends Definition> container = name.parts().size() == 2 ? Database.class : Schema.class;
            require(container, name.parent(), position, definitions);
        }
    }

    /** The name of a kind of object, to start a sentence. */
    public static String title(Class<? extends Definition> kind) {
        String name = Definition.kindName(kind);
        return Character.toUpperCase(name.charAt(0)) + name.substring(1);
    }
}
