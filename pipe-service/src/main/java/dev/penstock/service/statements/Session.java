package dev.penstock.service.statements;

import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.QualifiedName;
import java.util.List;

/** What carries over from one statement to the next. For one thread at a time. */
public final class Session {
    private Namespace namespace;

    public Session(Namespace namespace) {
        this.namespace = namespace;
    }

    public Namespace namespace() {
        return namespace;
    }

    /** Makes a database, with its PUBLIC schema, or a schema the current one. */
    void use(QualifiedName container) {
        List<String> parts = container.parts();
        namespace = new Namespace(parts.get(0), parts.size() > 1 ? parts.get(1) : Namespace.PUBLIC);
    }
}
