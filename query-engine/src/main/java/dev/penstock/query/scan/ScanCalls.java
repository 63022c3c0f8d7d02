package dev.penstock.query.scan;

import java.sql.Connection;
import java.sql.SQLException;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;

/**
 * The calling convention of the scan table functions: one argument, the id of an open scan, with projection pushdown.
 */
final class ScanCalls {
    private ScanCalls() {}

    static void register(Connection connection, String name, DuckDBTableFunction<?, ?, ?> function)
            throws SQLException {
        DuckDBFunctions.tableFunction()
                .withName(name)
                .withParameter(long.class)
                .withProjectionPushdown()
                .withFunction(function)
                .register(connection);
    }

    static String callSql(String name, long scanId) {
        return name + "(" + scanId + ")";
    }

    static long scanId(DuckDBTableFunctionBindInfo info) {
        return info.getParameter(0).getLong();
    }
}
