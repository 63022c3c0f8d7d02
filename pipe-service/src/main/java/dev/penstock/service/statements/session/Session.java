package dev.penstock.service.statements.session;

import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.QualifiedName;
import java.util.ArrayList;
import java.util.List;

/** What carries over from one statement to the next. For one thread at a time. */
public final class Session {
    private static final int MOST_QUERY_IDS = 20;

    private final List<String> queryIds;
    private Namespace namespace;

    public Session(Namespace namespace) {
        this(namespace, List.of());
    }

    /** Takes up a session in which these statements have run, the newest last. */
    public Session(Namespace namespace, List<String> queryIds) {
        this.namespace = namespace;
        this.queryIds = new ArrayList<>(queryIds);
    }

    public Namespace namespace() {
        return namespace;
    }

    /** The ids of the last few statements that succeeded, the newest last. */
    public List<String> queryIds() {
        return List.copyOf(queryIds);
    }

    /** Makes a database, with its PUBLIC schema, or a schema the current one. */
    public void use(QualifiedName container) {
        List<String> parts = container.parts();
        namespace = new Namespace(parts.get(0), parts.size() > 1 ? parts.get(1) : Namespace.PUBLIC);
    }

    public void noteQuery(String id) {
        queryIds.add(id);
        queryIds.subList(0, Math.max(0, queryIds.size() - MOST_QUERY_IDS)).clear();
    }
}
