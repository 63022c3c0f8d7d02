package dev.penstock.store.catalog;

import java.time.Duration;
import java.util.Optional;
import javax.sql.DataSource;
import org.jdbi.v3.core.Handle;
import org.postgresql.ds.PGSimpleDataSource;

/** Connection settings for a catalog on PostgreSQL, and the means to end a frozen node's transaction. */
public final class Postgres {
    private static final String WRITER = "penstock writer";

    /** Settings are made for each transaction, since a pooler such as PgBouncer may run each one in another session. */
    static final String START_READ = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ";

    /** An event is acknowledged once it is committed, so a commit must last whatever the server's default. */
    static final String START_WRITE = "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
            + " SELECT set_config('application_name', '" + WRITER + "', true),"
            + " CASE WHEN current_setting('synchronous_commit') = 'off' THEN set_config('synchronous_commit', 'on', true) END";

    /** A server that vanished, as in a failover, must not be waited for without end. */
    private static final int SOCKET_TIMEOUT_SECONDS = 300;

    private Postgres() {}

    /** Gives the URL back, or throws an {@link IllegalArgumentException} worded for users. */
    public static String requireUrl(String url) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        try {
            source.setUrl(url);
        } catch (IllegalArgumentException e) {
            // The driver's message repeats the URL, which may hold a password.
            throw new IllegalArgumentException("It must have the form jdbc:postgresql://host:port/database.");
        }
        if (source.getReWriteBatchedInserts()) {
            throw new IllegalArgumentException("Take reWriteBatchedInserts out of it: that hides which rows changed.");
        }
        return url;
    }

    /** Finds the primary among the URL's hosts, unless the URL states another choice. */
    static DataSource primary(CatalogAddress address) {
        PGSimpleDataSource source = source(address);
        if (!address.url().contains("targetServerType=")) {
            source.setTargetServerType("primary");
        }
        return source;
    }

    static PGSimpleDataSource source(CatalogAddress address) {
        PGSimpleDataSource source = new PoolerAwareSource();
        source.setUrl(requireUrl(address.url()));
        source.setTcpKeepAlive(true);
        source.setApplicationName("penstock");
        if (source.getSocketTimeout() == 0) {
            source.setSocketTimeout(SOCKET_TIMEOUT_SECONDS);
        }
        Optional.ofNullable(address.user()).ifPresent(source::setUser);
        Optional.ofNullable(address.password()).ifPresent(source::setPassword);
        return source;
    }

    /**
     * A node that freezes inside a transaction keeps its row locks. The server's own idle timeout would miss one that
     * stopped in the middle of sending a batch.
     */
    static int endSilentWriters(Handle handle, Duration silence) {
        return handle.select("""
                SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                WHERE datname = current_database() AND usename = session_user AND application_name = ?
                    AND xact_start IS NOT NULL AND wait_event_type = 'Client'
                    AND state_change < clock_timestamp() - ? * interval '1 millisecond'""", WRITER, silence.toMillis())
                .mapTo(boolean.class)
                .list()
                .size();
    }
}
