package dev.penstock.service.statements.session;

import dev.penstock.service.runtime.users.User;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.QualifiedName;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;

/**
 * The state that carries over between a user's statements: the current schema, the parameters and the recent query ids.
 * Thread-safe, since a driver may run several statements at once.
 */
public final class Session {
    /** The version in the jar's manifest, or 0.0.0 when not running from a jar. */
    public static final String SERVER_VERSION =
            Objects.requireNonNullElse(Session.class.getPackage().getImplementationVersion(), "0.0.0");

    private static final int MAX_QUERY_IDS = 20;

    private final User user;
    private final List<String> queryIds;
    private Namespace namespace;
    private Parameters parameters = Parameters.DEFAULT;

    public Session(User user, Namespace namespace) {
        this(user, namespace, List.of());
    }

    /** Resumes a session whose earlier statements had these ids, the newest last. */
    public Session(User user, Namespace namespace, List<String> queryIds) {
        this.user = user;
        this.namespace = namespace;
        this.queryIds = new ArrayList<>(queryIds);
    }

    public User user() {
        return user;
    }

    public synchronized Namespace namespace() {
        return namespace;
    }

    /** The ids of the last few statements that succeeded, the newest last. */
    public synchronized List<String> queryIds() {
        return List.copyOf(queryIds);
    }

    /** Makes a database, with its PUBLIC schema, or a schema the current one. */
    public synchronized void use(QualifiedName container) {
        List<String> parts = container.parts();
        namespace = new Namespace(parts.get(0), parts.size() > 1 ? parts.get(1) : Namespace.PUBLIC);
    }

    public synchronized Parameters parameters() {
        return parameters;
    }

    public synchronized void alter(UnaryOperator<Parameters> change) {
        parameters = change.apply(parameters);
    }

    public synchronized void noteQuery(String id) {
        queryIds.add(id);
        queryIds.subList(0, Math.max(0, queryIds.size() - MAX_QUERY_IDS)).clear();
    }
}
