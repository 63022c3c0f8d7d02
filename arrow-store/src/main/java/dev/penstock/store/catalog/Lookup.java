package dev.penstock.store.catalog;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jdbi.v3.core.Handle;

/** Runs an SQL statement whose {@code <keys>} stands for a list of values of any length, in chunks. */
public final class Lookup {
    private static final int KEYS_AT_ONCE = 512;

    private final Handle handle;
    private final String sql;
    private final List<Object> arguments;

    public interface RowReader {
        void read(ResultSet row) throws SQLException;
    }

    private interface Run {
        void with(PreparedStatement statement) throws SQLException;
    }

    /** The arguments are those that come before the keys. */
    public Lookup(Handle handle, String sql, Object... arguments) {
        this.handle = handle;
        this.sql = sql;
        this.arguments = List.of(arguments);
    }

    public void select(List<?> keys, RowReader reader) {
        run(keys, statement -> {
            try (ResultSet row = statement.executeQuery()) {
                while (row.next()) {
                    reader.read(row);
                }
            }
        });
    }

    /** Gives the number of rows changed. */
    public int update(List<?> keys) {
        AtomicInteger changed = new AtomicInteger();
        run(keys, statement -> changed.addAndGet(statement.executeUpdate()));
        return changed.get();
    }

    /** Pads the list to a power of two with its last key, so that the server has only a few statement texts to plan. */
    private void run(List<?> keys, Run run) {
        if (keys.isEmpty()) {
            return;
        }
        int places = Math.min(KEYS_AT_ONCE, Integer.highestOneBit(2 * keys.size() - 1));
        try (PreparedStatement statement =
                handle.getConnection().prepareStatement(sql.replace("<keys>", "?, ".repeat(places - 1) + "?"))) {
            for (int first = 0; first < keys.size(); first += places) {
                List<Object> bound = new ArrayList<>(arguments);
                for (int key = first; key < first + places; key++) {
                    bound.add(keys.get(Math.min(key, keys.size() - 1)));
                }
                SqlBatch.bind(statement, bound);
                run.with(statement);
            }
        } catch (SQLException e) {
            throw SqlBatch.failure(e);
        }
    }
}
