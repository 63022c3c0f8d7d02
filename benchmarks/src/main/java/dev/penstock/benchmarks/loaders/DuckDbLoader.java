package dev.penstock.benchmarks.loaders;

import static java.util.Objects.requireNonNull;

import dev.penstock.benchmarks.data.DataSet;
import dev.penstock.benchmarks.data.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** DuckDB loading into its own table, set up for speed: a declared schema, no sniffing, and any order of rows. */
public final class DuckDbLoader implements Loader, AutoCloseable {
    private final Path file;
    private @Nullable Connection connection;

    public DuckDbLoader(Path folder) {
        this.file = folder.resolve("peer.duckdb");
    }

    @Override
    public Duration load(DataSet data) throws SQLException, IOException {
        close();
        Files.deleteIfExists(file);
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("preserve_insertion_order", "false");
        settings.setProperty("checkpoint_threshold", "100GB");
        connection = DriverManager.getConnection("jdbc:duckdb:" + file, settings);
        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE trips (" + Field.definitions(data.fields()) + ")");
            String files = data.folder().resolve("*").toString().replace("'", "''");
            long start = System.nanoTime();
            statement.execute(
                    "COPY trips FROM '" + files + "' (FORMAT csv, HEADER, AUTO_DETECT false, QUOTE '\"', ESCAPE '\"')");
            Duration took = Duration.ofNanos(System.nanoTime() - start);
            // The commit is durable without it. It runs untimed so that no work is left to fall into another's run.
            statement.execute("CHECKPOINT");
            return took;
        }
    }

    @Override
    public List<String> fingerprint(DataSet data) throws SQLException {
        try (Statement statement = requireNonNull(connection).createStatement();
                ResultSet row = statement.executeQuery("SELECT " + Field.fingerprint(data.fields()) + " FROM trips")) {
            row.next();
            List<String> values = new ArrayList<>();
            for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
                values.add(row.getString(column));
            }
            return values;
        }
    }

    @Override
    public long storedBytes() throws IOException {
        return Files.size(file);
    }

    @Override
    public void close() throws SQLException {
        if (connection != null) {
            connection.close();
        }
    }
}
