package dev.penstock.store.catalog;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/** Copies all that one catalog records into another of the same schema, in place of what that holds. */
public record CatalogCopier(Handle source, Handle target) {
    /** The tables that are not copied, since they describe the catalog itself and the nodes that use it. */
    private static final Set<String> LEFT_BEHIND =
            Set.of("flyway_schema_history", "store", "configs", "nodes", "locks", "reader_revisions");

    private static final int ROWS_PER_BATCH = 1000;

    /**
     * Returns the number of tables copied. One of the two catalogs must be SQLite, whose schema supplies the list of
     * tables.
     */
    public int copy() {
        Map<String, Boolean> numberedByTable = (Dialect.of(source) == Dialect.SQLITE ? source : target)
                .select(
                        "SELECT name, sql LIKE '%AUTOINCREMENT%' FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
                .map((row, context) -> Map.entry(row.getString(1), row.getBoolean(2)))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        numberedByTable.keySet().removeAll(LEFT_BEHIND);
        numberedByTable.forEach((table, numbered) -> {
            target.execute("DELETE FROM " + table);
            try {
                copyRows(table);
            } catch (SQLException e) {
                // The batch exception's own message would quote a row's values.
                throw new StoreException(
                        "The catalog's table " + table + " cannot be copied: "
                                + Objects.requireNonNullElse(e.getNextException(), e)
                                        .getMessage(),
                        e);
            }
            if (numbered) {
                // The id counter must carry over too: segment and load ids derive from those of leases whose rows are
                // gone.
                Dialect.of(target).setLastId(target, table, Dialect.of(source).lastId(source, table));
            }
        });
        return numberedByTable.size();
    }

    private void copyRows(String table) throws SQLException {
        Map<String, Integer> types = columnTypes(table);
        String columns = String.join(", ", types.keySet());
        try (Statement query = source.getConnection().createStatement();
                PreparedStatement insert = target.getConnection()
                        .prepareStatement("INSERT INTO " + table + " (" + columns + ")"
                                + Dialect.of(target).withStatedIds() + " VALUES (" + "?, ".repeat(types.size() - 1)
                                + "?)")) {
            query.setFetchSize(ROWS_PER_BATCH);
            ResultSet row = query.executeQuery("SELECT " + columns + " FROM " + table);
            for (long rows = 1; row.next(); rows++) {
                int column = 1;
                for (int type : types.values()) {
                    // SQLite gives a truth value as a number.
                    insert.setObject(column, type == Types.BIT ? row.getBoolean(column) : row.getObject(column));
                    column++;
                }
                insert.addBatch();
                if (rows % ROWS_PER_BATCH == 0) {
                    insert.executeBatch();
                }
            }
            insert.executeBatch();
        }
    }

    private Map<String, Integer> columnTypes(String table) throws SQLException {
        try (Statement query = target.getConnection().createStatement()) {
            ResultSetMetaData columns =
                    query.executeQuery("SELECT * FROM " + table).getMetaData();
            Map<String, Integer> types = new LinkedHashMap<>();
            for (int column = 1; column <= columns.getColumnCount(); column++) {
                types.put(columns.getColumnName(column), columns.getColumnType(column));
            }
            return types;
        }
    }
}
