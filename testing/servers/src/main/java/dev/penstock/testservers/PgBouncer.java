package dev.penstock.testservers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** PgBouncer in transaction mode, before one database. A test that starts it needs the program. */
public final class PgBouncer implements AutoCloseable {
    private final int port = Lifecycle.freePort();
    private final Process process;

    /** It resets the server's session after every transaction, so that whatever relies on one fails at once. */
    public PgBouncer(String databaseUrl, String user, Path folder) throws IOException {
        Path program = Programs.find("pgbouncer", "Run .ci/install-pgbouncer, and add the folder that it prints.");
        URI database = URI.create(databaseUrl.substring("jdbc:".length()));
        Path config = Files.writeString(folder.resolve("pgbouncer.ini"), """
                [databases]
                pooled = host=%s port=%d dbname=%s user=%s
                [pgbouncer]
                listen_addr = %s
                listen_port = %d
                unix_socket_dir =
                auth_type = any
                pool_mode = transaction
                server_reset_query_always = 1
                log_connections = 0
                log_disconnections = 0
                """.formatted(
                        database.getHost(),
                        database.getPort(),
                        database.getPath().substring(1),
                        user,
                        Lifecycle.LOOPBACK,
                        port));
        List<String> command = new ArrayList<>(List.of(program.toString(), config.toString()));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--user=nobody");
        }
        process = new ProcessBuilder(command).redirectErrorStream(true).start();
        StringBuilder said = new StringBuilder();
        BufferedReader output = process.inputReader(UTF_8);
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.contains("process up")) {
                return;
            }
            said.append('\n').append(line);
        }
        throw new IOException("PgBouncer ended before it listened:" + said);
    }

    public String url() {
        return "jdbc:postgresql://" + Lifecycle.address(port) + "/pooled";
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
