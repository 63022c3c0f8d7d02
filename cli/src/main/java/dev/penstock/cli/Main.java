package dev.penstock.cli;

import dev.penstock.service.config.ConfigException;
import dev.penstock.service.runtime.proxy.EnvironmentProxies;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.catalog.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code penstock} command. */
@Command(
        name = "penstock",
        description = "Loads files from buckets and folders into Arrow tables, once each.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT)
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        EnvironmentProxies.install(System.getenv());
        System.exit(run(Terminal.ofProcess(), arguments));
    }

    /** Runs a command and returns its exit status. */
    public static int run(Terminal terminal, String... arguments) {
        CommandLine commands = new CommandLine(new Main());
        subcommands(terminal, arguments).forEach(commands::addSubcommand);
        commands.setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setAllowOptionsAsOptionParameters(true)
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setExecutionExceptionHandler((failure, command, parsed) -> report(failure, terminal));
        commands.getCommandSpec().version(version());
        int status = commands.execute(arguments);
        terminal.out().flush();
        return status;
    }

    /** Only the named subcommand if there is one, otherwise all, because picocli is slow to inspect each. */
    private static List<Object> subcommands(Terminal terminal, String... arguments) {
        List<Object> all = List.of(
                new ServeCommand(terminal),
                new SqlCommand(terminal),
                new StatusCommand(terminal),
                new CheckCommand(terminal),
                new VerifyCommand(terminal),
                new BackupCommand(terminal),
                new MoveCommand(terminal),
                new HashPasswordCommand(terminal));
        List<Object> named = all.stream()
                .filter(command -> arguments.length > 0
                        && command.getClass()
                                .getAnnotation(Command.class)
                                .name()
                                .equals(arguments[0]))
                .toList();
        return named.isEmpty() ? all : named;
    }

    static String version() {
        return "Penstock " + Main.class.getPackage().getImplementationVersion();
    }

    static String describe(Exception failure) {
        // A FileSystemException's message is often only a path, so add its type.
        boolean bare = failure instanceof FileSystemException;
        return (bare ? failure.getClass().getSimpleName() + " at " : "") + failure.getMessage();
    }

    private static int report(Exception failure, Terminal terminal) throws Exception {
        if (failure instanceof ConfigException config) {
            config.errors().forEach(error -> terminal.printMessage("Error: " + error));
            return 1;
        }
        if (!(failure instanceof SqlException
                || failure instanceof StoreException
                || failure instanceof IOException
                || failure instanceof UncheckedIOException)) {
            throw failure;
        }
        terminal.printMessage("Error: " + describe(failure));
        return 1;
    }
}
