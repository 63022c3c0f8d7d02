package dev.penstock.cli.connections;

import dev.penstock.query.engine.QueryErrors;
import dev.penstock.service.api.wire.ClientResult;
import dev.penstock.service.api.wire.ReplyReader;
import dev.penstock.service.api.wire.StatementRequest;
import dev.penstock.service.runtime.users.Role;
import dev.penstock.service.runtime.users.User;
import dev.penstock.service.statements.session.Session;
import dev.penstock.service.statements.session.StatementControl;
import dev.penstock.service.statements.transfers.StageFiles;
import dev.penstock.store.definitions.Namespace;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Runs statements on a daemon, in a named session. Each request also carries the current schema, so that survives a restart. */
public final class DaemonConnection implements SqlConnection {
    /** The daemon knows the user from the login. The session here only carries the namespace and the query ids. */
    private static final User UNKNOWN_USER = new User("", Role.READER);

    private final DaemonClient daemon;
    /** Sessions are kept for each user, so the name is no secret. A UUID would be slow to generate. */
    private final String sessionName =
            Long.toHexString(ThreadLocalRandom.current().nextLong()) + "-"
                    + ProcessHandle.current().pid();

    private volatile boolean hasSession;
    private volatile Session session = new Session(UNKNOWN_USER, Namespace.DEFAULT);

    public DaemonConnection(DaemonClient daemon) {
        this.daemon = daemon;
    }

    @Override
    public ClientResult run(String statement, StatementControl control) throws IOException {
        hasSession = true;
        ReplyReader.Reply reply =
                send(request(statement).inSession(sessionName, inTransaction(), daemon.hasTemporaries()), control);
        Session after = new Session(session.user(), reply.namespace(), session.queryIds());
        after.noteQuery(reply.handle());
        session = after;
        return reply.result();
    }

    @Override
    public ClientResult runInternal(String statement) throws IOException {
        return send(request(statement), new StatementControl()).result();
    }

    @Override
    public String user() throws IOException {
        return daemon.user();
    }

    @Override
    public Namespace namespace() {
        return session.namespace();
    }

    @Override
    public boolean inTransaction() {
        return daemon.inTransaction();
    }

    @Override
    public StageFiles files() {
        return new DaemonFiles(daemon, sessionName);
    }

    @Override
    public void close() {
        if (hasSession) {
            daemon.endSession(sessionName);
        }
        daemon.logOut();
    }

    private StatementRequest request(String statement) {
        return new StatementRequest(statement, session.namespace(), session.queryIds(), Duration.ZERO);
    }

    /** Submits asynchronously to get the statement's handle at once, since cancelling needs it. */
    private ReplyReader.Reply send(StatementRequest statement, StatementControl control) throws IOException {
        byte[] request = statement.toJson();
        return daemon.send("POST", StatementRequest.PATH + "?async=true", http -> {
            if (control.isCancelled()) {
                throw QueryErrors.cancelled();
            }
            DaemonClient.writeJson(request, http);
            return daemon.reply(http, control);
        });
    }
}
