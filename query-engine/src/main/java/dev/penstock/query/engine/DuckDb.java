package dev.penstock.query.engine;

import dev.penstock.query.bridge.KernelRunner;
import dev.penstock.query.kernels.FlattenKernel;
import dev.penstock.query.scan.ExternalScanFunction;
import dev.penstock.query.scan.ScanFunction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * The embedded DuckDB database, opened on first use. It is locked down: it can reach only Penstock's scans and its
 * spill folder.
 */
final class DuckDb implements AutoCloseable {
    private final QueryLimits limits;
    private final ScanFunction scans;
    private final ExternalScanFunction externalScans;
    private final KernelRunner kernels;
    private @Nullable DuckDBConnection root;
    private boolean closed;

    DuckDb(QueryLimits limits, ScanFunction scans, ExternalScanFunction externalScans) {
        this.limits = limits;
        this.scans = scans;
        this.externalScans = externalScans;
        this.kernels = new KernelRunner();
    }

    KernelRunner kernels() {
        return kernels;
    }

    /** A connection for one query. */
    synchronized DuckDBConnection connect() throws SQLException {
        if (closed) {
            throw QueryErrors.cancelled();
        }
        if (root == null) {
            root = open();
        }
        return root.duplicate();
    }

    @Override
    public synchronized void close() throws SQLException {
        closed = true;
        if (root != null) {
            root.close();
        }
    }

    private DuckDBConnection open() throws SQLException {
        try {
            Files.createDirectories(limits.spillFolder());
        } catch (IOException failure) {
            throw new UncheckedIOException("The spill folder " + limits.spillFolder() + " could not be made.", failure);
        }
        Properties settings = new Properties();
        for (String setting :
                List.of("autoinstall_known_extensions", "autoload_known_extensions", "allow_community_extensions")) {
            settings.setProperty(setting, "false");
        }
        settings.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
        settings.setProperty("memory_limit", limits.memoryBytes() + "B");
        settings.setProperty(
                "temp_directory", limits.spillFolder().toAbsolutePath().toString());
        // Makes dividing a float by zero an error.
        settings.setProperty("ieee_floating_point_ops", "false");
        // One level of nesting in the user's SQL can become several in the generated SQL.
        settings.setProperty("max_expression_depth", "4000");
        DuckDBConnection connection = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET enable_external_access = false");
            scans.register(connection);
            externalScans.register(connection);
            FlattenKernel.register(connection);
            kernels.register(connection);

            statement.execute("SET lock_configuration = true");
            return connection;
        } catch (SQLException failure) {
            connection.close();
            throw failure;
        }
    }
}
