package dev.penstock.cli;

import dev.penstock.cli.connections.SqlConnection;
import dev.penstock.cli.editing.JLineTerminal;
import dev.penstock.cli.scripts.ScriptText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code penstock sql} command, which runs a script or opens the interactive shell. */
@Command(
        name = "sql",
        description =
                "Runs statements from -q, -f or standard input, and stops at the first error. At a terminal, it opens a shell.",
        sortOptions = false)
final class SqlCommand implements Callable<Integer> {
    static final class Script {
        @Option(
                names = {"-q", "--query"},
                paramLabel = "SQL",
                description = "Statements to run.")
        @Nullable
        String text;

        @Option(
                names = {"-f", "--file", "--filename"},
                paramLabel = "FILE",
                description = "A file of statements to run.")
        @Nullable
        Path file;
    }

    private final Terminal terminal;

    @ArgGroup
    Script script = new Script();

    @Mixin
    ConnectionOptions target = new ConnectionOptions();

    @Option(names = "--format", paramLabel = "FORMAT", description = OutputFormat.CHOICES)
    OutputFormat format = OutputFormat.TABLE;

    @Option(
            names = {"-D", "--variable"},
            paramLabel = "NAME=VALUE",
            description = "Defines what &NAME stands for.")
    List<String> variables = new ArrayList<>();

    @Option(
            names = {"-o", "--option"},
            paramLabel = "OPTION=VALUE",
            description = "Sets an option; !options lists them.")
    List<String> options = new ArrayList<>();

    @Option(names = "-v", description = "Prints the version, as in SnowSQL.")
    boolean version;

    SqlCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        if (version) {
            terminal.print(Main.version());
            return 0;
        }
        boolean prompting = script.text == null && script.file == null && terminal.interactive();
        ShellSettings settings = new ShellSettings(format, prompting);
        options.forEach(settings::set);
        variables.forEach(settings.variables::define);
        if (prompting) {
            try (JLineTerminal jline = new JLineTerminal();
                    SqlConnection connection = target.connect(terminal, jline::readSecret);
                    Signals.Registration ignored = Signals.handle("INT", jline::interrupt)) {
                new Shell(connection, settings, terminal, jline).run();
                return 0;
            }
        }
        String text = script.text != null
                ? script.text
                : script.file != null ? ScriptText.of(script.file) : ScriptText.of(terminal.in());
        try (SqlConnection connection = target.connect(terminal, terminal::readPassword)) {
            return new ScriptRunner(connection, settings, terminal).runToExitStatus(text);
        }
    }
}
