package dev.penstock.store.catalog;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.jspecify.annotations.Nullable;

/**
 * Runs one SQL statement for many rows, as a JDBC batch. It bypasses Jdbi, whose lookup of each argument's binder takes
 * as long as SQLite takes to store the row.
 */
public final class SqlBatch {
    private final Handle handle;
    private final String sql;
    private final List<@Nullable Object[]> rows = new ArrayList<>();

    public SqlBatch(Handle handle, String sql) {
        this.handle = handle;
        this.sql = sql;
    }

    public SqlBatch add(@Nullable Object... arguments) {
        rows.add(arguments);
        return this;
    }

    /** Returns the number of rows that the statement changed for each set of arguments. */
    public int[] execute() {
        if (rows.isEmpty()) {
            return new int[0];
        }
        try (PreparedStatement statement = handle.getConnection().prepareStatement(sql)) {
            for (@Nullable Object[] row : rows) {
                bind(statement, Arrays.asList(row));
                statement.addBatch();
            }
            return statement.executeBatch();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    static void bind(PreparedStatement statement, List<? extends @Nullable Object> arguments) throws SQLException {
        int position = 1;
        for (Object argument : arguments) {
            statement.setObject(position++, argument instanceof String text ? storable(text) : argument);
        }
    }

    /** PostgreSQL refuses a NUL, which any text that comes from a file or a message may hold. */
    static String storable(String text) {
        return text.replace('\0', '\uFFFD');
    }

    static JdbiException failure(SQLException cause) {
        return new UnableToExecuteStatementException(cause, null);
    }
}
