package dev.penstock.cli;

import ch.qos.logback.classic.Level;
import dev.penstock.cli.connections.ConnectionsFile;
import dev.penstock.cli.connections.DaemonClient;
import dev.penstock.cli.connections.DaemonConnection;
import dev.penstock.cli.connections.KeyLogin;
import dev.penstock.cli.connections.LocalConnection;
import dev.penstock.cli.connections.Login;
import dev.penstock.cli.connections.NamedConnection;
import dev.penstock.cli.connections.SqlConnection;
import dev.penstock.cli.text.Printable;
import dev.penstock.service.config.ConfigFile;
import dev.penstock.service.statements.session.StatementControl;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;

/** The command-line options that choose where statements run and as whom, and the logic to connect. */
final class ConnectionOptions {
    private static final String PASSWORD = "PENSTOCK_PASSWORD";
    private static final String PASSPHRASE = "PENSTOCK_PRIVATE_KEY_PASSPHRASE";

    static final class Target {
        @Option(
                names = {"-c", "--connection"},
                paramLabel = "NAME",
                description = "A connection of ~/.penstock/config.")
        @Nullable
        String connection;

        @Option(names = "--config", paramLabel = "FILE", description = "The config of a daemon on this machine.")
        @Nullable
        Path config;

        @Option(
                names = "--url",
                paramLabel = "URL",
                description = "A daemon's address. PENSTOCK_TOKEN holds a token, unless -u is given.")
        @Nullable
        URI url;

        @Option(names = "--data-dir", paramLabel = "DIR", description = "A data folder to open, with no daemon.")
        @Nullable
        Path dataFolder;
    }

    @ArgGroup
    Target target = new Target();

    @Option(
            names = {"-u", "--username"},
            paramLabel = "USER",
            description = "Who logs in. The password is asked for, unless " + PASSWORD + " holds it.")
    @Nullable
    String user;

    @Option(
            names = {"-d", "--dbname"},
            paramLabel = "NAME",
            description = "The database to start in.")
    @Nullable
    String database;

    @Option(
            names = {"-s", "--schemaname"},
            paramLabel = "NAME",
            description = "The schema to start in.")
    @Nullable
    String schema;

    /** Opens the connection. {@code ask} shows a prompt and reads a secret. */
    SqlConnection connect(Terminal terminal, IOFunction<String, String> ask) throws IOException {
        NamedConnection named = target.connection == null
                ? NamedConnection.NONE
                : new ConnectionsFile(terminal.userConfigFolder().resolve("config"), terminal.home())
                        .named(target.connection);
        SqlConnection connection = open(named, terminal, ask);
        try {
            use("DATABASE", database != null ? database : named.database(), connection);
            use("SCHEMA", schema != null ? schema : named.schema(), connection);
        } catch (IOException | RuntimeException e) {
            connection.close();
            throw e;
        }
        return connection;
    }

    private SqlConnection open(NamedConnection named, Terminal terminal, IOFunction<String, String> ask)
            throws IOException {
        if (target.dataFolder == null) {
            return new DaemonConnection(DaemonClient.find(
                    target.url != null ? target.url : named.url(),
                    ConfigFile.open(target.config, terminal.environment()),
                    login(named, terminal, ask),
                    named.caFile(),
                    terminal.environment()));
        }
        if (user != null) {
            throw new IOException("--data-dir has no users: whoever can open the folder is its admin. Leave -u out.");
        }
        Logging.start(Level.WARN);
        return new LocalConnection(target.dataFolder);
    }

    /** The login to use, or null if no user or token is given, in which case the admin token is looked for. */
    private @Nullable Login login(NamedConnection named, Terminal terminal, IOFunction<String, String> ask)
            throws IOException {
        String name = user != null ? user : named.user();
        if (name == null) {
            if (named.password() != null || named.privateKey() != null) {
                throw new IOException("Connection " + target.connection + " needs a username, or -u.");
            }
            return named.token() == null ? null : new Login.Token(named.token());
        }
        // Do not send the named connection's secret for a different user.
        NamedConnection own =
                named.user() == null || named.user().equalsIgnoreCase(name) ? named : NamedConnection.NONE;
        Path key = own.privateKey();
        if (key != null) {
            return new KeyLogin(name, key, () -> secret(PASSPHRASE, "Passphrase of " + key, terminal, ask));
        }
        String stated = own.password() != null ? own.password() : own.token();
        return new Login.Password(
                name, stated != null ? stated : secret(PASSWORD, "Password of " + name, terminal, ask));
    }

    private static String secret(String variable, String subject, Terminal terminal, IOFunction<String, String> ask)
            throws IOException {
        String stated = terminal.environment().getOrDefault(variable, "");
        if (stated.isEmpty() && !terminal.interactive()) {
            throw new IOException(
                    subject + " cannot be asked for, since the input is no terminal. Set " + variable + ".");
        }
        return stated.isEmpty() ? ask.apply(Printable.text(subject) + ": ") : stated;
    }

    private static void use(String kind, @Nullable String name, SqlConnection connection) throws IOException {
        if (name != null) {
            connection.run("USE " + kind + " " + name, new StatementControl()).close();
        }
    }
}
