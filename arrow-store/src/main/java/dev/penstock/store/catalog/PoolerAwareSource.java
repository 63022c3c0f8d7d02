package dev.penstock.store.catalog;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Turns named prepared statements off behind a pooler such as PgBouncer, where the next transaction may run in a session
 * that does not have them. A pooler shows by the process id that it makes up for the client.
 */
final class PoolerAwareSource extends PGSimpleDataSource {
    private static final long serialVersionUID = 1;

    @Override
    public Connection getConnection(@Nullable String user, @Nullable String password) throws SQLException {
        Connection connection = super.getConnection(user, password);
        try (Statement statement = connection.createStatement();
                ResultSet server = statement.executeQuery("SELECT pg_backend_pid()")) {
            PGConnection driver = connection.unwrap(PGConnection.class);
            if (server.next() && server.getInt(1) != driver.getBackendPID()) {
                driver.setPrepareThreshold(0);
            }
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }
}
