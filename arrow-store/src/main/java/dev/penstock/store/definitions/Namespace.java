package dev.penstock.store.definitions;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.Objects;

/**
 * The database and schema in which short names are looked up.
 *
 * @param temporaries the session's temporary objects, which are never stored with a namespace
 */
public record Namespace(
        String database, String schema, @JsonIgnore TemporaryNames temporaries) {
    public static final String PUBLIC = "PUBLIC";
    public static final Namespace DEFAULT = new Namespace("MAIN", PUBLIC);

    public Namespace {
        temporaries = Objects.requireNonNullElse(temporaries, TemporaryNames.NONE);
    }

    public Namespace(String database, String schema) {
        this(database, schema, TemporaryNames.NONE);
    }

    public Namespace with(TemporaryNames names) {
        return new Namespace(database, schema, names);
    }

    /** The namespace for defining what outlives the session. In it, naming a temporary object is an error. */
    public Namespace permanent() {
        return temporaries.session() == null
                ? this
                : with(new TemporaryNames(temporaries.session(), temporaries.entries(), false));
    }

    /** The namespace of a view's query: the view's own schema, with temporary objects only if the view is one. */
    public Namespace inside(QualifiedName view) {
        return new Namespace(
                view.parts().get(0), view.parts().get(1), view.temporary() ? temporaries : TemporaryNames.NONE);
    }

    /** Whether the object is permanent, or one of this session's temporary ones. */
    public boolean sees(QualifiedName name) {
        return name.session() == null || name.session().equals(temporaries.session());
    }

    public QualifiedName schemaName() {
        return QualifiedName.of(database, schema);
    }
}
