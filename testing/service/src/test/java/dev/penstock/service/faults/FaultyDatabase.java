package dev.penstock.service.faults;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.function.IORunnable;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteDataSource;

/**
 * A real SQLite database in which each commit that changes something is two steps: it lands, and it replies. SQLite
 * is trusted to keep what has landed, and so its own writes are neither simulated nor synced.
 */
final class FaultyDatabase extends SQLiteDataSource {
    private final Steps steps;

    FaultyDatabase(Path file, Steps steps) {
        this.steps = steps;
        setUrl("jdbc:sqlite:" + file);
        setJournalMode("WAL");
        setSynchronous("OFF");
    }

    @Override
    public Connection getConnection() throws SQLException {
        SQLiteConnection real = getConnection(null, null);
        AtomicLong changesSeen = new AtomicLong();
        return (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Connection.class}, (self, method, arguments) -> {
                    if (method.getName().equals("commit")) {
                        long changes = real.getDatabase().total_changes();
                        if (changesSeen.getAndSet(changes) != changes) {
                            commit(real);
                            return null;
                        }
                    }
                    try {
                        return method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    private void commit(Connection connection) throws SQLException {
        try {
            steps.take(Step.Kind.COMMIT, "catalog", () -> {
                try {
                    connection.commit();
                } catch (SQLException e) {
                    throw new IOException(e);
                }
            });
            steps.take(Step.Kind.REPLY, "catalog", IORunnable.noop());
        } catch (IOException e) {
            connection.rollback();
            throw new SQLException(e.getMessage(), e);
        }
    }
}
