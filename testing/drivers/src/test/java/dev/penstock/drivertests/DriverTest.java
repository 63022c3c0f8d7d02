package dev.penstock.drivertests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a database of its own, and an admin's JDBC connection to it. */
@ExtendWith(Server.Shared.class)
abstract class DriverTest {
    static final Path RESOURCES = Path.of("src/test/resources").toAbsolutePath();

    @TempDir
    Path folder;

    Server server;
    String database;

    @AutoClose
    Connection connection;

    Statement sql;

    @BeforeEach
    void connect(Server shared) throws Exception {
        server = shared;
        database = server.newDatabase();
        connection = server.asAnn(database);
        sql = connection.createStatement();
    }

    List<String> rows(String query, String... columns) throws SQLException {
        return rows(sql.executeQuery(query), columns);
    }

    /** A line per row, of the named columns or else of all, with a blank between values. */
    static List<String> rows(ResultSet result, String... columns) throws SQLException {
        try (result) {
            List<String> lines = new ArrayList<>();
            int count = columns.length == 0 ? result.getMetaData().getColumnCount() : columns.length;
            while (result.next()) {
                List<String> values = new ArrayList<>();
                for (int index = 0; index < count; index++) {
                    values.add(columns.length == 0 ? result.getString(index + 1) : result.getString(columns[index]));
                }
                lines.add(String.join(" ", values));
            }
            return lines;
        }
    }

    static void assertRefused(ThrowingCallable call, int code, String words) {
        assertThatThrownBy(call)
                .hasMessageContaining(words)
                .isInstanceOfSatisfying(
                        SQLException.class,
                        error -> assertThat(error.getErrorCode()).isEqualTo(code));
    }
}
