package dev.penstock.testservers;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.stream.Stream;

/** A PostgreSQL server for one run alone, which may therefore restart, crash and measure it. */
public final class OwnPostgres implements AutoCloseable {
    private final Path folder;
    private final int port = Lifecycle.freePort();
    private final PostgresServer server = new PostgresServer(port);
    private EmbeddedPostgres running;

    public OwnPostgres(Path folder) throws IOException {
        this.folder = folder;
        this.running = start();
    }

    public PostgresServer server() {
        return server;
    }

    public int port() {
        return port;
    }

    /** Starts a standby that streams from this server, which restarts so that its files can be copied. */
    public OwnPostgres startStandby(Path standby) throws IOException {
        running.close();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.toList()) {
                Files.copy(file, standby.resolve(folder.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
            }
        }
        running = start();
        follow(standby, this);
        return new OwnPostgres(standby);
    }

    /** Stops this server, promotes the standby, and starts this one again as its standby. */
    public void failOverTo(OwnPostgres standby) throws IOException, SQLException {
        running.close();
        standby.promote();
        follow(folder, standby);
        running = start();
    }

    public void promote() throws SQLException {
        number("SELECT pg_promote()::int");
    }

    public void execute(String sql) throws SQLException {
        try (Connection connection = server.connect();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static void follow(Path folder, OwnPostgres primary) throws IOException {
        Files.writeString(
                folder.resolve("postgresql.auto.conf"),
                "primary_conninfo = 'host=%s port=%d user=%s'\n"
                        .formatted(Lifecycle.LOOPBACK, primary.port, primary.server.user()));
        Files.createFile(folder.resolve("standby.signal"));
    }

    public void restart() throws IOException {
        running.close();
        running = start();
    }

    /** Kills one of the server's processes, upon which it ends all the others and recovers from its log. */
    public void crash() throws SQLException {
        try (Connection victim = server.connect()) {
            ProcessHandle.of(number(victim, "SELECT pg_backend_pid()"))
                    .orElseThrow()
                    .destroyForcibly();
        }
    }

    public long number(String query) throws SQLException {
        try (Connection connection = server.connect()) {
            return number(connection, query);
        }
    }

    /** Of the server's processes that are still there. */
    public Duration processorTime() throws IOException {
        long id = Long.parseLong(
                Files.readAllLines(folder.resolve("postmaster.pid")).get(0));
        return ProcessHandle.of(id)
                .orElseThrow()
                .descendants()
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }

    @Override
    public void close() throws IOException {
        running.close();
    }

    private EmbeddedPostgres start() throws IOException {
        return PostgresServer.embedded(port)
                .setDataDirectory(folder)
                .setCleanDataDirectory(false)
                .setServerConfig("fsync", "on")
                .start();
    }

    private static long number(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            row.next();
            return row.getLong(1);
        }
    }
}
